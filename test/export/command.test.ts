import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportRule, InputError } from '../../src/index.ts';
import { hashOfRule } from '../../src/rule/kinds.ts';
import { cutoffRule } from '../../src/rule/rule.ts';
import { parseCsv, ROOT, workspace } from '../support/workspace.ts';

const fixture = (name) => readFileSync(join(ROOT, 'test/fixtures/format-1', name), 'utf8');
const tokens = JSON.parse(fixture('tokens.json'));
const LANGUAGES = ['js', 'python', 'duckdb', 'postgres', 'spark'] as const;

function certified(rule, more = {}) {
  const claims = [{ metric: 'accuracy', target: 0.9, lower: 0.9, upper: 1 }];
  const facts = { verdict: 'met', confidence: 0.95, scope: 'population', draws: 50, rows: 100, source: 'person' };
  return { ...rule, certificate: { ...facts, claims, tableHash: '', ruleHash: hashOfRule(rule), ...more } };
}

const commentOf = (program) => /^(?:(?:--|#|\/\/).*\n)+/.exec(program)[0].replace(/\n\S+/g, '');

test.each([[[]], [['--abstain']]])('the module that the command writes agrees with apply, given %j', async (flags) => {
  const { succeed, path, read } = workspace({ 'rule.json': tokens, 'table.csv': fixture('table.csv') });
  succeed(['export', 'rule.json', '--to', 'js', '--out', 'rule.mjs', ...flags]);
  const { predict } = await import(path('rule.mjs'));
  const applied = parseCsv(succeed(['apply', 'rule.json', 'table.csv', ...flags]).stdout);
  expect(applied.map((row) => predict(row) ?? '')).toEqual(applied.map(({ prediction }) => prediction));
  expect(succeed(['export', 'rule.json', '--to', 'js', ...flags]).stdout).toBe(read('rule.mjs'));
});

test('the command names the table and the column, and never overwrites the rule', () => {
  const { run, succeed } = workspace({ 'rule.json': tokens });
  const { stdout } = succeed('export rule.json --to postgres --table shop.orders --column guess');
  expect(stdout).toContain('AS "guess"\nFROM "shop"."orders"');
  expect(run('export rule.json --to js --out rule.json').stderr).toContain('would overwrite the rule');
});

test.each(LANGUAGES)('%s says what is known of the rule', (to) => {
  const comment = (rule, abstain = false) => commentOf(exportRule(rule, { to, abstain }));
  expect(comment(tokens)).toContain('has no certificate');
  expect(comment(certified(tokens))).toMatch(/Certified: on the whole population.*accuracy is at least 90%/);
  expect(comment({ ...certified(tokens), combine: 'strongest' })).toContain('edited after its audit');
  expect(comment(certified(tokens, { coverage: 0.5 }))).toContain('export it to abstain');
  expect(comment(certified(tokens, { coverage: 0.5 }), true)).not.toContain('export it to abstain');
});

test('only the folds and accents that the tokens need are embedded', () => {
  const program = exportRule(tokens, { to: 'python' });
  expect(['É', 'e\\u0301é', 'Ü', 'Ж', 'u\\u0308ü'].map((text) => program.includes(text))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  [tokens, { to: 'mysql' }, /Choose js, python/],
  [tokens, { to: 'js', table: 'data' }, /only for SQL/],
  [tokens, { to: 'duckdb', table: 'shop.' }, /SCHEMA.TABLE/],
  [tokens, { to: 'duckdb', column: '' }, /`column`/],
  [tokens, { to: 'spark', column: 'Message' }, /reads a column "Message"/],
  [cutoffRule('score', 1, 'a\0', 'b'), { to: 'postgres' }, /NUL/],
  [cutoffRule('score', '1; x', 'a', 'b'), { to: 'js' }, /"cutoff"/],
])('refusal %# names its cause', (rule, options, message) => {
  expect(() => exportRule(rule, options)).toThrow(InputError);
  expect(() => exportRule(rule, options)).toThrow(message);
});
