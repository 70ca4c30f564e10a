import { describe, expect, test } from 'vitest';
import { isFalse, justShort, memoryJournal, RULE, trueValue, truthOf } from '../../bench/validity/tables.ts';
import { pairs, tickets } from '../../examples/tables.mjs';
import {
  ask,
  audit,
  createAudit,
  createInterview,
  describeRule,
  formatRule,
  learn,
  parseRule,
  predict,
} from '../../src/index.ts';
import { plantedTable } from '../../src/theory.ts';
import { workspace } from '../support/workspace.ts';

const flawless = justShort(0, 2000).map((item) => ({ ...item, truth: predict(RULE, item) }));

describe('audit', () => {
  test('a census gives every metric exactly', async () => {
    const items = justShort(1, 100);
    const { certificate, stopReason, mistakes } = await audit(RULE, items, { positive: 'YES' }, truthOf);
    expect([certificate.verdict, stopReason, mistakes.length, certificate.majorityShare]).toEqual([
      undefined,
      'pool-exhausted',
      22,
      0.5,
    ]);
    expect(certificate.claims).toHaveLength(4);
    for (const { metric, lower, upper } of certificate.claims) {
      const truth = trueValue(metric, RULE, items);
      expect([lower <= truth + 1e-12, upper >= truth - 1e-12, upper - lower < 0.2]).toEqual([true, true, true]);
    }
  });

  test('several targets pass together or not at all', async () => {
    const items = flawless.map((item) => ({ ...item, truth: item.score > 0.25 ? 'yes' : 'no' }));
    const verdictFor = async (targets) =>
      (await audit(RULE, items, { positive: 'yes', ...targets }, truthOf)).certificate.verdict;
    expect(await verdictFor({ precision: 0.9, falsePositiveRate: 0.1 })).toBe('met');
    expect(await verdictFor({ precision: 0.9, recall: 0.9 })).toBe('missed');
  });

  test('a metric over no rows is undecided', async () => {
    const negatives = flawless.filter(({ truth }) => truth === 'no').slice(0, 50);
    for (const target of [{ precision: 0.9 }, { recall: 0.9 }]) {
      expect((await audit(RULE, negatives, { positive: 'yes', ...target }, truthOf)).certificate.verdict).toBe(
        'undecided',
      );
    }
  });

  test('a row with no prediction is an error, unless the audit abstains', async () => {
    const items = flawless.map((item, row) => (row % 2 === 0 ? item : { ...item, score: null }));
    expect((await audit(RULE, items, { accuracy: 0.9 }, truthOf)).certificate.verdict).toBe('missed');
    expect((await audit(RULE, items, { accuracy: 0.9, abstain: true }, truthOf)).certificate).toMatchObject({
      verdict: 'met',
      coverage: 0.5,
    });
  });

  test('an unfinished attempt resumes on a re-sorted table, whatever the seed, and shows nothing meanwhile', async () => {
    const [items, kept] = [justShort(2), memoryJournal()];
    const options = { accuracy: 0.6, seed: 1 };
    const interview = createAudit(RULE, items, { ...options, ...kept });
    for (let turn = 0; turn < 3; turn++) await interview.answer(await interview.next(), 'maybe');
    expect(interview.result()).toMatchObject({
      mistakes: [],
      stopReason: 'stopped',
      certificate: { claims: [{ lower: 0, upper: 1 }] },
    });
    for (let turn = 0; turn < 2; turn++) await interview.undo();
    const second = await interview.next();
    await interview.answer(second, 'yes');
    await interview.undo();
    expect(await interview.next()).toEqual(second);
    await interview.undo();
    const resumed = await audit(RULE, items.toReversed(), { ...options, seed: 2, ...kept }, truthOf);
    expect(resumed.certificate).toEqual(
      (await audit(RULE, items, { ...options, ...memoryJournal() }, truthOf)).certificate,
    );
  });

  test('a larger budget goes on with the same attempt, and a finished audit asks nothing more', async () => {
    const [items, kept] = [justShort(3), memoryJournal()];
    const run = (budget) => audit(RULE, items, { accuracy: 0.72, seed: 1, budget, ...kept }, truthOf);
    expect((await run(15)).stopReason).toBe('budget');
    const met = await run(600);
    const records = kept.journal.length;
    expect([met.certificate.verdict, met.certificate.attempt]).toEqual(['met', 1]);
    expect([await run(600), kept.journal.length]).toEqual([met, records]);
  });

  test('a population cannot be judged by the table that taught the rule', async () => {
    const rows = pairs(300);
    const { rule } = learn(rows, { score: 'similarity', label: 'checked' });
    await expect(audit(rule, rows.toReversed(), { population: true }, (row) => row.verdict)).rejects.toThrow(
      'fresh sample',
    );
    expect(
      (await audit(rule, pairs(900).slice(300), { population: true }, (row) => row.verdict)).certificate.scope,
    ).toBe('population');
  });

  test('a sample that has grown, or a class in another spelling, gets no fresh δ', async () => {
    const kept = memoryJournal();
    const numberFor = async (rule, rows) =>
      (await audit(rule, rows, { precision: 0.8, positive: 'yes', population: true, ...kept }, truthOf)).certificate
        .attempt;
    expect(await numberFor(RULE, flawless.slice(0, 300))).toBe(1);
    expect(await numberFor(RULE, flawless.slice(0, 301))).toBe(2);
    expect(await numberFor({ ...RULE, above: 'YES' }, flawless.slice(400))).toBe(3);
  });

  test('the table that taught the rule is no fresh sample with a row less', async () => {
    const kept = memoryJournal();
    const { rule } = await ask(flawless, { score: 'score', budget: 10, ...kept }, truthOf);
    await expect(audit(rule, flawless.slice(1), { population: true, ...kept }, truthOf)).rejects.toThrow(
      'fresh sample',
    );
  });

  test('a mistake that another audit shows cannot be corrected in favour of an open attempt', async () => {
    const [items, kept] = [justShort(5, 100), memoryJournal()];
    const first = createAudit(RULE, items, { accuracy: 0.8, ...kept });
    for (let turn = 0; turn < 8; turn++) await first.answer(await first.next(), 'yes');
    const { mistakes } = await audit(RULE, items, { ...kept }, truthOf);
    const resumed = createAudit(RULE, items, { accuracy: 0.8, ...kept });
    for (const { index, prediction } of mistakes) await resumed.label(index, prediction);
    await resumed.next();
    expect(resumed.result().certificate.attempt).toBe(3);
  });

  test('a certificate survives saving, and an edit is noticed', async () => {
    const { rule } = await audit(RULE, flawless, { precision: 0.9, positive: 'yes' }, truthOf);
    expect(describeRule(parseRule(formatRule(rule)))).toMatch(
      /Certified: on the 2,000 rows .* precision for "yes" is at least 90%, with 95% confidence/,
    );
    expect(describeRule({ ...rule, cutoff: 0.4 })).toMatch(/edited after its audit(?!.*Certified)/s);
  });
});

describe('ask with a target', () => {
  const scored = pairs(4000).map(({ id, similarity, verdict }) => ({
    id,
    score: Number(similarity),
    truth: verdict === 'match' ? 'yes' : 'no',
  }));

  test.each([
    [1, { precision: 0.9 }, 'recall'],
    [-100, { precision: 0.9 }, 'recall'],
    [1, { recall: 0.9 }, 'precision'],
    [1, { falsePositiveRate: 0.05 }, 'recall'],
    [1, { precision: 0.8, recall: 0.8 }, 'accuracy'],
  ])('on scores times %i, %j is met with a good %s', async (factor, target, opposite) => {
    const items = scored.map((item) => ({ ...item, score: factor * item.score }));
    const result = await ask(items, { score: 'score', positive: 'yes', budget: 400, ...target }, truthOf);
    expect([result.stopReason, isFalse(result, items), result.labelsUsed <= 400]).toEqual(['target-met', false, true]);
    expect(trueValue(opposite, result.rule, items)).toBeGreaterThan(0.85);
  });

  test('a walk recovers from mistakes on its first two draws', async () => {
    const kept = memoryJournal();
    const drawn = () => kept.journal.filter(({ reason }) => reason === 'audit').length;
    const isAuditing = () => kept.journal.some(({ type }) => type === 'attempt');
    const options = { score: 'score', positive: 'yes', precision: 0.9, confidence: 0.9, budget: 400, ...kept };
    const { certificate } = await ask(flawless, options, (item) => (isAuditing() && drawn() < 2 ? 'no' : item.truth));
    expect([certificate.verdict, certificate.attempt]).toEqual(['met', 1]);
  });

  test("a token rule's head start is picked for a target, among three classes", async () => {
    const items = tickets(1500).map((row) => ({ ...row, truth: row.topic === 'login' ? 'yes' : row.topic }));
    const result = await ask(items, { text: 'message', precision: 0.9, positive: 'yes', budget: 250 }, truthOf);
    expect([result.stopReason, isFalse(result, items)]).toEqual(['target-met', false]);
    expect(trueValue('recall', result.rule, items)).toBeGreaterThan(0.9);
  });

  test("a paper's method is audited once it has stopped", async () => {
    const rows = plantedTable({ groups: 2, groupSize: 40 }, 2000);
    expect(
      (await ask(rows, { text: 'text', method: 'bisect', accuracy: 0.9 }, (row) => row.label)).rule.certificate.verdict,
    ).toBe('met');
  });

  test('after a failed attempt it learns on, and stopping at any point changes nothing', async () => {
    const options = { score: 'score', accuracy: 0.93, budget: 160, seed: 1 };
    const [items, whole, parts] = [justShort(4), memoryJournal(), memoryJournal()];
    const unbroken = await ask(items, { ...options, ...whole }, truthOf);
    const types = whole.journal.map(({ type, reason }) => (type === 'answer' && reason !== 'audit' ? 'learn' : type));
    expect(types.lastIndexOf('learn')).toBeGreaterThan(types.indexOf('close'));
    expect([unbroken.certificate.verdict, unbroken.rule.certificate, unbroken.stopReason]).toEqual([
      'undecided',
      undefined,
      'out-of-reach',
    ]);
    expect(unbroken.labelsUsed).toBeLessThan(160);
    for (let done = false; !done; ) {
      const interview = createInterview(items, { ...options, ...parts, journal: [...parts.journal] });
      for (let turn = 0; turn < 7 && !done; turn++) {
        const question = await interview.next();
        if (question) await interview.answer(question, question.row.truth);
        else done = true;
      }
    }
    expect(parts.journal).toEqual(whole.journal);
  });

  test('ask and audit share one account', async () => {
    const kept = memoryJournal();
    const { rule } = await ask(scored, { score: 'score', accuracy: 0.9, ...kept }, truthOf);
    expect((await audit(rule, scored, { accuracy: 0.85, ...kept }, truthOf)).certificate.attempt).toBe(2);
  });
});

describe('on the command line', () => {
  const files = { 'in.csv': flawless, 'bad.csv': justShort(0), 'rule.json': { ...RULE, note: 'mine' } };

  test('audit stores the certificate and nothing else, and show prints it', () => {
    const { json, read, succeed } = workspace(files);
    const { certificate, labelsUsed } = json('audit rule.json in.csv --answers-from truth --accuracy 0.9');
    expect(certificate).toMatchObject({
      verdict: 'met',
      confidence: 0.95,
      scope: 'file',
      claims: [{ metric: 'accuracy', target: 0.9 }],
    });
    expect([JSON.parse(read('rule.json')), labelsUsed]).toEqual([{ ...files['rule.json'], certificate }, 35]);
    expect(succeed('show rule.json').stdout).toContain('as labelled by the column "truth"');
  });

  test('a missed target shows the mistakes and exits with 3', () => {
    const { status, stdout } = workspace(files).run('audit rule.json bad.csv --answers-from truth --accuracy 0.95');
    expect([status, stdout]).toEqual([3, expect.stringMatching(/Not certified.*was missed.*labelled \w+, rule says/s)]);
  });

  test('an uncertified ask saves its best rule, says so and exits with 3', () => {
    const { run, read } = workspace(files);
    const { status, stderr } = run(
      'ask bad.csv --score score --answers-from truth --accuracy 0.95 --budget 120 --out best.json',
    );
    expect([status, stderr]).toEqual([3, expect.stringContaining('No rule was certified')]);
    expect(Object.keys(JSON.parse(read('best.json')))).not.toContain('certificate');
  });

  test('a budget that cannot reach the target is refused before any question, with the cost that plan gives', () => {
    const { run, records, json } = workspace(files);
    const target = '--false-positive-rate 0.001 --positive yes';
    const { fewestLabels } = json(`plan ${target} --rows 2000`).audit;
    for (const command of ['ask in.csv --score score', 'audit rule.json in.csv']) {
      const { status, stderr } = run(`${command} --answers-from truth --budget 100 ${target}`);
      expect([status, stderr.replaceAll(',', '')]).toEqual([
        2,
        expect.stringContaining(`at least ${fewestLabels} labels`),
      ]);
    }
    expect(records()).toEqual([]);
  });

  test('re-sorting identical rows with different answers leaves an attempt as it was', () => {
    const tied = justShort(0).map(({ score, truth }) => ({ score: score.toFixed(1), truth }));
    const { json, write } = workspace({ ...files, 'in.csv': tied });
    const command = 'audit rule.json in.csv --answers-from truth --accuracy 0.6';
    const { certificate } = json(command);
    write(
      'in.csv',
      tied.toSorted((a, b) => a.truth.localeCompare(b.truth)),
    );
    expect(json(command)).toMatchObject({ certificate, warnings: [] });
  });

  test('labels that were edited in the answer column are followed', () => {
    const { json, run, write } = workspace(files);
    const command = 'audit rule.json in.csv --answers-from truth --accuracy 0.9';
    json(command);
    write(
      'in.csv',
      flawless.map((item) => ({ ...item, truth: 'no' })),
    );
    expect(run(command)).toMatchObject({ status: 3, stderr: expect.stringContaining('withdrawn') });
  });
});
