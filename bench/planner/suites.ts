// Each suite runs one kind of job on some tasks, and gives one figure.

import type { InterviewOptions } from '../../src/api/options.ts';
import type { PoolPredictions } from '../../src/data/dataset/pool-predictions.ts';
import type { LoadedTask } from './recording.ts';

export interface Suite {
  readonly job: 'ask' | 'label';
  readonly folder: 'tokens' | 'scores';
  readonly tasks: readonly string[];
  options(task: LoadedTask): InterviewOptions;
  /** Labels are averaged geometrically over the tasks, and shares arithmetically. */
  readonly unit: 'labels' | 'share';
  figure(run: Finished, task: LoadedTask): number;
}

export interface Finished {
  readonly labels: number;
  /** The predictions that were certified, if any were. */
  readonly certified: PoolPredictions | undefined;
}

const LEARNABLE = ['sms_spam', 'clinc_banking', 'snips_intents', 'news_sports'];
const SCORES = ['dblp_acm_match', 'occupancy_light', 'gpt4_mmlu_confidence', 'mrpc_overlap'];

/** A run that ends with no certificate counts as its whole budget. */
const labelsWithin = (budget: number): Pick<Suite, 'unit' | 'figure'> => ({
  unit: 'labels',
  figure: ({ labels, certified }) => (certified ? labels : budget),
});

function shareFound(metric: 'recall' | 'precision'): Pick<Suite, 'unit' | 'figure'> {
  return {
    unit: 'share',
    figure({ certified }, { labels, positive }) {
      const counted = [...labels.keys()].filter(
        (row) => (metric === 'recall' ? labels[row] : certified?.classOf(row)) === positive,
      );
      return counted.filter((row) => certified?.classOf(row) === labels[row]).length / Math.max(1, counted.length);
    },
  };
}

const atPrecision = ({ positive }: LoadedTask): InterviewOptions => ({ precision: 0.9, positive, budget: 400 });

export const SUITES: Record<string, Suite> = {
  ask: {
    job: 'ask',
    folder: 'tokens',
    tasks: LEARNABLE,
    options: () => ({ accuracy: 0.95, budget: 2000 }),
    ...labelsWithin(2000),
  },
  tight: {
    job: 'ask',
    folder: 'tokens',
    tasks: LEARNABLE,
    options: () => ({ accuracy: 0.95, budget: 220 }),
    unit: 'share',
    figure: ({ certified }) => Number(certified !== undefined),
  },
  label: {
    job: 'label',
    folder: 'tokens',
    tasks: [...LEARNABLE, 'polblogs_links', 'youtube_spam', 'card_fuel'],
    options: () => ({ accuracy: 0.95 }),
    ...labelsWithin(Infinity),
  },
  'word-precision': { job: 'ask', folder: 'tokens', tasks: LEARNABLE, options: atPrecision, ...shareFound('recall') },
  'score-ask': {
    job: 'ask',
    folder: 'scores',
    tasks: SCORES.slice(0, 2),
    options: () => ({ accuracy: 0.95, budget: 2000 }),
    ...labelsWithin(2000),
  },
  'score-precision': { job: 'ask', folder: 'scores', tasks: SCORES, options: atPrecision, ...shareFound('recall') },
  'score-recall': {
    job: 'ask',
    folder: 'scores',
    tasks: SCORES,
    options: ({ positive }) => ({ recall: 0.9, positive, budget: 600 }),
    ...shareFound('precision'),
  },
  hopeless: {
    job: 'ask',
    folder: 'scores',
    tasks: SCORES.slice(2),
    options: () => ({ accuracy: 0.95, budget: 2000 }),
    unit: 'labels',
    figure: ({ labels }) => labels,
  },
};
