import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ask, createInterview, learn, predict } from '../../src/index.ts';
import { embed, things, vectorOf } from '../support/meanings.ts';
import { send, serve } from '../support/mock-service.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const ROWS = things();
const errorOf = (rule) => ROWS.filter((row) => predict(rule, row) !== row.kind).length / ROWS.length;

describe('in the library', () => {
  const options = { text: 'text', label: 'given' };

  test('the rule gains words that no label holds, and needs no encoder to run', async () => {
    expect(errorOf(learn(ROWS, options).rule)).toBeGreaterThan(0.25);
    const { rule } = await learn(ROWS, { ...options, embed });
    expect([errorOf(rule), rule.format]).toEqual([0, 2]);
    expect((await learn(ROWS.toReversed(), { ...options, embed })).rule).toEqual(rule);
  });

  test('a column of vectors teaches too, and may have gaps', () => {
    const rows = ROWS.map((row) => ({
      ...row,
      vector: row.id % 50 === 49 ? null : Float32Array.from(vectorOf(row.text)),
    }));
    expect(errorOf(learn(rows, { ...options, vectors: 'vector' }).rule)).toBe(0);
  });

  test('the texts that it encodes do not grow with the table', async () => {
    const countFor = async (rows) => {
      let count = 0;
      const table = Array.from({ length: rows }, (_, id) => ({ text: `${'word '.repeat(200)}${id}` }));
      await createInterview(table, {
        text: 'text',
        embed: (texts) =>
          embed(texts).finally(() => {
            count += texts.length;
          }),
      }).next();
      return count;
    };
    for (const rows of [3000, 12_000]) expect(await countFor(rows)).toBeLessThan(2000);
  });

  test('the journal names the encoder, and its answers carry over to another or to none', async () => {
    const journal = [];
    const run = (more) =>
      ask(
        ROWS,
        { text: 'text', more: 4, journal: [...journal], onRecord: (record) => void journal.push(record), ...more },
        (row) => row.kind,
      );
    await run({ embed, encoder: 'first' });
    await run({ embed, encoder: 'second' });
    const { labelsKnown, warnings } = await run({});
    expect([
      journal[0].format,
      journal.filter(({ type }) => type === 'columns').map(({ encoder }) => encoder),
      labelsKnown,
    ]).toEqual([4, ['first', 'second', undefined], 12]);
    expect(warnings.join()).toContain('"second"');
  });

  test.each([
    [async (texts) => texts.slice(1).map(vectorOf), /a vector for each/],
    [
      async (texts) => texts.map((text, at) => vectorOf(text).slice(at > 3 ? 1 : 0)),
      /has 7 numbers, but earlier ones have 8/,
    ],
    [async (texts) => texts.map(() => [1, Number.NaN]), /no finite number at place 2/],
  ])('refuses a broken encoder (%#)', async (broken, message) => {
    await expect(learn(ROWS, { ...options, embed: broken })).rejects.toThrow(message);
  });
});

test.each([
  ['[1, 2]', /in.csv, line 7: The vector in the column "vector" has 2 numbers, but earlier ones have 8/],
  ['[1, NaN, 1, 1, 1, 1, 1, 1]', /line 7.*no finite number at place 2/],
  ['[0.1 0.2 ... 0.3]', /line 7.*NumPy left out/],
])('--vectors refuses %s', (cell, message) => {
  const rows = ROWS.map((row) => ({ ...row, vector: row.id === 5 ? cell : JSON.stringify(vectorOf(row.text)) }));
  expect(workspace({ 'in.csv': rows }).run('learn in.csv --text text --label given --vectors vector')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

test('simulate reads --vectors', () => {
  const rows = ROWS.map((row) => ({ ...row, vector: JSON.stringify(vectorOf(row.text)) }));
  const { curves } = workspace({ 'in.csv': rows }).json(
    'simulate in.csv --text text --label kind --vectors vector --budget 5 --runs 1',
  );
  expect(curves[0].errors[0]).toBeLessThan(curves[2].errors[0] / 4);
});

describe('--embed-url', () => {
  /** The embeddings route as OpenAI documents it, with the smaller limits of a local server. Replies come in reverse. */
  async function mock(rows = ROWS, interrupt = () => false) {
    const encoded = [];
    const keys = new Set();
    let calls = 0;
    const url = await serve(({ input }, response, incoming) => {
      const refuse = (status, message) => send(response, status, { error: { message } }, { 'retry-after-ms': '5' });
      keys.add(incoming.headers.authorization);
      if (interrupt(encoded, response)) return;
      if (incoming.url !== '/v1/embeddings') return refuse(404, 'Not found');
      if (++calls === 2) return refuse(429, 'Rate limit reached');
      if (input.includes('')) return refuse(400, "'$.input' is invalid.");
      if (input.length > 32) return refuse(413, `batch size ${input.length} > maximum allowed batch size 32`);
      if (input.some((text) => text.length > 300))
        return refuse(500, 'input is too large to process. increase the physical batch size');
      encoded.push(...input);
      const data = input.map((text, index) => ({ object: 'embedding', index, embedding: vectorOf(text) }));
      send(response, 200, { object: 'list', model: 'small', data: data.reverse() });
    });
    const space = workspace({ 'in.csv': rows });
    const command = `ask in.csv --text text --answers-from kind --embed small --embed-url ${url} --json --budget 8`;
    const envFor = (cache) => ({ ...process.env, FEWLABEL_CACHE: space.path(cache), EMBED_API_KEY: 'secret' });
    const start = () => space.start(command, { env: envFor('cache') });
    const finish = (flags = '', cache = 'cache') => space.finish(command + flags, envFor(cache));
    return { ...space, encoded, keys, start, finish };
  }

  test('copes with limits, order, 429 and long or empty texts, and a second run encodes nothing', async () => {
    const odd = ['', ' ', `cat ${'very '.repeat(5000)}`].map((text) => ({ id: 0, text, kind: 'animal', given: '' }));
    const { finish, encoded, keys } = await mock([...ROWS, ...odd]);
    const { status, stdout, stderr } = await finish();
    expect([status, stderr, [...keys]]).toEqual([0, expect.stringContaining('Waiting'), ['Bearer secret']]);
    expect(errorOf(JSON.parse(stdout).rule)).toBe(0);
    const count = encoded.length;
    expect(JSON.parse((await finish(' --out again.json')).stdout).rule).toEqual(JSON.parse(stdout).rule);
    expect(encoded).toHaveLength(count);
  });

  test('killed while encoding, it goes on to the same rule', async () => {
    let run = null;
    const { start, finish, encoded } = await mock(ROWS, (done) => done.length >= 160 && run?.child.kill('SIGKILL'));
    run = start();
    expect((await run.ended).status).toBe(null);
    run = null;
    const resumed = JSON.parse((await finish()).stdout);
    expect(encoded.length - new Set(encoded).size).toBeLessThan(128);
    expect(JSON.parse((await finish(' --out whole.json', 'other')).stdout).rule).toEqual(resumed.rule);
  });

  test('a service that fails between questions loses no answer, and a damaged cache is named', async () => {
    let isDown = true;
    const total = new Set(ROWS.map(({ text }) => text)).size;
    const { finish, answers, path } = await mock(
      ROWS,
      (done, response) =>
        isDown && done.length >= total && send(response, 401, { error: { message: 'Bad key secret' } }),
    );
    expect(await finish()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Bad key \[key\].*EMBED_API_KEY/),
    });
    expect(answers()).toHaveLength(1);
    isDown = false;
    expect([(await finish()).status, answers().length]).toEqual([0, 8]);
    const file = readdirSync(path('cache'), { recursive: true }).find((name) => name.endsWith('.vectors'));
    writeFileSync(path(join('cache', file)), readFileSync(path(join('cache', file))).subarray(0, 30));
    expect(await finish()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${file} are damaged. Delete`),
    });
  });
});

describe('--embed', () => {
  const MODEL = 'Xenova/all-MiniLM-L6-v2';
  const hasPackage = existsSync(join(ROOT, 'node_modules/@huggingface/transformers'));
  const command = (model) => `learn in.csv --text text --label given --json --embed ${model}`;

  test('without the package, the error gives the command that installs it', () => {
    const hook = `export const resolve = (name, context, next) => next(name.replace('@huggingface/', '@absent/'), context);`;
    const { run, path } = workspace({
      'in.csv': ROWS,
      'hook.mjs': hook,
      'hide.mjs': `import { register } from 'node:module'; register('./hook.mjs', import.meta.url);`,
    });
    const env = { ...process.env, FEWLABEL_CACHE: path('cache'), NODE_OPTIONS: '--import ./hide.mjs' };
    expect(run(command(MODEL), { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('npm install -P --ignore-scripts @huggingface/transformers'),
    });
  });

  test('the real model teaches, and each way of lacking it has a remedy', async ({ skip }) => {
    if (!process.env.FEWLABEL_REQUIRE_ALL)
      skip(!hasPackage, 'it needs the optional package @huggingface/transformers, and downloads a model');
    const { start, path, write } = workspace({ 'in.csv': ROWS });
    const run = (model, env = {}) =>
      start(command(model), { env: { ...process.env, FEWLABEL_CACHE: path('cache'), ...env } }).ended;
    const { stdout, stderr } = await run(MODEL);
    expect(stderr).toContain('Downloading');
    expect(errorOf(JSON.parse(stdout).rule)).toBeLessThan(0.05);
    expect(JSON.parse((await run(join('cache/models', MODEL))).stdout).rule).toEqual(JSON.parse(stdout).rule);

    const keys = new Set();
    const hub = await serve((_, response, { url, headers }) => {
      keys.add(headers.authorization);
      return url.includes('unreachable') ? response.destroy() : send(response, 404, {});
    });
    expect((await run('some/unknown', { HF_ENDPOINT: hub, HF_TOKEN: 'hf_test' })).stderr).toContain('Check the name');
    expect([...keys]).toEqual(['Bearer hf_test']);
    expect((await run('some/unreachable', { HF_ENDPOINT: hub })).stderr).toContain('cannot be reached');
    expect((await run('some/unknown', { HF_HUB_OFFLINE: '1' })).stderr).toContain('HF_HUB_OFFLINE is set');
    mkdirSync(path('empty'));
    expect((await run('empty')).stderr).toContain('The folder needs');
    write(join('cache/models', MODEL, 'onnx/model.onnx'), 'cut short');
    write('in.csv', [...ROWS, { ...ROWS[9], text: 'a new text' }]);
    expect(await run(MODEL)).toMatchObject({ status: 2, stderr: expect.stringContaining('Its copy is damaged') });
  });
});
