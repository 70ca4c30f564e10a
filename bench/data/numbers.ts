// The tasks whose rows are measurements, or one score.

import { BROWNLEE, LANTZ, SEABORN, SUPG } from './sources.ts';
import { cellsIn, type Read, type Row, recordsIn, type Task, type Tuning } from './task.ts';

const task = (name: string, tuning: Tuning, source: string, rows: (read: Read) => Promise<Row[]>): Task => ({
  name,
  tuning,
  source,
  tables: async (read) => ({ rows: await rows(read) }),
});

const picked =
  (path: string, pick: (row: Row) => Row) =>
  async (read: Read): Promise<Row[]> =>
    recordsIn(await read(path)).map(pick);

/** The file has no header, and its last column is the label. */
const unnamed =
  (path: string) =>
  async (read: Read): Promise<Row[]> =>
    cellsIn(await read(path)).map((cells) =>
      Object.fromEntries(cells.map((cell, at) => [at === cells.length - 1 ? 'label' : `x${at}`, cell])),
    );

export const TABLES: readonly Task[] = [
  task(
    'letters',
    'None',
    LANTZ,
    picked('letterdata.csv', ({ letter, ...measures }) => ({ ...measures, label: letter })),
  ),
  task(
    'smokers',
    'None',
    LANTZ,
    picked('insurance.csv', ({ smoker, ...others }) => ({ ...others, label: smoker })),
  ),
  task(
    'titanic',
    'None',
    SEABORN,
    picked('titanic.csv', ({ pclass, sex, age, sibsp, parch, fare, embarked, survived }) => ({
      ...{ pclass, sex, age, sibsp, parch, fare, embarked },
      label: survived,
    })),
  ),
  task('german_credit', 'Some', BROWNLEE, unnamed('german.csv')),
  task('phoneme', 'Some', BROWNLEE, unnamed('phoneme.csv')),
];

const scored = (score: string, isHigh: boolean): Row => ({ score: score.trim(), label: isHigh ? '1' : '0' });

export const SCORES: readonly Task[] = [
  task(
    'smoker_charges',
    'None',
    LANTZ,
    picked('insurance.csv', (row) => scored(row.charges, row.smoker === 'yes')),
  ),
  task(
    'tacred_relation',
    'None',
    SUPG,
    picked('data/tacred/source.csv', (row) => scored(row.proxy_score, row.label === 'True')),
  ),
  task(
    'titanic_fare',
    'None',
    SEABORN,
    picked('titanic.csv', (row) => scored(row.fare, row.survived === '1')),
  ),
  task('adult_loss', 'Some', BROWNLEE, async (read) =>
    (await unnamed('adult-test.csv')(read)).map((row) => scored(row.x11, row.label.includes('>'))),
  ),
  task(
    'occupancy_light',
    'Full',
    'LuisM78/Occupancy-detection-data/ba2b1d7b53a71292ff61b867d3e16f0e539c7eb6',
    async (read) =>
      cellsIn(await read('datatest2.txt'))
        .slice(1)
        .map((cells) => scored(cells[4], cells[7] === '1')),
  ),
];
