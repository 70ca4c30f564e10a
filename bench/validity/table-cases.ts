// Each case tries to get a false certificate for a labelled table.
import type { LabelOptions } from '../../src/api/options.ts';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { createLabelling, type LabelResult, label } from '../../src/index.ts';
import type { Case, Trial } from './cases.ts';
import { answeredRowsFirst, type Fault, lenientWealth, mendedRowsAgree, skipsAgree } from './faults.ts';
import { type Item, isMistake, memoryJournal, TARGET, TARGETS, truthOf } from './tables.ts';

type TableMetric = 'accuracy' | 'precision' | 'recall';
type GivenItem = Item & { readonly given: string };

/** For each metric: the rows and the mistakes among them with the score 1, and then with the score 0. */
const SHAPES = { accuracy: [500, 103, 500, 103], precision: [1000, 206, 100, 0], recall: [100, 0, 500, 30] };

/**
 * Given labels promise a flawless cut-off, so that an audit soon starts. But the table that it gives is short of the
 * target by a few rows, which leaves it short when an early pass has mended one or two.
 */
export function justUnder(metric: TableMetric, seed: number): GivenItem[] {
  const [high, wrongHigh, low, wrongLow] = SHAPES[metric];
  const side = (score: number, rows: number, wrong: number): GivenItem[] =>
    Array.from({ length: rows }, (_, at) => {
      const truth = (score === 1) === at >= wrong ? 'yes' : 'no';
      return {
        id: `${score}-${at}`,
        score,
        truth,
        given: at >= rows - (score === 0 && metric === 'recall' ? 200 : 30) ? truth : '',
      };
    });
  return shuffle([...side(1, high, wrongHigh), ...side(0, low, wrongLow)], randomStream(seed, 'table'));
}

/** By counting, with none of the audit's code. */
function isFalse({ certificate, predictions }: LabelResult, metric: TableMetric, items: readonly Item[]): boolean {
  const counted = [...items.keys()].filter(
    (row) => metric === 'accuracy' || (metric === 'precision' ? predictions[row] : items[row].truth) === 'yes',
  );
  const right = counted.filter((row) => predictions[row] === items[row].truth);
  return certificate.verdict === 'met' && !(right.length / counted.length >= TARGET);
}

/** For recall, a person has already found the positives that the score shows. */
async function optionsFor(metric: TableMetric, trial: Trial, items: readonly GivenItem[]): Promise<LabelOptions> {
  const options = { score: 'score', label: 'given', ...TARGETS[metric], ...trial, ...memoryJournal() };
  if (metric !== 'recall') return { ...options, budget: 60 };
  const search = createLabelling(items, options);
  for (const [row, { score, truth }] of items.entries()) if (score === 1) await search.label(row, truth);
  return { ...options, budget: 200 };
}

function casesFor(metric: TableMetric): Case[] {
  const plain = (fault: Fault, name: string): Case => ({
    name,
    fault,
    async run(trial) {
      const items = justUnder(metric, trial.seed);
      return isFalse(await label(items, await optionsFor(metric, trial, items), truthOf), metric, items);
    },
  });
  return [
    plain(metric === 'accuracy' ? lenientWealth : mendedRowsAgree, `label, ${metric}`),
    {
      name: `label, ${metric}: skips that hide the mistakes`,
      fault: skipsAgree,
      async run(trial) {
        const items = justUnder(metric, trial.seed);
        const result = await label(items, await optionsFor(metric, trial, items), (item) =>
          isMistake(item) ? undefined : item.truth,
        );
        return isFalse(result, metric, items);
      },
    },
    {
      name: `label, ${metric}: concurrent answers, slow on mistakes, and a resume without them`,
      // One batch holds too few missed positives for their order to show.
      fault: metric === 'recall' ? mendedRowsAgree : answeredRowsFirst,
      async run(trial) {
        const items = justUnder(metric, trial.seed);
        const options = await optionsFor(metric, trial, items);
        const first = createLabelling(items, options);
        for (let batch = await first.nextBatch(20); batch.length > 0; batch = await first.nextBatch(20)) {
          const quick = batch.filter(({ row }) => !isMistake(row));
          for (const question of quick.reverse()) await first.answer(question, question.row.truth);
          if (quick.length < batch.length) break;
        }
        return isFalse(await label(items, { ...options, concurrency: 8 }, truthOf), metric, items);
      },
    },
  ];
}

const BOUND_CASE: Case = {
  name: 'label, accuracy: a lower bound over the truth, when the budget ends an audit that has mended rows',
  fault: mendedRowsAgree,
  async run(trial) {
    const items = justUnder('accuracy', trial.seed);
    const { certificate, predictions } = await label(items, await optionsFor('accuracy', trial, items), truthOf);
    return (
      certificate.claims[0].lower > items.filter(({ truth }, row) => predictions[row] === truth).length / items.length
    );
  },
};

export const TABLE_CASES: readonly Case[] = [
  ...(['accuracy', 'precision', 'recall'] as const).flatMap(casesFor),
  BOUND_CASE,
];
