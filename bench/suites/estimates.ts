// How often an estimate's range holds the accuracy on new rows, and how far `probability` is from the share that is right.

import { createPredictor } from '../../src/rule/predictor.ts';
import { SCORES, TABLES, TEXTS } from '../data/catalogue.ts';
import { MOST_ROWS } from '../support/comparison.ts';
import { mean, median, outOf } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { answersTo, type Mode, type Trial, trialOf } from '../support/trials.ts';

const WAYS: readonly [name: string, Mode, count: number][] = [
  ['100 chosen', 'asking', 100],
  ['100 random', 'given', 100],
  ['30 random', 'given', 30],
];
const BINS = 5;

const points = (share: number): string => (100 * share).toFixed(0);

/** Even seeds learn a rule, and odd ones a model. A run with no estimate gives nothing. */
function outcomeOf(trial: Trial, mode: Mode, count: number, seed: number): { miss: number; width: number }[] {
  const learner = trial.learner({ seed, form: seed % 2 === 0 ? 'rule' : 'model' });
  const learned = learner.rule({ answers: answersTo(trial, mode, seed, count), classes: [] });
  const [estimate, truth] = [learned.estimate?.().estimate, 1 - trial.error(learned.rule)];
  if (estimate === undefined) return [];
  return [{ miss: Math.max(estimate.lower - truth, truth - estimate.upper), width: estimate.upper - estimate.lower }];
}

/** The mean distance of a model's probability from the share that is right, over equal bins by probability. */
function calibrationError(trial: Trial, texts: readonly string[]): number {
  const learner = trial.learner({ seed: 0, form: 'model' });
  const predictor = createPredictor(learner.rule({ answers: answersTo(trial, 'asking', 0, 150), classes: [] }).rule);
  const rows = texts
    .map((text, row) => ({
      isRight: predictor.predict([text]) === trial.labels[row],
      chance: Number(predictor.probability?.()),
    }))
    .slice(trial.size)
    .sort((a, b) => a.chance - b.chance);
  const bins = Array.from({ length: BINS }, (_, at) =>
    rows.slice((at * rows.length) / BINS, ((at + 1) * rows.length) / BINS),
  );
  return mean(bins.map((bin) => Math.abs(mean(bin.map(({ chance, isRight }) => chance - Number(isRight))))));
}

export const run: Suite = async (bench) => {
  const lines = [['Tasks', 'Labels', 'The range holds', 'It misses by over 5 points', 'Median width, in points']];
  const calibration = [['Task'], ['Points off']];
  for (const [kind, all] of Object.entries({ Text: TEXTS, Numbers: TABLES, Scores: SCORES })) {
    const tasks = bench.chosen(all).filter(({ tuning }) => tuning === 'None');
    const trials = await inTurn(tasks, async (task) => {
      const rows = bench.rows(task).slice(0, MOST_ROWS);
      const trial = await trialOf(rows);
      if (all === TEXTS) {
        calibration[0].push(task.name);
        calibration[1].push(
          points(
            calibrationError(
              trial,
              rows.map(({ text }) => text),
            ),
          ),
        );
      }
      return trial;
    });
    for (const [name, mode, count] of WAYS) {
      const made = trials.flatMap((trial) => bench.seeds(8).flatMap((seed) => outcomeOf(trial, mode, count, seed)));
      const [holding, far] = [made.map(({ miss }) => miss <= 0), made.filter(({ miss }) => miss > 0.05)];
      lines.push(
        bench.shown([kind, name, outOf(holding), String(far.length), points(median(made.map(({ width }) => width)))]),
      );
    }
  }
  return { estimates: lines, calibration };
};
