// The micro-F1 of a model of several tags a row, beside that of a logistic regression for each tag.

import { ask, predict } from '../../src/index.ts';
import { TAGGED } from '../data/catalogue.ts';
import { peerResult } from '../peers/peer.ts';
import { MOST_ROWS, ratioOf } from '../support/comparison.ts';
import { headline, mean } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';

const BUDGETS = [50, 100, 200];

const tagsIn = (cell: unknown): string[] =>
  String(cell ?? '')
    .split(';')
    .filter(Boolean);

export const run: Suite = async (bench) => {
  const [seeds, lines] = [bench.seeds(3), [['Task', 'Tuning', 'Tags', 'fewlabel', 'scikit-learn', 'Ratio']]];
  const compared = await inTurn(bench.chosen(TAGGED), async (task) => {
    const rows = bench.rows(task).slice(0, MOST_ROWS);
    const [size, tags] = [Math.floor((3 * rows.length) / 4), rows.map(({ label }) => tagsIn(label))];
    const classes = [...new Set(tags.flat())].sort();
    async function microF1(budget: number, seed: number): Promise<number> {
      const options = { text: 'text', tags: true, classes, form: 'model', budget, seed } as const;
      const { rule } = await ask(rows.slice(0, size), options, (_, { index }) => tags[index]);
      const pairs = rows.slice(size).map((row) => [tagsIn(row.label), tagsIn(predict(rule, row))]);
      const found = pairs.flatMap(([truth, called]) => called.filter((tag) => truth.includes(tag)));
      return (200 * found.length) / pairs.flat(2).length;
    }
    const ours = await inTurn(BUDGETS, async (budget) => mean(await inTurn(seeds, (seed) => microF1(budget, seed))));
    const texts = rows.map(({ text }) => text);
    const theirs = peerResult<number[]>('tags.micro_f1', { texts, tags, size, budgets: BUDGETS, seeds });
    const [ourMisses, theirMisses] = [ours, theirs].map((scores) => scores.map((score) => 100 - score));
    const ratio = ratioOf(ourMisses, theirMisses, 1);
    const cells = [ours, theirs].map((scores) => scores.map((score) => score.toFixed(1)).join(', '));
    lines.push(bench.shown([task.name, task.tuning, String(classes.length), ...cells, ratio.toFixed(2)]));
    return { task, ratio };
  });
  return { tags: lines, headlines: [headline('Errors with several tags a row', 'scikit-learn', compared)] };
};
