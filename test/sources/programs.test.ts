import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { send, serve } from '../support/mock-service.ts';
import { workspace } from '../support/workspace.ts';

const ROWS = tickets(300);

describe('--answers-cmd', () => {
  const withScript = (body, rows = ROWS) =>
    workspace({
      'in.csv': rows,
      'judge.cjs': `const fs = require('fs'); const row = JSON.parse(fs.readFileSync(0, 'utf8')); ${body}`,
    });
  const askWith = (flags) => [
    'ask',
    'in.csv',
    '--text',
    'message',
    '--answers-cmd',
    `"${process.execPath}" judge.cjs`,
    ...flags.split(' '),
  ];

  test('gives the rule that a column does, and row text never reaches the shell', () => {
    const rows = ROWS.map((row) => ({ ...row, message: `${row.message} $(touch ran) '; touch ran; '` }));
    const { json, path } = withScript('console.log(row.topic)', rows);
    expect(json(askWith('--budget 8')).rule).toEqual(
      json('ask in.csv --text message --answers-from topic --budget 8 --out other.json').rule,
    );
    expect(existsSync(path('ran'))).toBe(false);
  });

  test.each([
    ["{ console.error('quota is gone'); process.exit(7); }", /exit status 7.*quota is gone/s],
    ['setInterval(() => {}, 1000);', /no answer within 3 s/],
    ["console.log('Thinking...\\nlogin');", /several lines/],
  ])('a command that ends in %s stops the run, with the journal intact', (fault, message) => {
    const { run, answers } = withScript(
      `fs.appendFileSync('calls', 'x'); const calls = fs.statSync('calls').size; if (calls === 1) console.log(row.topic); else if (calls > 2) ${fault}`,
    );
    expect(run(askWith('--budget 9 --timeout 3'))).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(answers().map(({ label }) => label === null)).toEqual([false, true]);
  });

  test('a batch that fails part-way keeps its other answers, and ends as an unbroken run does', () => {
    const { run, json, answers, write } = withScript(
      "if (!fs.existsSync('mended') && row.id % 5 === 0) process.exit(1); setTimeout(() => console.log(row.topic), Math.random() * 40);",
    );
    const command = askWith('--budget 16 --concurrency 4');
    expect(run(command).status).toBe(1);
    expect(answers().length % 4).not.toBe(0);
    write('mended', '');
    const unbroken = json(
      'ask in.csv --text message --answers-from topic --budget 16 --concurrency 4 --out other.json',
    );
    expect(json(command).rule).toEqual(unbroken.rule);
    const textsIn = (name) =>
      answers(name)
        .map(({ cells }) => cells[0])
        .sort();
    expect(textsIn()).toEqual(textsIn('other.labels.jsonl'));
    expect(new Set(textsIn()).size).toBe(16);
  });
});

describe('--llm', () => {
  const KEY = 'sk-test-0123456789';
  const COMMAND = [
    'ask',
    'in.csv',
    '--text',
    'message',
    '--llm',
    'small',
    '--prompt',
    'Which team?',
    '--classes',
    'billing,delivery,login',
    '--json',
  ];

  const complete = (response, message, reason = 'stop') =>
    send(response, 200, {
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 0,
      model: 'small',
      choices: [
        {
          index: 0,
          finish_reason: reason,
          logprobs: null,
          message: { role: 'assistant', content: null, refusal: null, ...message },
        },
      ],
      usage: { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 },
    });
  const fail =
    (status, message, code = null) =>
    (response) =>
      send(response, status, { error: { message, type: 'error', param: null, code } }, { 'retry-after-ms': '5' });
  const say = (content) => (response) => complete(response, { content });

  /** The chat completions route, on loopback. It plays `script`, a reply for each call or a function of the row, and then answers truthfully. */
  async function mock(script) {
    const calls = [];
    const url = await serve((body, response, incoming) => {
      const row = JSON.parse(body.messages.at(-1).content);
      const truthful = say(ROWS.find(({ message }) => message === row.message)?.topic ?? 'login');
      calls.push({ route: `${incoming.method} ${incoming.url}`, key: incoming.headers.authorization, body, row });
      ((Array.isArray(script) ? script[calls.length - 1] : script(row, calls)) ?? truthful)(response);
    });
    const space = workspace({ 'in.csv': ROWS });
    const env = {
      ...process.env,
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: KEY,
    };
    return { ...space, calls, ask: (flags) => space.finish([...COMMAND, ...flags.split(' ')], env) };
  }

  test('survives 429, 500, a hang, a stalled body, a refusal and malformed replies', async () => {
    const { ask, calls, answers } = await mock([
      fail(429, 'Rate limit reached'),
      fail(500, 'Server error'),
      undefined,
      () => {},
      undefined,
      (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{"id":'),
      (response) => complete(response, { refusal: 'I cannot help with that.' }),
      (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"choices": [{'),
      undefined,
      (response) => send(response, 200, { choices: [] }),
    ]);
    const { status, stdout } = await ask('--budget 5 --timeout 1');
    expect([status, answers().filter(({ label }) => label !== null).length]).toEqual([0, 5]);
    expect(JSON.parse(stdout).llm).toEqual({ calls: calls.length, promptTokens: 60, completionTokens: 12 });
  });

  test('a reply that is no class is retried and then skipped, never guessed', async () => {
    const { ask, answers } = await mock([
      say('Not billing'),
      say('billing or login'),
      say(''),
      say(' "Login".\n'),
      fail(400, 'Too long', 'context_length_exceeded'),
    ]);
    await ask('--budget 3');
    expect(answers().map(({ label }) => label)).toEqual([null, 'login', null]);
  });

  test('sends only the input and --show columns, never reveals the key, and pays for no row twice', async () => {
    const { ask, calls, read } = await mock([
      undefined,
      undefined,
      undefined,
      fail(401, `Incorrect API key provided: ${KEY}`),
    ]);
    const broken = await ask('--budget 6 --show id');
    expect(broken).toMatchObject({ status: 1, stderr: expect.stringMatching(/4 calls.*401/s) });
    const resumed = await ask('--budget 6 --show id');
    expect([resumed.status, calls.length, new Set(calls.map(({ row }) => row.id)).size]).toEqual([0, 7, 6]);
    for (const { route, key, body, row } of calls) {
      expect([route, key, body.model, Object.keys(row)]).toEqual([
        'POST /v1/chat/completions',
        `Bearer ${KEY}`,
        'small',
        ['message', 'id'],
      ]);
    }
    expect(JSON.stringify([broken, resumed, read('rule.json'), read('rule.labels.jsonl')])).not.toContain(KEY);
  });

  test('a model that never names a class is stopped early, with its reply', async () => {
    const { ask, calls } = await mock(Array(300).fill(say('I dunno')));
    expect([await ask('--budget 100'), calls.length]).toMatchObject([
      { status: 1, stderr: expect.stringContaining('"I dunno"') },
      30,
    ]);
  });

  /** Replies so to the second row that is asked, every time. */
  const forOneRow = (reply) => (row, calls) => (row.message === calls[1]?.row.message ? reply : undefined);
  const raw = (status, body) => (response) => send(response, status, body, { 'retry-after-ms': '5' });

  test.each([
    ['vLLM', raw(400, { error: { message: "This model's maximum context length is 4096 tokens.", code: 400 } })],
    ['llama.cpp', fail(400, 'the request exceeds the available context size, try increasing it', 400)],
    ['OpenRouter', fail(403, 'small requires moderation. Your input was flagged for "harassment"', 403)],
    ['OpenAI', fail(400, 'Invalid prompt: we have limited access to this content.', 'invalid_prompt')],
    ['a filter', (response) => complete(response, {}, 'content_filter')],
  ])('a row that %s refuses is skipped once, with the reason', async (_, reply) => {
    const { ask, answers, calls } = await mock(forOneRow(reply));
    expect(await ask('--budget 4')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Skipped row \d+, since/),
    });
    await ask('--budget 5');
    expect([answers().map(({ skip }) => skip?.mayPass), calls.length]).toEqual([
      [undefined, false, undefined, undefined, undefined],
      5,
    ]);
  });

  test.each([
    ['an error in a 200 reply', raw(200, { error: { message: 'Provider returned error', code: 502 } })],
    ['a reply that ends in an error', (response) => complete(response, { content: 'login' }, 'error')],
    ['a reply that is cut off', (response) => complete(response, { content: 'login' }, 'length')],
    ['an error that nobody has listed', fail(422, 'No.')],
  ])('%s for one row stops no run, and the next run asks again', async (_, reply) => {
    let isBroken = true;
    const { ask, answers } = await mock((row, calls) => (isBroken ? forOneRow(reply)(row, calls) : undefined));
    expect(await ask('--budget 4')).toMatchObject({ status: 0, stderr: expect.stringContaining('until the next run') });
    isBroken = false;
    expect(JSON.parse((await ask('--budget 4')).stdout).labelsKnown).toBe(4);
    expect(answers().at(-1).row).toBe(answers()[1].row);
  });

  test('an outage stops the run with no skip, and each wait is shown', async () => {
    const { ask, answers } = await mock((_, calls) => (calls.length > 2 ? fail(503, 'Overloaded') : undefined));
    const { status, stderr } = await ask('--budget 9');
    expect([status, stderr.match(/Waiting/g).length, answers().map(({ skip }) => skip)]).toEqual([
      1,
      4,
      [undefined, undefined],
    ]);
  });

  test('a wait of hours is refused', async () => {
    const { ask } = await mock([
      (response) => send(response, 429, { error: { message: 'Slow down' } }, { 'retry-after': '7200' }),
    ]);
    expect(await ask('--budget 2')).toMatchObject({ status: 1, stderr: expect.stringContaining('7200 s') });
  });

  test('reads a lone closing tag and content in parts', async () => {
    const parts = [
      { type: 'thinking', thinking: [] },
      { type: 'text', text: 'delivery' },
    ];
    const { ask, answers } = await mock([say('It is not login.</think>\nbilling'), say(parts)]);
    await ask('--budget 2');
    expect(answers().map(({ label }) => label)).toEqual(['billing', 'delivery']);
  });

  test('warns once of a server that cuts long prompts', async () => {
    const { ask, write } = await mock([]);
    write(
      'in.csv',
      ROWS.map((row) => ({ ...row, body: 'word '.repeat(1000) })),
    );
    expect((await ask('--budget 3 --show body')).stderr.match(/seems to cut/g)).toHaveLength(1);
  });

  test('needs a budget', async () => {
    const { ask, calls } = await mock([]);
    expect([await ask('--seed 1'), calls]).toMatchObject([
      { status: 2, stderr: expect.stringContaining('needs --budget') },
      [],
    ]);
  });
});

test('--hint and --ignore shape the rule', () => {
  const { json } = workspace({ 'in.csv': ROWS });
  const { rule } = json(
    'ask in.csv --text message --answers-from topic --budget 9 --hint billing=Refund --hint login=username --ignore password,courier',
  );
  const tokensOf = (name) => rule.classes.find((one) => one.name === name).tokens.map(({ text }) => text);
  expect([tokensOf('billing'), tokensOf('login')]).toEqual([
    expect.arrayContaining(['refund']),
    expect.arrayContaining(['username']),
  ]);
  expect(JSON.stringify(rule)).not.toMatch(/password|courier/);
});

test('simulate shows what asking and unlabeled rows save, and reports it in one file', () => {
  const { json, read } = workspace({ 'in.csv': tickets(800) });
  const { labels, curves } = json(
    'simulate in.csv --text message --label topic --budget 10 --runs 3 --report report.html',
  );
  expect([labels, curves.map(({ name }) => name)]).toEqual([
    [5, 10],
    ['asking (graph)', 'random rows', 'no unlabeled data'],
  ]);
  expect(curves[0].errors[0]).toBeLessThan(curves[2].errors[0] / 2);
  expect(read('report.html')).toMatch(/<svg(?!.*(src=|href=))/s);
});
