import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Papa from 'papaparse';

export type Kind = 'tokens' | 'scores';
export type Mode = 'active' | 'passive';

/** A fully labelled table. */
export interface Task {
  readonly columns: readonly string[];
  readonly cells: readonly string[][];
  readonly labels: readonly string[];
}

export const PROTOCOLS = {
  tokens: { budgets: [25, 50, 100, 200], runs: 5, stride: 200, cushion: 0.005, peer: 'lsa-logistic' },
  scores: { budgets: [10, 20, 40, 80, 160], runs: 40, stride: 163, cushion: 0.001, peer: 'logistic' },
} as const;

const MAX_ROWS = 20_000;

/** Reads a CSV file whose last column is the label. */
export function readTask(path: string): Task {
  const [header, ...rows] = Papa.parse<string[]>(readFileSync(path, 'utf8'), { skipEmptyLines: true }).data;
  const kept = rows.slice(0, MAX_ROWS);
  return {
    columns: header.slice(0, -1),
    cells: kept.map((row) => row.slice(0, -1)),
    labels: kept.map((row) => row[header.length - 1]),
  };
}

export function taskNames(folder: string, kind: Kind): string[] {
  return readdirSync(join(folder, kind)).map((file) => basename(file, '.csv'));
}

/** The tables that were in view when the learners' settings were chosen. A figure on these is no result. */
const TUNED_ON = `banking77 bgl_logs card_fuel card_ids clickbait clinc_banking facebook_links github_issues mushroom
  news_sports phishing_sites polblogs_links product_titles sms_spam snips_intents trec_questions user_agents youtube_spam
  hotel_reviews_zh medical_abstracts movie_reviews reuters_grain search_snippets tweets_es url_categories
  dblp_acm_match face_distance gpt4_mmlu_confidence imagenet_hummingbird mrpc_overlap nab_anomaly occupancy_light
  ontonotes_relation wdbc_perimeter`.split(/\s+/);

/** A derived task, such as sms_spam.thin5, counts as its table does. */
export const wasTunedOn = (name: string): boolean => TUNED_ON.includes(name.split('.')[0]);

type PeerResults = Record<Mode, Record<string, number[]>>;

/** The peer's result at each budget, by task. */
export function readPeerResults(folder: string, kind: Kind, mode: Mode): Map<string, number[]> {
  const path = join(folder, 'baselines.json');
  const tasks: Record<string, PeerResults> = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8'))[kind] : {};
  const { peer } = PROTOCOLS[kind];
  // On scores the peer's questions can be worse than random rows, and it is given the better of the two.
  const best = (results: PeerResults): number[] =>
    results[mode][peer].map((value, at) => (kind === 'scores' ? Math.min(value, results.passive[peer][at]) : value));
  return new Map(Object.entries(tasks).map(([name, results]) => [name, best(results)]));
}
