// An earned certificate is never lost without a word, and a person can see where an audit stands.
import { describe, expect, test, vi } from 'vitest';
import { justShort, memoryJournal, RULE, truthOf } from '../../bench/validity/tables.ts';
import { pairs, tickets } from '../../examples/tables.mjs';
import { ask, audit, createAudit, createInterview, describeRule, predict } from '../../src/index.ts';
import { workspace } from '../support/workspace.ts';

const flawless = justShort(0, 2000).map((item) => ({ ...item, truth: predict(RULE, item) }));
const WALK = { score: 'similarity', precision: 0.9, positive: 'match', budget: 400 };

function certified() {
  const space = workspace({ 'in.csv': flawless, 'other.csv': flawless.slice(500), 'rule.json': RULE });
  const { certificate } = space.json('audit rule.json in.csv --answers-from truth --accuracy 0.9');
  return { ...space, certificate, saved: (name = 'rule.json') => JSON.parse(space.read(name)) };
}

describe('a met certificate', () => {
  test('outlasts an audit with no target', () => {
    const { succeed, saved, certificate } = certified();
    expect(succeed('audit rule.json in.csv --answers-from truth').stderr).toContain('keeps the certificate');
    expect(saved().certificate).toEqual(certificate);
  });

  test('is kept in a copy when more learning replaces its rule', () => {
    const { succeed, saved, certificate, write } = certified();
    write('noisy.csv', justShort(1));
    const { stderr } = succeed('ask noisy.csv --score score --answers-from truth --budget 10 --journal new.jsonl');
    expect(stderr).toContain('kept in rule.certified.json');
    expect([saved().certificate, saved('rule.certified.json').certificate]).toEqual([undefined, certificate]);
  });

  test('is not said to cover another file', () => {
    const { succeed } = certified();
    expect(succeed('show rule.json other.csv').stdout).toContain('says nothing about these rows');
    expect(succeed('show rule.json in.csv').stdout).not.toContain('says nothing');
  });

  test('is kept when a walk is finished early', async () => {
    const interview = createInterview(pairs(4000), WALK);
    while (!interview.progress().target.ifStopped.includes('certifies')) {
      const question = await interview.next();
      await interview.answer(question, question.row.verdict);
    }
    expect(await interview.next()).toBeDefined();
    await interview.finish();
    expect(interview.result().rule.certificate.verdict).toBe('met');
  });

  test('is withdrawn aloud by a correction against the rule, and restored by undo', async () => {
    const interview = createAudit(RULE, flawless, { accuracy: 0.9 });
    for (let question = await interview.next(); question; question = await interview.next())
      await interview.answer(question, question.row.truth);
    const met = interview.result();
    expect([met.certificate.verdict, await interview.undo()]).toEqual(['met', false]);
    const [{ index, label }] = interview.history();
    await interview.label(index, label === 'yes' ? 'no' : 'yes');
    const { rule, warnings } = interview.result();
    expect([rule.certificate, warnings.join(), interview.progress().withdrawn.length]).toEqual([
      undefined,
      expect.stringContaining('withdrawn'),
      1,
    ]);
    expect([await interview.undo(), interview.result().certificate]).toEqual([true, met.certificate]);
  });
});

test('an audit never puts back a rule that was replaced while it waited', async () => {
  const space = workspace({
    'in.csv': flawless,
    'rule.json': RULE,
    'slow.mjs': `import { existsSync, writeFileSync } from 'node:fs';
      import { createInterface } from 'node:readline';
      for await (const line of createInterface(process.stdin)) {
        writeFileSync('waiting', '');
        while (!existsSync('go')) await new Promise((wake) => setTimeout(wake, 20));
        console.log(JSON.parse(line).truth);
      }`,
  });
  const running = space.start(['audit', 'rule.json', 'in.csv', '--accuracy', '0.9', '--answers-cmd', 'node slow.mjs']);
  await vi.waitFor(() => space.read('waiting'), 20_000);
  space.write('rule.json', { ...RULE, cutoff: 0.7 });
  space.write('go', '');
  expect((await running.ended).stderr).toContain('changed during the audit');
  expect(JSON.parse(space.read('rule.json'))).toEqual({ ...RULE, cutoff: 0.7 });
  expect(JSON.parse(space.read('rule.audited.json'))).toMatchObject({ ...RULE, certificate: { verdict: 'met' } });
});

describe('what a person is told', () => {
  test.each([{ accuracy: 0.95 }, { precision: 0.97, positive: 'yes' }])(
    '%j is soon found to be out of reach, and goes on only if told to',
    async (target) => {
      const [items, kept] = [justShort(0, 6000), memoryJournal()];
      const options = { score: 'score', ...target, ...kept };
      const { stopReason, labelsUsed, warnings } = await ask(items, { ...options, budget: 2000 }, truthOf);
      expect([stopReason, labelsUsed <= 200]).toEqual(['out-of-reach', true]);
      expect(warnings.join()).toMatch(/is out of reach. Lower the target or.*`more`/);
      expect((await ask(items, { ...options, more: 150 }, truthOf)).labelsUsed).toBe(labelsUsed + 150);
    },
  );

  test('the forecast is dropped when an audit goes badly', async () => {
    const likelyAfter = async (isWrong) => {
      const interview = createAudit(RULE, flawless, { accuracy: 0.95 });
      for (let turn = 0; turn < 60; turn++) {
        const question = await interview.next();
        await interview.answer(question, isWrong(turn) ? 'neither' : question.row.truth);
      }
      return interview.progress().target.likelyMore;
    };
    expect(await likelyAfter(() => false)).toBeLessThan(15);
    // A rule with such a record might never pass, so there is no range for it.
    expect(await likelyAfter((turn) => turn % 30 === 9)).toBeUndefined();
  });

  test('skips are said to count as errors', async () => {
    const { rule } = await audit(RULE, flawless, { accuracy: 0.6 }, (row) => (row.id.endsWith('7') ? null : row.truth));
    expect(describeRule(rule)).toMatch(/skipped \d+ drawn rows?, and a skip counts as an error/);
  });

  test('each class has its own recall and precision, with wide bounds for a rare one', async () => {
    const items = flawless.map((item, row) => (row % 40 === 0 ? { ...item, truth: 'rare' } : item));
    const kept = memoryJournal();
    const { byClass } = await audit(RULE, items, kept, truthOf);
    const drawn = kept.journal.filter(({ type }) => type === 'answer');
    const [yes, , rare] = byClass;
    expect(rare.recall).toMatchObject({
      right: 0,
      rows: drawn.filter(({ label }) => label === 'rare').length,
      lower: 0,
    });
    expect(yes.precision.rows).toBe(drawn.filter(({ cells }) => Number(cells[0]) >= 0.5).length);
    expect([rare.recall.upper > 0.3, yes.recall.lower > 0.9]).toEqual([true, true]);
  });
});

test('a token rule goes back to learning when its audit goes badly', async () => {
  const [rows, kept] = [tickets(3000), memoryJournal()];
  const draws = () => kept.journal.filter(({ reason }) => reason === 'audit').length;
  const attempts = () => kept.journal.filter(({ type }) => type === 'attempt').length;
  const options = { text: 'message', accuracy: 0.95, budget: 2000, ...kept };
  const { certificate } = await ask(rows, options, (row) =>
    attempts() === 1 && draws() % 12 === 1 ? null : row.topic,
  );
  expect([certificate.verdict, certificate.attempt]).toEqual(['met', 2]);
  expect(kept.journal.filter(({ attempt, type }) => attempt === 1 && type === 'answer').length).toBeLessThan(150);
});
