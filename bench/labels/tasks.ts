import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Papa from 'papaparse';
import { randomStream } from '../../src/base/math/random.ts';

export type Kind = 'tokens' | 'tables' | 'scores';
export type Mode = 'active' | 'passive';

/** A fully labelled table. */
export interface Task {
  readonly columns: readonly string[];
  readonly cells: readonly string[][];
  readonly labels: readonly string[];
}

export const PROTOCOLS = {
  tokens: { budgets: [25, 50, 100, 200], runs: 5, stride: 200, cushion: 0.005, peer: 'lsa-logistic' },
  tables: { budgets: [25, 50, 100, 200], runs: 5, stride: 200, cushion: 0.005, peer: 'best' },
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

/** Adds columns of pure noise, or a row number. */
export function withIdleColumns({ columns, cells, labels }: Task, idle: 'noise' | 'row-number'): Task {
  const random = randomStream('idle');
  const names = Array.from({ length: idle === 'noise' ? 20 : 1 }, (_, at) => `idle${at}`);
  const cellOf = (row: number): string => (idle === 'noise' ? random().toFixed(4) : String(row + 1));
  return {
    columns: [...columns, ...names],
    cells: cells.map((own, row) => [...own, ...names.map(() => cellOf(row))]),
    labels,
  };
}

export function taskNames(folder: string, kind: Kind): string[] {
  return (existsSync(join(folder, kind)) ? readdirSync(join(folder, kind)) : []).map((file) => basename(file, '.csv'));
}

/** The tables that were in view when the learners' settings were chosen. A figure on these is no result. */
const TUNED_ON = `banking77 bgl_logs card_fuel card_ids clickbait clinc_banking facebook_links github_issues mushroom
  news_sports phishing_sites polblogs_links product_titles sms_spam snips_intents trec_questions user_agents youtube_spam
  hotel_reviews_zh medical_abstracts movie_reviews reuters_grain search_snippets tweets_es url_categories
  dblp_acm_match face_distance gpt4_mmlu_confidence imagenet_hummingbird mrpc_overlap nab_anomaly occupancy_light
  ontonotes_relation wdbc_perimeter adult_income dblp_acm_pairs diamond_cut occupancy wdbc abalone electricity htru2 pendigits
  phone_churn rice segment abstracts_digestive screening_nudging domains reuters8 abstracts5
  pima_glucose adult_gain phoneme_fourth housing_crime banknote_skew pollution_wind abalone_shell adult_schooling
  credit_amount mammography_shape oil_area wine_alcohol
  adult_hours card_amount credit_duration haberman_nodes pima_insulin wine_chlorides`.split(/\s+/);

/** A derived task, such as sms_spam.thin5, counts as its table does. */
export const wasTunedOn = (name: string): boolean => TUNED_ON.includes(name.split('.')[0]);

type PeerResults = Record<Mode, Record<string, number[]>>;

/** The peer's result at each budget, by task. */
export function readPeerResults(
  folder: string,
  kind: Kind,
  mode: Mode,
  peer: string = PROTOCOLS[kind].peer,
): Map<string, number[]> {
  const path = join(folder, 'baselines.json');
  const tasks: Record<string, PeerResults> = existsSync(path)
    ? (JSON.parse(readFileSync(path, 'utf8'))[kind] ?? {})
    : {};
  // On scores the peer's questions can be worse than random rows, and it is given the better of the two.
  const best = (results: PeerResults): number[] =>
    results[mode][peer].map((value, at) => (kind === 'scores' ? Math.min(value, results.passive[peer][at]) : value));
  return new Map(
    Object.entries(tasks).flatMap(([name, results]) => (results[mode]?.[peer] ? [[name, best(results)]] : [])),
  );
}
