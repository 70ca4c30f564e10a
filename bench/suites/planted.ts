// The default token learner against `bisect` on planted tables: the labels until the error is first at most 5%.

import { TokenPoolBuilder } from '../../src/data/dataset/token-pool.ts';
import type { Answer, Learner } from '../../src/learn/learner.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { createBisectLearner } from '../../src/papers/disjunctions/methods/learners.ts';
import { PLANTED, type PlantedSetting, plantedTable } from '../../src/papers/disjunctions/planted.ts';
import { ACCURACY } from '../../src/papers/disjunctions/planted-trial.ts';
import { createPredictor } from '../../src/rule/predictor.ts';
import { median } from '../support/figures.ts';
import type { Suite } from '../support/suite.ts';

const CASES: readonly { name: string; setting: PlantedSetting }[] = [
  { name: '4 groups of 500', setting: PLANTED.A },
  { name: 'The same, with 4 shared tokens', setting: PLANTED.B },
  { name: '10 groups of 200, with 10 shared tokens', setting: PLANTED.C },
  { name: '4 paths of 500, joined by 3 shared tokens', setting: PLANTED.D },
  { name: '200 groups of 25, with 4 shared tokens', setting: { groups: 200, groupSize: 25, nonIndicators: 4 } },
];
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

export const run: Suite = async (bench) => {
  const lines = bench.chosen(CASES).map(({ name, setting }) => {
    const runs = bench.seeds(3).map((seed) => labelsNeeded(setting, seed));
    const [bisect, graph] = [median(runs.map((one) => one.bisect)), median(runs.map((one) => one.graph))];
    return bench.shown([name, String(bisect), Number.isFinite(graph) ? String(graph) : `Over ${PATIENCE} times that`]);
  });
  return { planted: [['Indicators', '`bisect`', 'The default'], ...lines] };
};
