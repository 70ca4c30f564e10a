import { expect, test } from 'vitest';
import { send, serve } from '../support/mock-service.ts';
import { atTerminal, hasScript } from '../support/terminal.ts';
import { parseCsv, workspace } from '../support/workspace.ts';
import { TAGS, tagsOf, tickets } from './tickets.ts';

const rows = tickets();
const JOB = 'tickets.csv --text text --tags';

test('a labelled table meets its target, is verified, and is not once a tag is changed', () => {
  const { succeed, run, read, write } = workspace({ 'tickets.csv': rows });
  const { stdout } = succeed(`label ${JOB} --answers-from truth --f1 0.9 --out out.csv --report report.html`);
  const written = parseCsv(read('out.csv'));
  expect(written.filter(({ truth, prediction }) => truth === prediction).length).toBeGreaterThan(0.9 * rows.length);
  expect(stdout).toContain(`billing ${written.filter(({ prediction }) => prediction.includes('billing')).length}`);
  expect(read('report.html')).toContain('mean F1 per row of at least 90%');
  succeed('verify out.labels.jsonl out.csv');
  const at = written.findIndex(({ prediction }) => prediction === '');
  write('out.csv', written.with(at, { ...written[at], prediction: 'login' }));
  expect(run('verify out.labels.jsonl out.csv').status).not.toBe(0);
});

test('a rule is certified for one tag, shown, applied, checked and compared', () => {
  const { succeed, json, read } = workspace({ 'tickets.csv': rows });
  const { certificate } = json(`ask ${JOB} --answers-from truth --recall 0.8 --positive login --budget 200`);
  expect(certificate).toMatchObject({ verdict: 'met', claims: [{ class: 'login', tags: true }] });
  expect(succeed('show rule.json').stdout).toMatch(/login, needs \d+ points?\n.*password/);
  succeed('apply rule.json tickets.csv --explain --out out.csv');
  const logins = parseCsv(read('out.csv')).filter(({ truth }) => truth.includes('login'));
  expect(logins.filter((row) => row.prediction_reason.includes('login: ')).length).toBeGreaterThan(0.8 * logins.length);
  expect(succeed('check rule.json tickets.csv').stdout).toContain('No shift');
  succeed('apply rule.json tickets.csv --journal rule.labels.jsonl --out known.csv');
  const answered = parseCsv(read('known.csv')).filter((row) => row.labelled_by === 'source');
  expect(new Set(answered.map(({ truth, prediction }) => truth === prediction))).toEqual(new Set([true]));
  succeed(`learn ${JOB} --hint login=invoice --out other.json`);
  expect(succeed('diff other.json rule.json tickets.csv --answers-from truth').stdout).toMatch(/new rule is better/);
});

test('a blank is an unlabeled row under --label, where none and an empty list are no tag', () => {
  const given = rows.map(({ text, truth }, at) => ({
    text,
    given: at < 60 ? truth.replaceAll(';', '|') || 'none' : '',
  }));
  const listed = rows.map(({ text, truth }, at) => JSON.stringify({ text, given: at < 60 ? tagsOf(truth) : null }));
  const { json, succeed } = workspace({ 'tickets.csv': given, 'tagged.csv': rows, 'tickets.jsonl': listed.join('\n') });
  const results = ['csv', 'jsonl'].map((kind) =>
    json(`learn tickets.${kind} --text text --tags --label given --out ${kind}.json`),
  );
  expect(results.map(({ labelsKnown }) => labelsKnown)).toEqual([60, 60]);
  expect(results[0].warnings.join()).not.toContain('write none');
  expect(json(`learn tagged.csv --text text --tags --label truth --out all.json`).warnings.join()).toContain(
    'write none',
  );
  expect(results[1].rule.classes).toEqual(results[0].rule.classes);
  expect(succeed('learn tickets.csv --text text --label given').stderr).toContain('add --tags');
});

test('guesses of tags are audited, and a blank one is no tag', () => {
  const { json } = workspace({
    'tickets.csv': rows.slice(0, 100).map((row) => ({ ...row, guess: row.truth.includes('login') ? '[]' : row.truth })),
  });
  const [accuracy] = json('audit tickets.csv --guess guess --tags --answers-from truth').certificate.claims;
  expect(accuracy.count).toBe(rows.slice(0, 100).filter(({ truth }) => !truth.includes('login')).length);
});

test('a table with no tag so far is asked about until the budget is spent, and a declared tag has a range', () => {
  const { run, succeed, answers } = workspace({ 'tickets.csv': rows.map(({ text }) => ({ text, truth: '' })) });
  const command = `label ${JOB} --answers-from truth --accuracy 0.9 --budget 80`;
  expect(run(`${command} --out a.csv`).stderr).toContain('No answer has a tag yet');
  expect(answers('a.labels.jsonl')).toHaveLength(80);
  expect(succeed(`${command} --out b.csv --classes unseen`).stdout).toMatch(/none has a tag.*unseen +0/s);
});

test('an LLM is asked for a list, and an empty one is no tag', async () => {
  const address = await serve(({ messages }, response) => {
    const { truth } = rows.find(({ text }) => text === JSON.parse(messages.at(-1).content).text);
    const content = messages[0].content.includes('JSON list') ? JSON.stringify(tagsOf(truth)) : 'unknown';
    send(response, 200, { choices: [{ message: { content }, finish_reason: 'stop' }] });
  });
  const { finish, answers } = workspace({ 'tickets.csv': rows });
  const { status } = await finish(`ask ${JOB} --classes ${TAGS} --llm mock --prompt Tag --budget 40`, {
    OPENAI_BASE_URL: address,
  });
  expect([status, answers().length]).toEqual([0, 40]);
  for (const { cells, label } of answers())
    expect(label).toBe(rows.find(({ text }) => text === cells[0]).truth || '(no tag)');
});

test.runIf(hasScript)('at the terminal, keys add and remove tags, and Enter saves them', async () => {
  const { folder, answers } = workspace({ 'tickets.csv': rows });
  const { press, ended } = atTerminal(folder, `ask ${JOB} --classes ${TAGS} --budget 4`);
  await press('', '[1] billing');
  await press('3122\r', 'Saved: billing;login');
  await press('\r', 'Saved: (no tag)');
  await press('1s', 'Skipped');
  await press('nurgent\r/deli\r\r', 'The budget is spent');
  expect(await ended).toBe(0);
  expect(answers().map(({ label }) => label)).toEqual(['billing;login', '(no tag)', null, 'delivery;urgent']);
});
