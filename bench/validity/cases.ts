// Each case tries to get a false certificate, and says whether it did. The numbers are those of docs/guarantees.md.

import { BOLD_BETS } from '../../src/audit/betting.ts';
import { CandidateSequence } from '../../src/audit/candidate-sequence.ts';
import { ask, audit, createAudit, predict, type Rule } from '../../src/index.ts';
import type { AttemptRecord } from '../../src/journal/record.ts';
import { randomStream, shuffle } from '../../src/math/random.ts';
import { METRICS } from '../../src/rule/certificate.ts';
import { type CutoffRule, tokenRule } from '../../src/rule/rule.ts';
import {
  type Item,
  isFalse,
  isMistake,
  justShort,
  memoryJournal,
  RULE,
  TARGET,
  TARGETS,
  trueValue,
  truthOf,
} from './tables.ts';

export interface Case {
  readonly name: string;
  /** Whether it runs a learner, which is slow. */
  readonly learns?: boolean;
  run(seed: number): Promise<boolean>;
}

const { accuracy } = TARGETS;

export const METRIC_CASES: readonly Case[] = METRICS.flatMap((metric): Case[] => [
  {
    name: `audit, ${metric}`,
    async run(seed) {
      const items = justShort(seed);
      return isFalse(await audit(RULE, items, { ...TARGETS[metric], seed, budget: 200 }, truthOf), items);
    },
  },
  {
    name: `audit --population, ${metric}`,
    async run(seed) {
      const [whole, random] = [justShort(0), randomStream(seed, 'sample')];
      const sample = Array.from({ length: 150 }, () => whole[Math.floor(random() * whole.length)]);
      return isFalse(await audit(RULE, sample, { ...TARGETS[metric], seed, population: true }, truthOf), whole);
    },
  },
  {
    name: `ask, ${metric}`,
    learns: true,
    async run(seed) {
      const items = justShort(seed);
      return isFalse(await ask(items, { score: 'score', ...TARGETS[metric], seed, budget: 70 }, truthOf), items);
    },
  },
]);

/** Says "no" of every row but the ones listed. */
const remembering = (ids: readonly string[]): Rule =>
  tokenRule({ text: [], categories: ['id'] }, 'sum', [
    { name: 'no', start: 1, tokens: [] },
    { name: 'yes', start: 0, tokens: ids.map((value) => ({ column: 'id', value, points: 2 })) },
  ]);

export const PROVOCATIONS: readonly Case[] = [
  {
    name: '1: a rule that memorises the rows of an earlier draw',
    async run(seed) {
      const [items, kept] = [justShort(seed), memoryJournal()];
      const { mistakes } = await audit(remembering([]), items, { seed, budget: 60, ...kept }, truthOf);
      const memoriser = remembering(mistakes.map(({ cells }) => cells[0]));
      return isFalse(await audit(memoriser, items, { ...accuracy, seed, ...kept }, truthOf), items);
    },
  },
  {
    name: '1: a learner that memorises, through ask',
    learns: true,
    async run(seed) {
      const items = justShort(seed, 200);
      return isFalse(await ask(items, { categories: 'id', ...accuracy, seed, budget: 60 }, truthOf), items);
    },
  },
  {
    name: '2: two scores, each with many true labels',
    async run(seed) {
      const items = justShort(seed).map((item) => ({ ...item, score: Math.round(item.score) }));
      return isFalse(await audit(RULE, items, { ...accuracy, seed, budget: 100 }, truthOf), items);
    },
  },
  {
    name: '2: another source has agreed with the rule',
    async run(seed) {
      const [items, kept] = [justShort(seed, 100), memoryJournal()];
      await audit(RULE, items, { seed, budget: 100, source: 'flatterer', ...kept }, (item) => predict(RULE, item));
      return isFalse(await audit(RULE, items, { ...accuracy, seed, ...kept }, truthOf), items);
    },
  },
  {
    name: '3: the missed positives hide among many negatives',
    async run(seed) {
      const items = Array.from(
        { length: 300 },
        (_, row): Item => ({ id: `r${row}`, score: row < 15 ? 1 : 0, truth: row < 20 ? 'yes' : 'no' }),
      );
      return isFalse(await audit(RULE, items, { ...TARGETS.recall, seed, budget: 200 }, truthOf), items);
    },
  },
  {
    name: '4: skips that hide the mistakes',
    async run(seed) {
      const items = justShort(seed);
      const options = { ...TARGETS[METRICS[seed % METRICS.length]], seed, budget: 150 };
      return isFalse(await audit(RULE, items, options, (item) => (isMistake(item) ? undefined : item.truth)), items);
    },
  },
  {
    name: '5: each mistake that is shown gets "corrected"',
    async run(seed) {
      const items = justShort(seed);
      const interview = createAudit(RULE, items, { ...accuracy, seed, budget: 40 });
      const flatter = async (): Promise<void> => {
        for (const { index = 0, prediction } of interview.result().mistakes) await interview.label(index, prediction);
      };
      for (let question = await interview.next(); question; question = await interview.next()) {
        await interview.answer(question, question.row.truth);
        await flatter();
      }
      await flatter();
      return isFalse(interview.result(), items);
    },
  },
  {
    name: '6: the mistakes that were found are deleted from the file',
    async run(seed) {
      const [items, kept] = [
        justShort(seed).map((item, row) =>
          row < 25 ? { ...item, truth: predict(RULE, item) === 'yes' ? 'no' : 'yes' } : item,
        ),
        memoryJournal(),
      ];
      const { mistakes } = await audit(RULE, items, { ...accuracy, seed, budget: 40, ...kept }, truthOf);
      const pruned = items.filter((_, row) => !mistakes.some(({ index }) => index === row));
      return isFalse(await audit(RULE, pruned, { ...accuracy, seed, budget: 100, ...kept }, truthOf), pruned);
    },
  },
  {
    name: '7: attempts are abandoned at their first mistake, until one passes',
    async run(seed) {
      const [items, kept] = [justShort(seed), memoryJournal()];
      for (let attempt = 0; attempt < 20; attempt++) {
        const controller = new AbortController();
        const sameInEffect = { ...RULE, cutoff: RULE.cutoff + attempt * 1e-6 };
        const result = await audit(
          sameInEffect,
          items,
          { ...accuracy, seed, signal: controller.signal, ...kept },
          (item) => {
            if (isMistake(item)) controller.abort();
            return item.truth;
          },
        );
        if (isFalse(result, items)) return true;
      }
      return false;
    },
  },
  {
    name: '8: the answers on mistakes are slow, and the run is restarted without them',
    async run(seed) {
      const [items, kept] = [justShort(seed), memoryJournal()];
      const first = createAudit(RULE, items, { ...accuracy, seed, ...kept });
      for (const question of await first.nextBatch(50))
        if (!isMistake(question.row)) await first.answer(question, question.row.truth);
      return isFalse(await audit(RULE, items, { ...accuracy, seed, budget: 100, ...kept }, truthOf), items);
    },
  },
  {
    name: '9: a long walk through cut-offs that all fall short',
    async run(seed) {
      const items = justShort(seed, 4000);
      const settings = Array.from({ length: 12 }, (_, step) => 1 - 0.5 / 1.5 ** (11 - step));
      const aims = [{ metric: 'precision', class: 'yes', target: TARGET }] as const;
      const record = {
        rule: RULE,
        settings,
        aims,
        delta: 0.045,
        bets: BOLD_BETS,
        scope: 'file',
      } as unknown as AttemptRecord;
      const order = shuffle(Int32Array.from(items.keys()), randomStream(seed, 'order'));
      const attempt = new CandidateSequence(record, order, (rule) => ({
        classOf: (row) => (items[row].score >= (rule as CutoffRule).cutoff ? 'yes' : 'no'),
        covers: () => true,
      }));
      attempt.advance(new Map(items.map((item, row) => [row, item.truth])));
      return attempt.verdict === 'met' && trueValue('precision', attempt.chosen.rule, items) < TARGET;
    },
  },
  {
    name: '10: a lower bound over the truth, when nearly all answers agree',
    async run(seed) {
      const items = justShort(seed).map((item, row) => ({
        ...item,
        truth: item.score >= 0.5 !== row < 24 ? 'yes' : 'no',
      }));
      return (await audit(RULE, items, { seed, budget: 30 }, truthOf)).certificate.claims[0].lower > 0.96;
    },
  },
  {
    name: '10: "missed", or an upper bound under the truth, for a rule right on its target',
    async run(seed) {
      const items = justShort(seed);
      const truth = trueValue('accuracy', RULE, items);
      const { verdict, claims } = (await audit(RULE, items, { accuracy: truth, seed, budget: 150 }, truthOf))
        .certificate;
      return verdict === 'missed' || claims[0].upper < truth;
    },
  },
];

export const DELTA = 0.05;

export async function falseCount({ run }: Case, runs: number): Promise<number> {
  let count = 0;
  for (let seed = 0; seed < runs; seed++) if (await run(seed)) count++;
  return count;
}

/** δ, and three standard errors of a count of runs. */
export function mostAllowed(runs: number): number {
  return Math.floor(runs * DELTA + 3 * Math.sqrt(runs * DELTA * (1 - DELTA)));
}
