// How often `check` raises the alarm on a table that has moved, and on one that has not.

import { basename } from 'node:path';
import { randomIndex, randomStream, shuffle } from '../src/base/math/random.ts';
import { check, learn, type Rule } from '../src/index.ts';
import { readTask } from './labels/tasks.ts';

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error('Usage: npm run bench:shifts -- TASK.csv…');
  process.exit(2);
}
const [RUNS, LABELS, SIZES] = [20, 150, [500, 1_000_000]];

type Row = Record<string, string>;

for (const path of paths) {
  const { columns, cells, labels } = readTask(path);
  const rows = cells.map(
    (row, at): Row => ({ ...Object.fromEntries(columns.map((name, k) => [name, row[k]])), truth: labels[at] }),
  );
  const isScore = columns[0] === 'score';
  const numbers = columns.filter((name) => rows.every((row) => Number.isFinite(Number(row[name]))));
  const text = columns.filter((name) => name === 'text');
  const input = isScore
    ? { score: 'score' }
    : { text, numbers, categories: columns.filter((name) => ![...text, ...numbers].includes(name)) };
  const [early, late] = [rows.slice(0, rows.length / 2), rows.slice(rows.length / 2)];
  const learnOn = (some: Row[]): Rule =>
    learn(
      some.map((row, at) => ({ ...row, given: at < LABELS ? row.truth : '' })),
      { ...input, label: 'given' },
    ).rule;

  /**
   * A small table is of rows that the rule never saw, none of them twice unless a class runs out. A large one is drawn
   * from the whole task, as the population that the rule's table was a sample of.
   */
  function alarms(
    ruleOf: (run: number) => Rule,
    change: (row: Row, run: number) => Row,
    added?: (run: number) => string,
  ): string {
    const counts = SIZES.map((size) => {
      let count = 0;
      for (let run = 0; run < RUNS; run++) {
        const random = randomStream('shifts', size, run);
        const isSmall = size < late.length;
        const source = shuffle(
          (isSmall ? late : rows).map((row) => change(row, run)),
          random,
        );
        const kinds = [false, true].map((isNew) => source.filter(({ truth }) => (truth === added?.(run)) === isNew));
        const sample = (function* () {
          for (let row = 0; row < size; row++) {
            const kind = kinds[Number(added !== undefined && random() < 0.1)];
            yield kind[isSmall ? row % kind.length : randomIndex(random, kind.length)];
          }
        })();
        count += Number(check(ruleOf(run), sample).shifted);
      }
      return count;
    });
    return counts.join(' and ');
  }

  const rule = learnOn(early);
  const blanked = (row: Row, run: number): Row => ({ ...row, [columns[run % columns.length]]: '' });
  const rescaled = (row: Row, run: number): Row => ({
    ...row,
    [numbers[0]]: String([0.5, 2, 100][run % 3] * Number(row[numbers[0]])),
  });
  const found = [
    `fresh ${alarms(
      () => rule,
      (row) => row,
    )}`,
    `blank ${alarms(() => rule, blanked)}`,
  ];
  if (numbers.length > 0) found.push(`rescaled ${alarms(() => rule, rescaled)}`);
  // Each class in turn is the new one. Of two classes, one alone would make no rule.
  const classes = [...new Set(labels)].sort().slice(0, RUNS);
  if (classes.length > 2) {
    const rules = classes.map((name) => learnOn(early.filter(({ truth }) => truth !== name)));
    found.push(
      `new class ${alarms(
        (run) => rules[run % rules.length],
        (row) => row,
        (run) => classes[run % classes.length],
      )}`,
    );
  }
  console.log(
    `${basename(path, '.csv').padEnd(22)}alarms in ${RUNS} runs, at ${SIZES.join(' and ')} rows: ${found.join('; ')}`,
  );
}
