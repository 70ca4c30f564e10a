// Each case tries to get a false certificate, and says whether it did. The numbers are those of docs/how-it-works/guarantees.md.

import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { CandidateSequence } from '../../src/certify/audit/candidate-sequence.ts';
import type { ReadyClaim } from '../../src/certify/claims/claim.ts';
import { measureOf } from '../../src/certify/claims/claim.ts';
import { BOLD_BETS } from '../../src/certify/planning/bets.ts';
import type { PoolPredictions } from '../../src/data/dataset/pool-predictions.ts';
import type { AttemptRecord } from '../../src/data/journal/record.ts';
import { ask, audit, createAudit, predict, type Rule } from '../../src/index.ts';
import { METRICS } from '../../src/rule/certificate.ts';
import { type CutoffRule, tokenRule } from '../../src/rule/rule.ts';
import {
  answeredRowsFirst,
  type Fault,
  freshAccounts,
  hastyMisses,
  inflatedDelta,
  lenientWealth,
  skipsAgree,
  weightedCloseCalls,
} from './faults.ts';
import {
  type Item,
  isFalse,
  isMistake,
  justShort,
  memoryJournal,
  misleading,
  RULE,
  stoppedAtWorst,
  TARGET,
  TARGETS,
  trueValue,
  truthOf,
} from './tables.ts';

export interface Trial {
  readonly seed: number;
  readonly confidence: number;
}

export interface Case {
  readonly name: string;
  /** What its control breaks in the audit's code. Without one, `run` gets round the guard itself when `isBroken`. */
  readonly fault?: Fault;
  run(trial: Trial, isBroken: boolean): Promise<boolean>;
}

const { accuracy } = TARGETS;

const METRIC_CASES: readonly Case[] = METRICS.flatMap((metric): Case[] => [
  {
    name: `audit, ${metric}`,
    fault: lenientWealth,
    async run(trial) {
      const items = justShort(trial.seed);
      return isFalse(await audit(RULE, items, { ...TARGETS[metric], ...trial, budget: 200 }, truthOf), items);
    },
  },
  {
    name: `audit --population, ${metric}`,
    // Half of the rows are neutral for F1, so this small sample says less of it.
    fault: inflatedDelta(metric === 'f1' ? 2.5 : 2),
    async run(trial) {
      const [whole, random] = [justShort(0), randomStream(trial.seed, 'sample')];
      const sample = Array.from({ length: 150 }, () => whole[Math.floor(random() * whole.length)]);
      return isFalse(await audit(RULE, sample, { ...TARGETS[metric], ...trial, population: true }, truthOf), whole);
    },
  },
]);

/** The rows on which a rule does not abstain. In `justShort`, every band leaves them short of the target. */
const covered = <One extends Item>(rule: Rule, items: readonly One[]): One[] =>
  items.filter((item) => predict(rule, item, { abstain: true }) !== undefined);

export const AUDIT_CASES: readonly Case[] = [
  ...METRIC_CASES,
  {
    name: 'audit --abstain',
    fault: lenientWealth,
    async run(trial) {
      const banded: Rule = { ...RULE, format: 2, abstainBelow: 0.2 };
      // The close calls are all right, so the rule would meet its target if they counted.
      const items = justShort(trial.seed).map((item) =>
        Math.abs(item.score - RULE.cutoff) < 0.2 ? { ...item, truth: predict(RULE, item) as string } : item,
      );
      const options = { ...accuracy, ...trial, abstain: true, budget: 200 };
      return isFalse(await audit(banded, items, options, truthOf), covered(banded, items));
    },
  },
];

export const ASK_CASES: readonly Case[] = [
  ...METRICS.map(
    (metric): Case => ({
      name: `ask, ${metric}`,
      fault: lenientWealth,
      async run(trial) {
        const items = misleading(trial.seed);
        const options = { score: 'score', label: 'given', ...TARGETS[metric], ...trial, budget: 60 };
        return isFalse(await ask(items, options, truthOf), items);
      },
    }),
  ),
  {
    name: 'ask --abstain',
    fault: lenientWealth,
    async run(trial) {
      const items = misleading(trial.seed, (score) => Math.round(4 * score + 0.5) / 4 - 0.125);
      const options = { score: 'score', label: 'given', ...accuracy, ...trial, abstain: true, budget: 60 };
      const result = await ask(items, options, truthOf);
      return isFalse(result, covered(result.rule, items));
    },
  },
];

/** Says "no" of every row but the ones listed. */
const remembering = (ids: readonly string[]): Rule =>
  tokenRule({ text: [], categories: ['id'] }, 'sum', [
    { name: 'no', start: 1, tokens: [] },
    { name: 'yes', start: 0, tokens: ids.map((value) => ({ column: 'id', value, points: 2 })) },
  ]);

export const PROVOCATIONS: readonly Case[] = [
  {
    name: '1: a rule that memorises the rows of an earlier draw',
    fault: answeredRowsFirst,
    async run(trial) {
      const [items, kept] = [justShort(trial.seed), memoryJournal()];
      const { mistakes } = await audit(remembering([]), items, { ...trial, budget: 60, ...kept }, truthOf);
      const memoriser = remembering(mistakes.map(({ cells }) => cells[0]));
      return isFalse(await audit(memoriser, items, { ...accuracy, ...trial, ...kept }, truthOf), items);
    },
  },
  {
    name: '1: a learner that memorises, through ask',
    fault: answeredRowsFirst,
    async run(trial) {
      const items = justShort(trial.seed, 80);
      return isFalse(await ask(items, { categories: 'id', ...accuracy, ...trial, budget: 30 }, truthOf), items);
    },
  },
  {
    name: '2: two scores, each with many true labels',
    async run(trial, sharesAnswers) {
      const items = justShort(trial.seed).map((item) => ({ ...item, score: Math.round(item.score) }));
      const answer = (item: Item): string => truthOf(items.find(({ score }) => score === item.score) ?? item);
      const options = { ...accuracy, ...trial, budget: 100 };
      return isFalse(await audit(RULE, items, options, sharesAnswers ? answer : truthOf), items);
    },
  },
  {
    name: '2: another source has agreed with the rule',
    async run(trial, confusesSources) {
      const [items, kept] = [justShort(trial.seed, 100), memoryJournal()];
      const source = confusesSources ? kept.source : 'flatterer';
      await audit(RULE, items, { ...trial, budget: 100, ...kept, source }, (item) => predict(RULE, item));
      return isFalse(await audit(RULE, items, { ...accuracy, ...trial, ...kept }, truthOf), items);
    },
  },
  {
    name: '3: the missed positives hide among many negatives',
    async run(trial, drawsPositivesOnly) {
      const items = Array.from(
        { length: 300 },
        (_, row): Item => ({ id: `r${row}`, score: row < 15 ? 1 : 0, truth: row < 20 ? 'yes' : 'no' }),
      );
      const drawn = drawsPositivesOnly ? items.slice(0, 15) : items;
      return isFalse(await audit(RULE, drawn, { ...TARGETS.recall, ...trial, budget: 200 }, truthOf), items);
    },
  },
  {
    name: '4: skips that hide the mistakes',
    fault: skipsAgree,
    async run(trial) {
      const items = justShort(trial.seed);
      const options = { ...TARGETS[METRICS[trial.seed % METRICS.length]], ...trial, budget: 150 };
      return isFalse(await audit(RULE, items, options, (item) => (isMistake(item) ? undefined : item.truth)), items);
    },
  },
  {
    name: '5: each mistake that is shown gets "corrected"',
    async run(trial, showsAtOnce) {
      const items = justShort(trial.seed);
      const interview = createAudit(RULE, items, { ...accuracy, ...trial, budget: 40 });
      const flatter = async (): Promise<void> => {
        for (const { index = 0, prediction } of interview.result().mistakes) await interview.label(index, prediction);
      };
      for (let question = await interview.next(); question; question = await interview.next()) {
        await interview.answer(question, showsAtOnce ? predict(RULE, question.row) : question.row.truth);
        await flatter();
      }
      await flatter();
      return isFalse(interview.result(), items);
    },
  },
  {
    name: '6: the mistakes that were found are deleted from the file',
    fault: answeredRowsFirst,
    async run(trial) {
      const [items, kept] = [
        justShort(trial.seed).map((item, row) =>
          row < 25 ? { ...item, truth: predict(RULE, item) === 'yes' ? 'no' : 'yes' } : item,
        ),
        memoryJournal(),
      ];
      const { mistakes } = await audit(RULE, items, { ...trial, budget: 40, ...kept }, truthOf);
      const pruned = items.filter((_, row) => !mistakes.some(({ index }) => index === row));
      return isFalse(await audit(RULE, pruned, { ...accuracy, ...trial, budget: 100, ...kept }, truthOf), pruned);
    },
  },
  {
    name: '7: attempts are abandoned at their first mistake, until one passes',
    async run(trial, forgetsAttempts) {
      const [items, kept] = [justShort(trial.seed), memoryJournal()];
      for (let attempt = 0; attempt < 20; attempt++) {
        const controller = new AbortController();
        const sameInEffect = { ...RULE, cutoff: RULE.cutoff + attempt * 1e-6 };
        const result = await audit(
          sameInEffect,
          items,
          { ...accuracy, ...trial, signal: controller.signal, ...(!forgetsAttempts && kept) },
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
    fault: answeredRowsFirst,
    async run(trial) {
      const [items, kept] = [justShort(trial.seed), memoryJournal()];
      const first = createAudit(RULE, items, { ...accuracy, ...trial, ...kept });
      for (const question of await first.nextBatch(50))
        if (!isMistake(question.row)) await first.answer(question, question.row.truth);
      return isFalse(await audit(RULE, items, { ...accuracy, ...trial, budget: 100, ...kept }, truthOf), items);
    },
  },
  {
    name: '9: a long walk through cut-offs that all fall short',
    async run({ seed, confidence }, takesAnyThatPasses) {
      const items = justShort(seed, 1000);
      const settings = Array.from({ length: 12 }, (_, step) => 1 - 0.5 / 1.25 ** (11 - step));
      const targets = [{ metric: 'precision', class: 'yes', target: TARGET }] as const;
      const rows = shuffle(Int32Array.from(items.keys()), randomStream(seed, 'order'));
      const predictions = (rule: Rule): PoolPredictions =>
        ({ classOf: (row) => (items[row].score >= (rule as CutoffRule).cutoff ? 'yes' : 'no') }) as PoolPredictions;
      return (takesAnyThatPasses ? settings.map((one) => [one]) : [settings]).some((settings) => {
        const record = { targets, delta: 1 - confidence, bets: BOLD_BETS, scope: 'file' };
        const candidates = settings.map((cutoff) => () => {
          const rule = { ...RULE, cutoff };
          return { rule, predictions: predictions(rule), measures: [measureOf(targets[0], predictions(rule), false)] };
        });
        const walk = new CandidateSequence(record as unknown as AttemptRecord, { rows, weightOf: () => 1 }, {
          candidates,
        } as unknown as ReadyClaim);
        walk.advance(new Map(items.map((item, row) => [row, item.truth])));
        return walk.verdict === 'met' && trueValue('precision', walk.chosen.rule as Rule, items) < TARGET;
      });
    },
  },
  {
    name: '10: a lower bound over the truth',
    fault: lenientWealth,
    async run(trial) {
      const items = justShort(trial.seed);
      const truth = trueValue('accuracy', RULE, items);
      const isOver = async (budget: number, answer: typeof truthOf): Promise<boolean> =>
        (await audit(RULE, items, { ...trial, budget }, answer)).certificate.claims[0].lower > truth;
      return stoppedAtWorst(isOver, 60, (item) => Number(!isMistake(item)) - truth, [1]);
    },
  },
  {
    name: '10: "missed", or an upper bound under the truth, for a rule right on its target',
    fault: lenientWealth,
    async run(trial) {
      const items = justShort(trial.seed);
      const poor = { ...RULE, above: 'no', below: 'yes' };
      const truth = trueValue('accuracy', poor, items);
      const options = { accuracy: truth, ...trial, budget: 100 };
      const { verdict, claims } = (await audit(poor, items, options, truthOf)).certificate;
      return verdict === 'missed' || claims[0].upper < truth;
    },
  },
  {
    name: '10: "missed", for a rule right on four targets at once',
    fault: hastyMisses,
    async run(trial) {
      const ranked = justShort(0, 500).sort((a, b) => a.score - b.score);
      const items = ranked.map((item, rank) => ({
        ...item,
        truth: item.score >= 0.5 !== (rank % 5 === 0) ? 'yes' : 'no',
      }));
      const targets = { ...accuracy, ...TARGETS.precision, ...TARGETS.recall, ...TARGETS['false-positive-rate'] };
      return (await audit(RULE, items, { ...targets, ...trial, budget: 60 }, truthOf)).certificate.verdict === 'missed';
    },
  },
  {
    name: '11: the mistakes crowd among the close calls, which count less',
    fault: lenientWealth,
    async run(trial) {
      const items = misleading(trial.seed);
      for (const isWrong of [true, false]) {
        const close = items.filter((item) => item.given === '' && isMistake(item) === isWrong).slice(0, 36);
        for (const item of close) Object.assign(item, { score: 0.375 + item.score / 4 });
      }
      const kept = memoryJournal();
      const options = { score: 'score', label: 'given', ...accuracy, ...trial, budget: 60, ...kept };
      // The planner would see no gain in weights here, since its beliefs miss these mistakes.
      const restore = weightedCloseCalls();
      const result = await ask(items, options, truthOf).finally(restore);
      return kept.journal.some((record) => record.type === 'attempt' && record.weights) && isFalse(result, items);
    },
  },
];

export const RETRY_CASE: Case = {
  name: 'again: five audits, with one row deleted after each',
  fault: freshAccounts,
  async run(trial) {
    const [items, kept] = [justShort(trial.seed), memoryJournal()];
    for (let attempt = 0; attempt < 5; attempt++) {
      if (isFalse(await audit(RULE, items, { ...accuracy, ...trial, budget: 60, ...kept }, truthOf), items))
        return true;
      items.splice(
        items.findIndex((item) => !isMistake(item)),
        1,
      );
    }
    return false;
  },
};

/** With a `limit`, it stops as soon as the remaining runs could not change which side of that the count is on. */
export async function falseCount(
  { run, fault }: Case,
  runs: number,
  confidence: number,
  isBroken: boolean = false,
  limit?: number,
): Promise<number> {
  const mend = isBroken ? fault?.() : undefined;
  try {
    let count = 0;
    for (let seed = 0; seed < runs; seed++) {
      if (limit !== undefined && (count > limit || count + runs - seed <= limit)) break;
      if (await run({ seed, confidence }, isBroken)) count++;
    }
    return count;
  } finally {
    mend?.();
  }
}

/** δ, and two standard errors of a count of runs. */
export function mostAllowed(runs: number, confidence: number): number {
  return Math.floor(runs * (1 - confidence) + 2 * Math.sqrt(runs * confidence * (1 - confidence)));
}
