// How often a forecast's range holds the answers that its run goes on to take.

import { createAudit, createInterview, createLabelling, type Interview } from '../../src/index.ts';
import { tasksNamed } from '../data/catalogue.ts';
import type { Row } from '../data/task.ts';
import { bestCutoff } from '../support/cutoffs.ts';
import { mean, median, outOf, percent } from '../support/figures.ts';
import { numbered, optionsFor } from '../support/jobs.ts';
import { inTurn, type Suite } from '../support/suite.ts';

interface Job {
  readonly name: string;
  /** The target accuracy on each task. */
  readonly targets: Record<string, number>;
  readonly runs: number;
  start(rows: Row[], goal: object): Interview<unknown, unknown>;
}

const JOBS: readonly Job[] = [
  {
    name: '`ask`',
    targets: { subjectivity: 0.78, hausa_news: 0.7, smokers: 0.88, smoker_charges: 0.85, titanic: 0.72 },
    runs: 3,
    start: (rows, goal) => createInterview(rows, { ...optionsFor(rows), ...goal }),
  },
  {
    name: '`label`',
    targets: { subjectivity: 0.9, hausa_news: 0.85, smokers: 0.97, titanic_fare: 0.8, climate_stance: 0.85 },
    runs: 3,
    start: (rows, goal) => createLabelling(rows, { ...optionsFor(rows), ...goal }),
  },
  {
    name: '`audit`',
    targets: { smoker_charges: 0.88, titanic_fare: 0.6, tacred_relation: 0.97 },
    runs: 12,
    start: (rows, goal) => createAudit(bestCutoff(rows).rule, rows, { ...goal, budget: rows.length }),
  },
];

/** A learner is refitted after so many answers, which makes a run that much quicker. */
const [BATCH, MOST_ROWS] = [5, 3000];

interface Trace {
  readonly asked: number;
  /** For each answer at which a range was shown, whether it held and the ratio of its top to its bottom. */
  readonly shown: { held: boolean; width: number }[];
}

async function trace(interview: Interview<unknown, unknown>, rows: readonly Row[]): Promise<Trace> {
  const ranges: number[][] = [];
  for (let size = 1; ; ) {
    const questions = await interview.nextBatch(size);
    const { asked, target, isAuditing } = interview.progress();
    const isMet = target?.likelyMore === 0;
    if (isMet || questions.length === 0)
      return {
        asked,
        shown: ranges.map(([least, most]) => ({ held: isMet && least <= asked && asked <= most, width: most / least })),
      };
    for (const question of questions) {
      if (target?.likelyMoreRange) ranges.push(target.likelyMoreRange.map((more) => asked + more));
      await interview.answer(question, rows[question.index].label);
    }
    size = isAuditing && asked < 200 ? 1 : BATCH;
  }
}

export const run: Suite = async (bench) => {
  const lines = await inTurn(JOBS, async ({ name, targets, runs, start }) => {
    const byTask = await inTurn(bench.chosen(tasksNamed(Object.keys(targets).join(' '))), (task) => {
      const rows = numbered(bench.rows(task).slice(0, MOST_ROWS));
      return inTurn(bench.seeds(runs), (seed) => trace(start(rows, { accuracy: targets[task.name], seed }), rows));
    });
    const traces = byTask.flat();
    const showing = traces.map(({ shown }) => shown).filter(({ length }) => length > 0);
    return bench.shown([
      name,
      percent(mean(showing.map((shown) => mean(shown.map(({ held }) => Number(held))))), 0),
      outOf(showing.map(([first]) => first.held)),
      median(showing.map((shown) => median(shown.map(({ width }) => width)))).toFixed(1),
      percent(mean(traces.map(({ asked, shown }) => shown.length / asked)), 0),
    ]);
  });
  return { forecasts: [['Job', 'Held', 'The first held', 'Width', 'Shown'], ...lines] };
};
