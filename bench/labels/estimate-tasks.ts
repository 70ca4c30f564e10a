// The tasks on which estimates are checked. They were split before the estimate's settings were chosen.

import { join } from 'node:path';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { type Dataset, plainBuilder } from '../../src/data/dataset/dataset.ts';
import { createPosteriorLearner } from '../../src/learn/cutoff/learner.ts';
import type { Answer, Learner, LearnerOptions } from '../../src/learn/learner.ts';
import { createTokenLearner } from '../../src/learn/tokens/default-learner.ts';
import { type Input, inputColumns } from '../../src/rule/rule.ts';
import { readTask } from './tasks.ts';

/** After a colon, `rare` thins the smaller of two classes to 5%, and `one` keeps the rows that have a single tag. */
export const FAMILIES = {
  'two classes': {
    tuned: [
      'tokens/youtube_spam',
      'tokens/clickbait',
      'tokens/polblogs_links',
      'tokens/card_ids',
      'guesses/media_bias',
    ],
    leftOut: ['tokens/github_issues', 'tokens/news_sports', 'tokens/facebook_links', 'guesses/misinfo_headlines'],
  },
  'many classes': {
    tuned: ['tokens/trec_questions', 'tokens/banking77', 'tags/goemotions:one'],
    leftOut: ['tokens/snips_intents', 'tokens/product_titles', 'tags/nlupp_banking:one', 'tags/mixsnips'],
  },
  'a rare class': {
    tuned: ['tokens/sms_spam:rare', 'tokens/bgl_logs', 'tokens/clickbait:rare'],
    leftOut: ['tokens/clinc_banking:rare', 'tokens/card_fuel', 'tokens/user_agents:rare', 'tokens/news_sports:rare'],
  },
  numbers: {
    tuned: ['tables/adult_income', 'tables/occupancy', 'tables/wdbc', 'tables/mammography'],
    leftOut: ['tables/diamond_cut', 'tables/card_categories', 'tables/dblp_acm_pairs', 'tables/walmart_amazon_pairs'],
  },
  'cut-offs': {
    tuned: ['scores/mrpc_overlap', 'scores/occupancy_light', 'scores/nab_anomaly', 'scores/wdbc_perimeter'],
    leftOut: [
      'scores/gpt4_mmlu_confidence',
      'scores/dblp_acm_match',
      'scores/ontonotes_relation',
      'scores/face_distance',
    ],
  },
} as const;

const MOST_ROWS = 3000;
const RARE_SHARE = 0.05;

export interface Row {
  readonly cells: readonly string[];
  readonly label: string;
}

export interface SplitTask {
  readonly input: Input;
  readonly pool: Dataset['pool'];
  readonly own: readonly Row[];
  /** These rows are in no pool, so not even the features have seen them. */
  readonly fresh: readonly Row[];
  learner(options: LearnerOptions): Learner;
}

export function splitTask(dataDir: string, name: string): SplitTask {
  const [path, variant] = name.split(':');
  const { columns, cells, labels } = readTask(join(dataDir, `${path}.csv`));
  const isNumber = (at: number): boolean => cells.every((row) => Number.isFinite(Number(row[at])));
  const text = columns.filter((column) => column === 'text');
  const numbers = path.startsWith('tables') ? columns.filter((_, at) => isNumber(at)) : [];
  const others = path.startsWith('guesses') ? [] : columns.filter((column) => ![...text, ...numbers].includes(column));
  const input = path.startsWith('scores') ? { score: columns[0] } : { text, numbers, categories: others };
  const places = inputColumns(input).map((column) => columns.indexOf(column));
  const all = labels.map((label, row) => ({ label, cells: places.map((at) => cells[row][at]) }));
  const kept =
    variant === 'rare' ? thinned(all) : all.filter(({ label }) => variant !== 'one' || /^[^;]+$/.test(label));
  const rows = shuffle(kept, randomStream('split'));
  const size = Math.min(MOST_ROWS, Math.floor((2 * rows.length) / 3));
  const [own, fresh] = [rows.slice(0, size), rows.slice(size, size + MOST_ROWS)];
  const builder = plainBuilder(input);
  for (const row of own) builder.add(row.cells);
  const { pool } = builder.build();
  return {
    input,
    pool,
    own,
    fresh,
    learner: (options) =>
      pool.kind === 'cutoff' ? createPosteriorLearner(pool, options) : createTokenLearner(pool, options),
  };
}

function thinned(rows: readonly Row[]): Row[] {
  const sides = [true, false].map((side) => rows.filter(({ label }) => (label === rows[0].label) === side));
  const [rare, common] = sides.sort((left, right) => left.length - right.length);
  return [...common, ...rare.slice(0, Math.round((common.length * RARE_SHARE) / (1 - RARE_SHARE)))];
}

export function answersTo(learner: Learner, { own }: SplitTask, budget: number): Answer[] {
  let answers: Answer[] = [];
  while (answers.length < budget) {
    const [request] = learner.next({ answers, classes: [] }, 1);
    if (request === undefined) break;
    answers = [...answers, { ...request, label: own[request.row].label }];
  }
  return answers;
}
