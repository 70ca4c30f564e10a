// How often an estimate's range holds the accuracy on new rows, and how far `probability` is from the share that is right.

import { sum } from '../../src/base/math/dense.ts';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { textTable } from '../../src/base/text-table.ts';
import { ask, label } from '../../src/index.ts';
import type { Estimate } from '../../src/learn/estimate.ts';
import type { Answer } from '../../src/learn/learner.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import { inputColumns, type Rule } from '../../src/rule/rule.ts';
import { median } from '../command.ts';
import { answersTo, FAMILIES, type Row, type SplitTask, splitTask } from '../labels/estimate-tasks.ts';

type Side = 'tuned' | 'leftOut';

interface Outcome {
  readonly estimate: Estimate | undefined;
  readonly truth: number;
}

/** Outcomes under the names of the table's lines. */
class Tally {
  private readonly lines = new Map<string, Outcome[]>();

  add(names: readonly string[], outcome: Outcome): void {
    for (const name of names) this.lines.set(name, [...(this.lines.get(name) ?? []), outcome]);
  }

  print(heading: string): void {
    const lines = Array.from(this.lines, ([name, all]) => {
      const made = all.flatMap(({ estimate, truth }) => (estimate ? { ...estimate, truth } : []));
      const misses = made.map(({ lower, upper, truth }) => Math.max(lower - truth, truth - upper));
      const counts = [all, made, misses.filter((miss) => miss <= 0), misses.filter((miss) => miss > 0.05)];
      const sizes = [
        median(made.map(({ lower, upper }) => upper - lower)),
        mean(made.map((one) => one.accuracy - one.truth)),
      ];
      return [name, ...counts.map(({ length }) => String(length)), ...sizes.map(points)];
    });
    const head = [heading, 'runs', 'estimates', 'hold', 'miss by over 5', 'median width', 'bias'];
    console.log(`${textTable([head, ...lines.sort(([a], [b]) => (a < b ? -1 : 1))], [1, 2, 3, 4, 5, 6])}\n`);
  }
}

const mean = (values: readonly number[]): number => sum(values) / values.length;
const points = (share: number): string => (Number.isFinite(share) ? (100 * share).toFixed(1) : '');
const seedsUpTo = (runs: number): number[] => [...Array(runs).keys()];

function accuracyOf(rule: Rule, rows: readonly Row[]): number {
  const predictor = createPredictor(rule);
  return mean(rows.map(({ cells, label }) => Number(predictor.predict(cells) === label)));
}

function* tasksOf(dataDir: string, side: Side): Generator<[family: string, name: string, task: SplitTask]> {
  for (const [family, sides] of Object.entries(FAMILIES))
    for (const name of sides[side]) yield [family, name, splitTask(dataDir, name)];
}

/** Even seeds learn a rule, and odd ones a model. */
function outcomeOf(task: SplitTask, answers: readonly Answer[], seed: number): Outcome {
  const learned = task.learner({ seed, form: seed % 2 === 0 ? 'rule' : 'model' }).rule({ answers, classes: [] });
  return { estimate: learned.estimate?.().estimate, truth: accuracyOf(learned.rule, task.fresh) };
}

const EARLY_RUNS = 2;
/** It keeps a ratio of errors finite on a task that is solved. */
const CUSHION = 0.005;

export function afterAsking(dataDir: string, side: Side, runs: number): void {
  const [early, late, costs] = [new Tally(), new Tally(), new Map<string, number[]>()];
  for (const [family, name, task] of tasksOf(dataDir, side))
    for (const seed of seedsUpTo(runs)) {
      const answers = answersTo(task.learner({ seed }), task, 100);
      const outcome = outcomeOf(task, answers, seed);
      if (seed < EARLY_RUNS) early.add([family, 'all'], outcomeOf(task, answers.slice(0, 40), seed));
      late.add([family, `${family}: ${name}`, 'all'], outcome);
      // A learner that is to be audited draws no random rows.
      const undrawn = answersTo(task.learner({ seed, beliefsFor: 'rule' }), task, 100);
      const cost = Math.log((1 - outcome.truth + CUSHION) / (1 - outcomeOf(task, undrawn, seed).truth + CUSHION));
      for (const line of [family, 'all']) costs.set(line, [...(costs.get(line) ?? []), cost]);
    }
  early.print('After 40 chosen labels');
  late.print('After 100 chosen labels');
  for (const [line, logs] of costs) {
    const spread = Math.sqrt(mean(logs.map((log) => (log - mean(logs)) ** 2)) / logs.length);
    console.log(
      `Random rows multiply the errors by ${Math.exp(mean(logs)).toFixed(3)} ± ${spread.toFixed(3)}: ${line}`,
    );
  }
}

const COLLATOR = new Intl.Collator('en', { numeric: true });

/** Each picks from the table's rows, which come in a random order. */
const WAYS: Record<string, (rows: number[], task: SplitTask, seed: number) => number[]> = {
  'random, 30': (rows) => rows.slice(0, 30),
  'random, 100': (rows) => rows.slice(0, 100),
  'random, 400': (rows) => rows.slice(0, 400),
  'sorted by class': (rows, { own }) => {
    const sorted = rows.toSorted((a, b) => Number(own[a].label > own[b].label) - Number(own[a].label < own[b].label));
    // With one class there is never an estimate, so the labels run on into the next.
    return sorted.slice(0, Math.max(300, 30 + sorted.findIndex((row) => own[row].label !== own[sorted[0]].label)));
  },
  'sorted by input': (rows, { own }) =>
    rows.toSorted((a, b) => COLLATOR.compare(own[a].cells[0], own[b].cells[0])).slice(0, 100),
  'by a keyword': (rows, { own }) => {
    const words = own.map(({ cells }) => cells.join(' ').split(' '));
    const wordsOf = (row: number): string[] => words[row];
    const holding = (word: string): number[] => rows.filter((row) => wordsOf(row).includes(word));
    const found = rows.slice(0, 5).flatMap(wordsOf).slice(0, 50).map(holding);
    return (found.find(({ length }) => length >= 40 && length < rows.length / 2) ?? []).slice(0, 100);
  },
  'only corrections': (rows, task, seed) => {
    const answers = rows.slice(0, 50).map((row) => ({ row, label: task.own[row].label, reason: 'given' }));
    const predictor = createPredictor(task.learner({ seed }).rule({ answers, classes: [] }).rule);
    return rows.filter((row) => predictor.predict(task.own[row].cells) !== task.own[row].label).slice(0, 100);
  },
};

export function withGivenLabels(dataDir: string, side: Side, runs: number): void {
  const tally = new Tally();
  for (const [, , task] of tasksOf(dataDir, side))
    for (const seed of seedsUpTo(runs))
      for (const [way, pick] of Object.entries(WAYS)) {
        const rows = pick(shuffle([...task.own.keys()], randomStream('given', seed)), task, seed);
        const answers = rows.map((row) => ({ row, label: task.own[row].label, reason: 'given' }));
        if (answers.length > 0) tally.add([way], outcomeOf(task, answers, seed));
      }
  tally.print('Given labels');
}

const recordsOf = ({ own, input }: SplitTask): Record<string, string>[] =>
  own.map(({ cells, label }) => ({
    ...Object.fromEntries(inputColumns(input).map((name, at) => [name, cells[at]])),
    label,
  }));

const CERTIFIED = {
  'tokens/sms_spam': 0.95,
  'tokens/clinc_banking': 0.9,
  'tokens/news_sports': 0.9,
  'tokens/snips_intents': 0.85,
  'tokens/facebook_links': 0.8,
  'tables/dblp_acm_pairs': 0.95,
  'scores/gpt4_mmlu_confidence': 0.75,
};

export async function besideCertificates(dataDir: string, runs: number): Promise<void> {
  const tally = new Tally();
  for (const [name, accuracy] of Object.entries(CERTIFIED)) {
    const task = splitTask(dataDir, name);
    for (const seed of seedsUpTo(runs)) {
      const options = { ...task.input, accuracy, seed, budget: 600 };
      const { rule, estimate, certificate } = await ask(recordsOf(task), options, (row) => row.label);
      if (certificate?.verdict === 'met') tally.add([name, 'all'], { estimate, truth: accuracyOf(rule, task.fresh) });
    }
  }
  tally.print('Beside a certificate');
}

const BINS = 5;

/** Over equal bins by probability: the mean distance of the probability from the share that is right, and its mean excess. */
function gapOf(rows: readonly { probability: number; isRight: boolean }[]): [gap: number, excess: number] {
  const sorted = rows.toSorted((a, b) => a.probability - b.probability);
  const excesses = seedsUpTo(BINS).map((bin) =>
    mean(
      sorted
        .slice((bin * rows.length) / BINS, ((bin + 1) * rows.length) / BINS)
        .map((one) => one.probability - Number(one.isRight)),
    ),
  );
  return [mean(excesses.map(Math.abs)), mean(excesses)];
}

function printGaps(name: string, gaps: readonly [number, number][]): void {
  const [gap, excess] = [0, 1].map((at) => points(mean(gaps.map((one) => one[at]))));
  console.log(`${name}: off by ${gap}, excess ${excess}; each run ${gaps.map(([one]) => points(one)).join(' ')}`);
}

export function probabilities(dataDir: string, names: readonly string[], runs: number): void {
  for (const name of names) {
    const [task, tally] = [splitTask(dataDir, name), new Tally()];
    const gaps = seedsUpTo(runs).map((seed) => {
      const learner = task.learner({ seed, form: 'model' });
      const { rule, estimate } = learner.rule({ answers: answersTo(learner, task, 150), classes: [] });
      const predictor = createPredictor(rule);
      tally.add([name], { estimate: estimate?.().estimate, truth: accuracyOf(rule, task.fresh) });
      return gapOf(
        task.fresh.map(({ cells, label }) => ({
          isRight: predictor.predict(cells) === label,
          probability: predictor.probability?.() as number,
        })),
      );
    });
    printGaps(`A model's probability on ${name}`, gaps);
    tally.print('After 150 chosen labels');
  }
}

export async function labelledProbabilities(dataDir: string, names: readonly string[], runs: number): Promise<void> {
  for (const name of names) {
    const [task, gaps] = [splitTask(dataDir, name), [] as [number, number][]];
    for (const seed of seedsUpTo(runs)) {
      const table = await label(
        recordsOf(task),
        { ...task.input, accuracy: 0.95, seed, budget: 150 },
        (row) => row.label,
      );
      const rows = task.own.map(({ label }, row) => ({
        probability: table.probabilities[row] as number,
        isRight: table.predictions[row] === label,
      }));
      gaps.push(gapOf(rows.filter((_, row) => table.labelledBy[row] === 'fewlabel')));
    }
    printGaps(`A labelled table's probability on ${name}`, gaps);
  }
}

export async function run(dataDir: string, runs: number | undefined): Promise<void> {
  const calibrated = [...FAMILIES['two classes'].leftOut, ...FAMILIES['many classes'].leftOut, 'tokens/banking77'];
  afterAsking(dataDir, 'leftOut', runs ?? 10);
  withGivenLabels(dataDir, 'leftOut', runs ?? 2);
  await besideCertificates(dataDir, runs ?? 4);
  probabilities(dataDir, calibrated, runs ?? 6);
  await labelledProbabilities(dataDir, calibrated, runs ?? 3);
}
