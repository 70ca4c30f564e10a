// The runs on which forecasts are measured. The ranges were tuned on the first list of each pair, and measured on the second.

import { join } from 'node:path';
import { createAudit, createInterview, createLabelling, type Interview, type Rule } from '../src/index.ts';
import { readTask } from './labels/tasks.ts';

export const JOBS = ['ask, text', 'ask, scores', 'label', 'label, guesses', 'audit'] as const;
export type Job = (typeof JOBS)[number];

/** A table, and what is asked of it. */
export type Case = readonly [path: string, goal: Record<string, string | number | boolean>];

const at = (path: string, ...levels: number[]): Case[] => levels.map((accuracy) => [path, { accuracy }]);
const ofOnes = (path: string, metric: string, level: number): Case => [path, { [metric]: level, positive: '1' }];

export const CASES: Record<Job, { readonly tuned: Case[]; readonly heldOut: Case[] }> = {
  'ask, text': {
    tuned: [
      ...at('tokens/sms_spam', 0.95),
      ...at('tokens/clinc_banking', 0.95),
      ...at('tokens/snips_intents', 0.9),
      ...at('tokens/youtube_spam', 0.9),
      ...at('tokens/phishing_sites', 0.9),
      ...at('tokens/clickbait', 0.9),
      ...at('tokens/mushroom', 0.97),
    ],
    heldOut: [
      ...at('tokens/news_sports', 0.93),
      ...at('tokens/polblogs_links', 0.9),
      ...at('tokens/user_agents', 0.95),
      ...at('tokens/bgl_logs', 0.97),
      ...at('tokens/card_fuel', 0.9),
      ...at('tokens/facebook_links', 0.85),
      ...at('tokens/card_ids', 0.9),
      ...at('tokens/product_titles', 0.85),
    ],
  },
  'ask, scores': {
    tuned: [
      ...at('scores/dblp_acm_match', 0.9, 0.95),
      ...at('scores/gpt4_mmlu_confidence', 0.75, 0.8),
      ...at('scores/wdbc_perimeter', 0.85),
      ofOnes('scores/dblp_acm_match', 'precision', 0.9),
      ofOnes('scores/dblp_acm_match', 'recall', 0.9),
      ofOnes('scores/gpt4_mmlu_confidence', 'precision', 0.9),
    ],
    heldOut: [
      ...at('scores/occupancy_light', 0.95, 0.97),
      ...at('scores/mrpc_overlap', 0.65),
      ...at('scores/ontonotes_relation', 0.95),
      ...at('scores/nab_anomaly', 0.85),
      ofOnes('scores/occupancy_light', 'recall', 0.9),
      ofOnes('scores/mrpc_overlap', 'precision', 0.85),
    ],
  },
  label: {
    tuned: [
      ...at('tokens/sms_spam', 0.97),
      ...at('tokens/clinc_banking', 0.95),
      ...at('tokens/youtube_spam', 0.95),
      ...at('tokens/clickbait', 0.95),
      ...at('tokens/phishing_sites', 0.95),
      ...at('scores/dblp_acm_match', 0.98),
      ...at('scores/gpt4_mmlu_confidence', 0.9),
    ],
    heldOut: [
      ...at('tokens/news_sports', 0.95),
      ...at('tokens/polblogs_links', 0.95),
      ...at('tokens/card_fuel', 0.95),
      ...at('tokens/user_agents', 0.97),
      ...at('scores/mrpc_overlap', 0.8),
      ...at('scores/occupancy_light', 0.99),
      ...at('tokens/github_issues', 0.85),
      ...at('tokens/card_ids', 0.95),
      ...at('scores/nab_anomaly', 0.95),
    ],
  },
  'label, guesses': {
    tuned: [...at('guesses/misinfo_headlines', 0.85, 0.9, 0.95), ...at('guesses/imagenet_v2', 0.8, 0.9)],
    heldOut: [
      ...at('guesses/media_bias', 0.9),
      ...at('guesses/newsgroups', 0.9, 0.95),
      ...at('guesses/banking_gpt', 0.8),
    ],
  },
  audit: {
    tuned: [
      ...at('scores/dblp_acm_match', 0.9, 0.93, 0.95, 0.97, 0.99),
      ...at('scores/gpt4_mmlu_confidence', 0.7, 0.75, 0.8, 0.85, 0.9),
      ofOnes('scores/dblp_acm_match', 'recall', 0.8),
    ],
    heldOut: [
      ...at('scores/occupancy_light', 0.9, 0.95, 0.97, 0.98, 0.995),
      ...at('scores/mrpc_overlap', 0.6, 0.65, 0.7, 0.75, 0.8),
      ofOnes('scores/mrpc_overlap', 'precision', 0.7),
    ],
  },
};

/** Targets that no rule is expected to meet. A noisy table has every seventh label turned round, so that no rows are sure. */
export const HOPELESS: Case[] = [
  ...at('scores/mrpc_overlap', 0.75, 0.8, 0.9),
  ...at('scores/nab_anomaly', 0.95),
  ...at('scores/occupancy_light.noisy', 0.9),
  ['scores/occupancy_light.noisy', { accuracy: 0.95, abstain: true }],
  ['scores/mrpc_overlap.noisy', { accuracy: 0.9, abstain: true }],
  ...at('tokens/github_issues', 0.95),
  ...at('guesses/media_bias', 0.9),
];

const MOST_ROWS = 3000;

export interface Table {
  readonly rows: Record<string, string>[];
  readonly labels: readonly string[];
  readonly columns: readonly string[];
}

/** Some tables are sorted, so the rows are taken at even steps. */
export function tableAt(dataDir: string, path: string): Table {
  const { columns, cells, labels } = readTask(join(dataDir, `${path.replace('.noisy', '')}.csv`));
  const count = Math.min(MOST_ROWS, cells.length);
  const kept = Array.from({ length: count }, (_, place) => Math.floor((place * cells.length) / count));
  return {
    columns,
    rows: kept.map((row) => ({
      id: String(row),
      ...Object.fromEntries(columns.map((name, at) => [name, cells[row][at]])),
    })),
    labels: kept.map((row, place) =>
      path.endsWith('.noisy') && place % 7 === 0 ? String(1 - Number(labels[row])) : labels[row],
    ),
  };
}

/** The cut-off with the fewest errors, found by brute force. */
export function bestCutoff({ rows, labels }: Table): Rule {
  const scores = rows.map(({ score }) => Number(score));
  const right = (cutoff: number): number =>
    scores.filter((score, row) => score >= cutoff === (labels[row] === '1')).length;
  const tried = scores.filter((_, row) => row % 10 === 0).map((cutoff) => ({ cutoff, right: right(cutoff) }));
  const { cutoff } = tried.reduce((best, one) => (one.right > best.right ? one : best));
  return { format: 1, kind: 'cutoff', column: 'score', cutoff, above: '1', below: '0' };
}

export function start(job: Job, table: Table, goal: object): Interview<unknown, { readonly stopReason: string }> {
  const { rows, columns } = table;
  if (job === 'audit') return createAudit(bestCutoff(table), rows, { ...goal, budget: rows.length });
  const guess = columns.filter((name) => name.startsWith('guess'));
  const input =
    job === 'label, guesses'
      ? { guess, guessConfidence: columns.find((name) => name === 'confidence') }
      : columns[0] === 'score'
        ? { score: 'score' }
        : columns[0] === 'text'
          ? { text: 'text' }
          : { categories: [...columns] };
  return (job.startsWith('ask') ? createInterview : createLabelling)(rows, { ...input, ...goal });
}
