// How many right labels are listed as likely slips, and how many planted slips are.

import { randomIndex, randomStream, shuffle } from '../../src/base/math/random.ts';
import { tasksNamed } from '../data/catalogue.ts';
import { MOST_ROWS } from '../support/comparison.ts';
import { mean, outOf, percent } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { answersTo, type Trial, trialOf } from '../support/trials.ts';

const TASKS = tasksNamed('finance_news hausa_news smokers subjectivity snips_intents');
const [LABELS, SLIPS] = [100, 5];

function doubtsOf(trial: Trial, seed: number): { listed: boolean[]; others: number; error: number } {
  const [random, classes] = [randomStream('slips', seed), [...new Set(trial.labels)]];
  const turns = shuffle([...Array(LABELS).keys()], random).slice(0, SLIPS);
  const answers = answersTo(trial, 'asking', seed, LABELS, (label, turn) =>
    turns.includes(turn) ? classes.filter((name) => name !== label)[randomIndex(random, classes.length - 1)] : label,
  );
  const learned = trial.learner({ seed }).rule({ answers, classes: [] });
  const doubted = (learned.doubted?.() ?? []).map(({ row }) => row);
  const listed = turns.map((turn) => doubted.includes(answers[turn].row));
  return { listed, others: doubted.length - listed.filter(Boolean).length, error: trial.error(learned.rule) };
}

export const run: Suite = async (bench) => {
  const lines = await inTurn(bench.chosen(TASKS), async (task) => {
    const trial = await trialOf(bench.rows(task).slice(0, MOST_ROWS));
    const runs = bench.seeds(4).map((seed) => doubtsOf(trial, seed));
    return bench.shown([
      task.name,
      task.tuning,
      percent(mean(runs.map(({ error }) => error)), 0),
      outOf(runs.flatMap(({ listed }) => listed)),
      mean(runs.map(({ others }) => others)).toFixed(1),
    ]);
  });
  return {
    doubts: [['Task', 'Tuning', "The rule's error", 'Slips listed', 'Other labels listed, in a run'], ...lines],
  };
};
