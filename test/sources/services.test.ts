// Mocks of what real services document or are reported to do.

import { afterEach, describe, expect, test, vi } from 'vitest';
import { embeddingService } from '../../src/io/services/encoders/embedding-service.ts';
import { Llm } from '../../src/io/services/llm.ts';
import { classReplies } from '../../src/io/services/reply-formats.ts';
import { classInReply } from '../../src/rule/reply-class.ts';
import { jobspace } from '../support/jobs.ts';
import { send, serve } from '../support/mock-service.ts';

afterEach(() => vi.unstubAllEnvs());

const SOON = { 'retry-after-ms': '1' };

describe('an embedding service', () => {
  const vectors = (input) => ({ data: input.map((text, index) => ({ index, embedding: [text.length] })) });
  async function encode(texts, handle, timeout = 30) {
    const notes = [];
    const embed = embeddingService('small', await serve(handle), timeout, (note) => notes.push(note));
    return [(await embed(texts)).flat(), notes.join(' ')];
  }

  test("gets none of the headers that are meant for the LLM's host", async () => {
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'Authorization: Bearer secret-1\nX-Team: secret-2');
    for (const name of ['OPENAI_ORG_ID', 'OPENAI_PROJECT_ID']) vi.stubEnv(name, 'secret-3');
    let seen = '';
    await encode(['a'], ({ input }, response, { headers }) => {
      seen = JSON.stringify(headers);
      send(response, 200, vectors(input));
    });
    expect(seen).toMatch(/^(?!.*secret).*content-type/);
  });

  test('may leave out an index of 0, and ask for a wait in the body, as Gemini does', async () => {
    let calls = 0;
    const refusal = [{ error: { message: 'Quota', details: [{ retryDelay: '0.1s' }] } }];
    const data = [{ index: 1, embedding: [2] }, { embedding: [1] }];
    const reply = (_, response) => (calls++ ? send(response, 200, { data }) : send(response, 429, refusal));
    expect(await encode(['a', 'bb'], reply)).toEqual([[1, 2], expect.stringContaining('Waiting 0.1 s')]);
  });

  test.each([
    ['TEI', 413, { error: 'inputs must have less than 64 tokens', error_type: 'Validation' }],
    ['Databricks', 400, { error_code: 'BAD_REQUEST', message: 'The input is too long.' }],
    ['FastAPI', 422, { detail: [{ msg: 'String should have at most 64 characters' }] }],
  ])('has a long text cut when it refuses it as %s does', async (_, status, body) => {
    const [[length]] = await encode(['x'.repeat(200)], ({ input }, response) =>
      input[0].length > 64 ? send(response, status, body) : send(response, 200, vectors(input)),
    );
    expect(length > 32 && length <= 64).toBe(true);
  });

  test('that is slow gets smaller batches', async () => {
    const reply = ({ input }, response) => input.length <= 2 && send(response, 200, vectors(input));
    expect(await encode(['a', 'bb', 'ccc', 'dddd'], reply, 1)).toEqual([
      [1, 2, 3, 4],
      expect.stringContaining('fewer at a time'),
    ]);
  });

  test('may reject one text, which is named', async () => {
    const reply = ({ input }, response) =>
      input.includes('rude') ? send(response, 400, { message: 'No.' }) : send(response, 200, vectors(input));
    expect(await encode(['a', 'rude', 'bb'], reply)).toEqual([
      [1, 'text'.length, 2],
      expect.stringContaining('rejected "rude"'),
    ]);
  });

  test.each(['?api-version=1', '/?api-version=1', '/embeddings?api-version=1'])(
    'may have an address that ends in %s, as on Azure',
    async (end) => {
      const paths = [];
      const base = await serve(
        ({ input }, response, { url }) => paths.push(url) && send(response, 200, vectors(input)),
      );
      await embeddingService('small', base + end, 30, () => {})(['a']);
      expect(paths).toEqual(['/v1/embeddings?api-version=1']);
    },
  );

  test('is sent nothing by a run that has no label to learn from', async () => {
    let calls = 0;
    const embedUrl = await serve(({ input }, response) => send(response, 200, vectors(input), { call: calls++ }));
    const { job } = jobspace({ 'a.csv': 'text,label\nred rose,\ngreen leaf,\n' });
    await expect(
      job('learn', { file: 'a.csv', text: 'text', label: 'label', embed: 'small', embedUrl }),
    ).rejects.toThrow(/label/);
    expect(calls).toBe(0);
  });
});

describe('an LLM', () => {
  const say = (response, content, reason = 'stop') =>
    send(response, 200, { choices: [{ finish_reason: reason, message: { content } }] });
  async function labelOnce(handle, settings = {}, query = '') {
    const bodies = [];
    const base = await serve((body, response, { url }) => handle(body, response, bodies.push(body), url));
    vi.stubEnv('OPENAI_BASE_URL', base + query);
    const llm = new Llm({
      model: 'small',
      prompt: 'Which?',
      format: classReplies(['yes', 'no'], {}),
      timeoutSeconds: 30,
      onNote() {},
      ...settings,
    });
    return [await llm.label({ text: 'a row' }), bodies, llm];
  }

  test('whose shared cache is full is asked again', async () => {
    const full = { error: { code: 500, message: 'Context size has been exceeded.' } };
    expect(
      (await labelOnce((_, response, call) => (call < 3 ? send(response, 500, full, SOON) : say(response, 'no'))))[0],
    ).toBe('no');
  });

  test('gets a temperature of 0 unless another is named, and neither it nor a system role once it refuses them', async () => {
    expect((await labelOnce((_, response) => say(response, 'no'), { temperature: 0.7 }))[1][0].temperature).toBe(0.7);
    const [label, bodies] = await labelOnce(({ messages, temperature }, response) => {
      if (messages[0].role === 'system')
        return send(response, 400, { error: { message: 'System role not supported' } });
      if (temperature !== undefined)
        return send(response, 400, { error: { message: 'temperature does not support 0' } });
      say(response, 'yes');
    });
    expect([label, bodies.map(({ temperature }) => temperature)]).toEqual(['yes', [0, 0, undefined]]);
  });

  test.each(['`temperature` is deprecated for this model.', 'Unknown field: temperature'])(
    'gets no temperature once it says %j',
    async (message) => {
      const [label] = await labelOnce(({ temperature }, response) =>
        temperature === undefined ? say(response, 'yes') : send(response, 400, { error: { message } }),
      );
      expect(label).toBe('yes');
    },
  );

  test('keeps its temperature if the error only quoted a row', async () => {
    const [, bodies, llm] = await labelOnce(({ messages }, response) =>
      messages[1].content.includes('a row')
        ? send(response, 400, { error: { message: 'Flagged: "a high temperature"' } })
        : say(response, 'yes'),
    );
    expect([await llm.label({ text: 'another' }), bodies.at(-1).temperature]).toEqual(['yes', 0]);
  });

  test('has a row skipped that alone is over its rate limit', async () => {
    const message = 'Request too large for small on tokens per min (TPM). The input or output tokens must be reduced.';
    const [label, bodies] = await labelOnce((_, response) => send(response, 429, { error: { message } }, SOON));
    expect([label.why, bodies.length]).toEqual([expect.stringContaining('too large'), 1]);
  });

  test.each([
    [504, 'The request took too long.'],
    [500, 'The model is taking too long to answer.'],
    [429, 'Too many tokens, please wait before trying again.'],
  ])('is asked again after a %i that says %j', async (status, message) => {
    const [label] = await labelOnce((_, response, call) =>
      call === 1 ? send(response, status, { error: { message } }, SOON) : say(response, 'no'),
    );
    expect(label).toBe('no');
  });

  test.each(['?api-version=1', '/chat/completions?api-version=1'])(
    'may have an address that ends in %s, as on Azure',
    async (end) => {
      const reply = (_, response, _call, url) =>
        say(response, url === '/v1/chat/completions?api-version=1' ? 'yes' : 'no');
      expect((await labelOnce(reply, {}, end))[0]).toBe('yes');
    },
  );

  test('is paid once for a reply that is cut off', async () => {
    const [label, bodies] = await labelOnce((_, response) => say(response, 'no', 'length'));
    expect([label.why, bodies.length]).toEqual([expect.stringContaining('cut off'), 1]);
  });

  test.each([
    ['Label: yes\nWait, that is wrong, bec', 'length'],
    ['yes\n\nOn second thought', 'length'],
    ['{"label": "yes"}\n', 'length'],
    ['yes\n', 'model_length'],
    ['yes\n', 'MAX_TOKENS'],
    ['yes\n', 'abort'],
  ])('whose reply %j is cut off by %s has the row skipped, whatever it had named', async (reply, reason) => {
    const [label] = await labelOnce((_, response) => say(response, reply, reason));
    expect(label.why).toContain('cut off');
  });

  test.each([
    ['{"label":"unsure","confidence":0}', undefined],
    ['{"label":null,"confidence":1.0}', undefined],
    ['{"confidence":1}', undefined],
    ['{"label":"unsure","isSure":false}', undefined],
    ['{"label":"unsure","scores":[0]}', undefined],
    ['{"label":"unsure","answer":1}', undefined],
    ['{"label":{"confidence":0}}', undefined],
    ['{"label":[0,1]}', undefined],
    ['["unsure",0]', undefined],
    ['{"label":"unsure"}\n0', undefined],
    ['{"label":"unsure","scores":[\n0', undefined],
    ['Label: unsure\nConfidence:\n0', undefined],
    ['{"label":1,"confidence":0}', '1'],
    ['{"reason":"0","Predicted_Class":["1"]}', '1'],
    ['[{"label":"0","confidence":1}]', '0'],
    ['**Answer:**\n1\n\nIt is spam.\n1', '1'],
    ['["1"]', '1'],
  ])('has no stray value of %j taken for its class, which is %j', (reply, name) => {
    expect(classInReply(['0', '1'], reply)).toBe(name);
  });

  test.each([
    ['NOT_URGENT', 'not urgent'],
    ['Label: urgent', 'urgent'],
    ['**Answer:** Not urgent.', 'not urgent'],
    ['```json\n{"label": "urgent"}\n```', 'urgent'],
    ['urgent\n\nThe customer cannot pay.', 'urgent'],
    ['<thought>not urgent?</thought>urgent', 'urgent'],
    ['[THINK]urgent?[/THINK]\nnot urgent', 'not urgent'],
    ['<think>urgent', undefined],
    ['urgent\nnot urgent', undefined],
    ['It is hardly urgent', undefined],
    ['{"first": "urgent", "second": "not urgent"}', undefined],
  ])('that replies %j names %j', (reply, name) => {
    expect(classInReply(['urgent', 'not urgent'], reply)).toBe(name);
  });
});
