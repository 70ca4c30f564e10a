import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRows } from '../../src/node.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';
import { send, serve } from '../support/mock-service.ts';
import { freePort } from '../support/postgres.ts';

const RULE = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' };
const FILES = { 'in.csv': scoredRows(50), 'rule.json': RULE };
/** Every password here is made of these two words. */
const SECRET = /hunter|sesame/;
const port = await freePort();
const host = `127.0.0.1:${port}`;

test.each([
  `host=127.0.0.1 port=${port} password=hunter dbname=shop`,
  `host=127.0.0.1 port=${port} password = 'hunter \\' sesame'`,
  'password=hunter',
  `jdbc:postgresql://${host}/shop?user=me&password=hunter&sesame`,
  `jdbc:postgresql://me:hunter@${host}/shop`,
  `jdbc:sqlserver://${host};user=me;password={hunter;sesame}`,
  `jdbc:oracle:thin:me/hunter@//${host}/shop`,
  `Server=${host};Uid=me;Pwd=hunter;`,
  `me:hunter@${host}/shop`,
  `mysql://me:hunter@${host}/shop`,
  `postgresql+psycopg2://me:hunter@sesame@${host}/shop`,
  `postgres://me:hunter sesame@${host}/shop`,
  `postgres://me@${host}/shop?sslpassword=hunter&password=sesame`,
])('the password of %s is in no message, wherever it stands for a file', async (address) => {
  const { run } = jobspace(FILES);
  const commands = [
    ['learn', address, '--score', 'score', '--label', 'truth', '--json'],
    ['apply', address, 'in.csv'],
    ['apply', 'rule.json', 'in.csv', '--out', address],
    ['count', 'in.csv', '--answers-from', 'truth', '--budget', '5', '--journal', address],
  ];
  for (const command of commands) {
    const { status, stdout, stderr } = run(command);
    expect([status, stdout + stderr], command[0]).toEqual([2, expect.not.stringMatching(SECRET)]);
  }
  expect(await readRows(address).catch(({ stack }) => stack)).not.toMatch(SECRET);
  expect(readdirSync('.').sort()).toEqual(Object.keys(FILES));
});

test('an address that is given in the wrong place, or inside a command, is repeated without its password', () => {
  const { run } = jobspace(FILES);
  const address = `postgres://me:hunter@${host}/shop`;
  const commands = [
    [address],
    ['learn', 'in.csv', `--database=${address}`],
    ['learn', 'in.csv', '--seed', address],
    ['learn', 'in.csv', '--text', address, '--label', 'truth'],
    ['export', 'rule.json', '--to', address],
    ['ask', 'in.csv', '--answers-cmd', `PGPASSWORD=sesame echo yes ${address}`],
  ];
  for (const command of commands) expect(run(command).stderr).toMatch(/^(?!.*(?:hunter|sesame)).*postgres:\/\/me@/s);
});

test("the password in a service's address is not printed", async () => {
  const { finish } = jobspace(FILES);
  const url = (await serve((_, response) => send(response, 401, {}))).replace('//', '//me:hunter@');
  const command = 'ask in.csv --score score --llm small --prompt Which? --classes yes,no --budget 1';
  const { status, stderr } = await finish(command, { ...process.env, OPENAI_BASE_URL: url });
  expect([status === 0, stderr]).toEqual([false, expect.not.stringMatching(SECRET)]);
});

test.skipIf(process.platform === 'win32')('a file whose name only looks like an address is read', async () => {
  jobspace({ 'password=reset.csv': 'a\n1\n', 'at10:30@home.csv': 'a\n1\n' });
  for (const name of readdirSync('.')) expect(await readRows(name)).toEqual([{ a: '1' }]);
});
