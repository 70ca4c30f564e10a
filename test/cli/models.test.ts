import { copyFileSync, cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { predict } from '../../src/index.ts';
import { things, vectorOf } from '../support/meanings.ts';
import { send, serve } from '../support/mock-service.ts';
import { parseCsv, ROOT, workspace } from '../support/workspace.ts';

const CLASSES = `Name,Description,Example
billing,"Charges, invoices and refunds",my card was declined
billing,,the price went up
delivery,Parcels and the courier,
login,"The password, and signing in",
`;

test('a file of classes starts a model, which runs from another folder with chances and reasons', () => {
  const { succeed, run, json, read, path } = workspace({ 'in.csv': tickets(600), 'classes.csv': CLASSES });
  succeed('learn in.csv --text message --classes-file classes.csv --form model');
  expect(
    json('ask in.csv --text message --classes-file classes.csv --form model --answers-from topic --budget 30').estimate
      .lower,
  ).toBeGreaterThan(0.5);
  mkdirSync(path('other'));
  copyFileSync(path('rule.json'), path('other/model.json'));
  const rows = parseCsv(succeed('apply model.json ../in.csv --probability --explain', { cwd: path('other') }).stdout);
  const model = JSON.parse(read('rule.json'));
  expect(rows.map(({ prediction }) => prediction)).toEqual(rows.map((row) => predict(model, row)));
  expect(
    rows.filter(
      (row) => row.prediction !== row.topic || !(row.probability > 1 / 3) || !/\(\d/.test(row.prediction_reason),
    ),
  ).toEqual([]);
  expect(succeed('show rule.json in.csv').stdout).toMatch(/A model on "message".*password/s);
  expect(run('export rule.json --to js').stderr).toContain('--form rule');
  expect(json('ask in.csv --text message --answers-from topic --budget 12')).toMatchObject({
    labelsUsed: 30,
    rule: { kind: 'tokens' },
  });
  expect(run('apply rule.json in.csv --probability').stderr).toContain('--form model');
});

test('a certified model and its journal, as they were saved in format 3, need no new answer', () => {
  const { json, read, folder } = workspace();
  cpSync(join(ROOT, 'test/fixtures/format-3'), folder, { recursive: true });
  const [{ classes, certificate }, journal] = [JSON.parse(read('certified.json')), read('certified.labels.jsonl')];
  const again = json(
    'ask tickets.csv --text message --answers-from topic --form model --accuracy 0.85 --out certified.json',
  );
  // The commonest class's share is no part of the claim. It is estimated anew, and a third of these tickets are of each class.
  const majorityShare = expect.closeTo(1 / 3, 1);
  expect(again).toMatchObject({ isReissued: true, certificate: { ...certificate, majorityShare }, rule: { classes } });
  expect(read('certified.labels.jsonl')).toBe(journal);
});

test.each([
  ['class\nbilling\nlogin\n', /classes\.csv.*"name"/],
  ['name,description\nbilling,a\n,b\n', /classes\.csv, row 2: The class has no name/],
  ['name,description\nbilling,a\nbilling,b\nlogin,c\n', /row 2: "billing" has another description/],
  ['name\nbilling\n', /fewer than two classes/],
])('the file of classes %j is refused', (text, message) => {
  const { status, stderr } = workspace({ 'in.csv': tickets(50), 'classes.csv': text }).run(
    'learn in.csv --text message --classes-file classes.csv',
  );
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test('an LLM is told what the classes mean', async () => {
  const prompts = [];
  const url = await serve((body, response) => {
    prompts.push(body.messages[0].content);
    send(response, 200, { choices: [{ message: { content: 'login' } }] });
  });
  const { start } = workspace({ 'in.csv': tickets(50), 'classes.csv': CLASSES });
  await start('ask in.csv --text message --classes-file classes.csv --llm m --prompt Sort. --budget 1', {
    env: { ...process.env, OPENAI_BASE_URL: url },
  }).ended;
  expect(prompts).toEqual([expect.stringContaining('"delivery":"Parcels and the courier"')]);
});

test('a model sends text and fetches an encoder only when the user names it again', async () => {
  const requests = [];
  const url = await serve((body, response) => {
    requests.push(body);
    send(response, 200, { data: (body?.input ?? []).map((text, index) => ({ index, embedding: vectorOf(text) })) });
  });
  const { start, path, read, write } = workspace({
    'in.csv': things(),
    'new.csv': [{ text: 'no otter', kind: 'animal' }],
  });
  const run = (command) =>
    start(command, { env: { ...process.env, FEWLABEL_CACHE: path('cache'), HF_ENDPOINT: url, OPENAI_BASE_URL: url } })
      .ended;
  const service = `--embed tiny --embed-url ${url}`;
  expect((await run(`learn in.csv --text text --label given --form model ${service}`)).status).toBe(0);
  const [model, before] = [JSON.parse(read('rule.json')), requests.length];
  for (const name of ['tiny', 'Xenova/all-MiniLM-L6-v2', '../..', url]) {
    write('theirs.json', { ...model, encoder: { ...model.encoder, name, url } });
    const { status, stdout, stderr } = await run('apply theirs.json new.csv');
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/needs the encoder.*--embed/);
  }
  expect((await run('check rule.json in.csv')).status).toBe(0);
  expect(requests).toHaveLength(before);
  expect(parseCsv((await run(`apply rule.json new.csv ${service}`)).stdout)[0].prediction).toBe('animal');
  expect((await run(`audit rule.json in.csv --answers-from kind --accuracy 0.9 ${service}`)).stdout).toContain(
    'Certified',
  );
  expect((await run(`diff rule.json theirs.json in.csv ${service}`)).stdout).toContain('changes on 0 rows');
  expect((await run(`show rule.json in.csv ${service}`)).stdout).toContain('animal: 200 rows');
});
