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

const CASES: Record<string, PlantedSetting> = {
  A: PLANTED.A,
  B: PLANTED.B,
  C: PLANTED.C,
  D: PLANTED.D,
  '200x10': { groups: 200, groupSize: 10 },
  '200x25-hubs': { groups: 200, groupSize: 25, nonIndicators: 4 },
};
/** The default is given up on at this multiple of the labels that `bisect` needs. */
const PATIENCE = 3;
/** The error is measured at label counts that grow by one, or by these factors while it is under and over 20%. */
const GRID = { fine: 1.03, coarse: 1.15 };

function labelsNeeded(setting: PlantedSetting, seed: number): { bisect: number; graph: number } {
  const table = plantedTable(setting, 20_000, seed);
  const fresh = plantedTable(setting, 2000, 1000 + seed);
  const builder = new TokenPoolBuilder({ text: ['text'], categories: [] });
  for (const { text } of table) builder.add([text]);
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
      const wrong = fresh.filter(({ text, truth }) => predictor.predict([text]) !== truth);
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
