// The default token learner against `bisect` on planted tables: the labels until the error is first at most 5%.
import { parseArgs } from 'node:util';
import { TokenPoolBuilder } from '../src/data/dataset/token-pool.ts';
import type { Answer, Learner } from '../src/learn/learner.ts';
import { createTokenLearner } from '../src/learn/tokens/default-learner.ts';
import { createBisectLearner } from '../src/papers/disjunctions/methods/learners.ts';
import { PLANTED, type PlantedSetting, plantedTable } from '../src/papers/disjunctions/planted.ts';
import { ACCURACY } from '../src/papers/disjunctions/planted-trial.ts';
import { createPredictor } from '../src/rule/predictor.ts';
import { median } from './command.ts';

interface Case extends PlantedSetting {
  readonly rows?: number;
  /** Gives each of a row's indicators, and each non-indicator, a category column of its own. */
  readonly columns?: boolean;
}

const CASES: Record<string, Case> = {
  A: PLANTED.A,
  B: PLANTED.B,
  C: PLANTED.C,
  D: PLANTED.D,
  '200x10': { groups: 200, groupSize: 10 },
  '200x50': { groups: 200, groupSize: 50 },
  '200x25-hubs': { groups: 200, groupSize: 25, nonIndicators: 4 },
  '200x25-rare-hubs': { groups: 200, groupSize: 25, nonIndicators: 4, hubShares: [0.0005, 0.0005] },
  'B-rare-hubs': { ...PLANTED.B, hubShares: [0.001, 0.001] },
  'A-columns': { ...PLANTED.A, columns: true },
  'B-columns': { ...PLANTED.B, columns: true },
  'C-columns': { ...PLANTED.C, columns: true },
  '200x10-columns': { groups: 200, groupSize: 10, nonIndicators: 4, columns: true },
  'B-large': { ...PLANTED.B, groupSize: 5000, rows: 200_000 },
  'C-large': { ...PLANTED.C, groupSize: 2000, rows: 200_000 },
  'D-large': { ...PLANTED.D, groupSize: 5000, rows: 200_000 },
  '200x100-large': { groups: 200, groupSize: 100, nonIndicators: 4, rows: 200_000 },
};
/** The default is given up on at this multiple of the labels that `bisect` needs. */
const PATIENCE = 3;
/** The error is measured at label counts that grow by one, or by these factors while it is under and over 20%. */
const GRID = { fine: 1.03, coarse: 1.15 };

function cellsOf({ columns, rowLength = 3, nonIndicators = 0 }: Case, text: string): string[] {
  if (!columns) return [text];
  const words = text.split(' ');
  const flags = Array.from({ length: nonIndicators }, (_, hub) => (words.includes(`z${hub}`) ? 'yes' : ''));
  return [...words.slice(0, rowLength), ...flags];
}

function labelsNeeded(setting: Case, seed: number): { bisect: number; graph: number } {
  const table = plantedTable(setting, setting.rows ?? 20_000, seed);
  const fresh = plantedTable(setting, 2000, 1000 + seed);
  const names = cellsOf(setting, table[0].text).map((_, column) => `c${column}`);
  const builder = new TokenPoolBuilder(
    setting.columns ? { text: [], categories: names } : { text: names, categories: [] },
  );
  for (const { text } of table) builder.add(cellsOf(setting, text));
  const pool = builder.build();

  function firstGood(learner: Learner, limit: number): number {
    let answers: Answer[] = [];
    for (let labels = 2; labels <= limit; ) {
      while (answers.length < labels) {
        const [request] = learner.next({ answers, classes: [] }, 1);
        if (request === undefined) break;
        answers = [...answers, { ...request, label: table[request.row].label }];
      }
      const predictor = createPredictor(learner.rule({ answers, classes: [] }).rule);
      const wrong = fresh.filter(({ text, truth }) => predictor.predict(cellsOf(setting, text)) !== truth);
      const error = wrong.length / fresh.length;
      if (error <= ACCURACY.epsilon) return answers.length;
      labels = Math.max(labels + 1, Math.floor(labels * (error > 0.2 ? GRID.coarse : GRID.fine)));
    }
    return Infinity;
  }
  const bisect = firstGood(createBisectLearner(pool, { ...ACCURACY, seed }), table.length);
  return { bisect, graph: firstGood(createTokenLearner(pool, { seed }), PATIENCE * bisect) };
}

const { values } = parseArgs({ options: { only: { type: 'string' }, runs: { type: 'string', default: '3' } } });
for (const [name, setting] of Object.entries(CASES)) {
  if (values.only && !values.only.split(',').includes(name)) continue;
  const runs = Array.from({ length: Number(values.runs) }, (_, seed) => labelsNeeded(setting, seed));
  const [bisect, graph] = [median(runs.map((run) => run.bisect)), median(runs.map((run) => run.graph))];
  console.log(
    `${name.padEnd(18)} bisect ${String(bisect).padStart(4)}   default ${String(graph).padStart(4)}` +
      `   ratio ${(graph / bisect).toFixed(2)}   (${runs.map((run) => run.graph).join(' ')})`,
  );
}
