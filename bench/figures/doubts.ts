// How many right labels are doubted, and how many planted slips. docs/benchmarks.md gives the protocol.

import { join } from 'node:path';
import { sum } from '../../src/base/math/dense.ts';
import { randomIndex, randomStream, shuffle } from '../../src/base/math/random.ts';
import { textTable } from '../../src/base/text-table.ts';
import type { Answer } from '../../src/learn/learner.ts';
import { scoreTrial, type Trial, tokenTrial } from '../labels/measure.ts';
import { readTask } from '../labels/tasks.ts';

const ROWS = 3000;
const RUNS = 3;
const CLEAN_COUNTS = [20, 30, 100, 270];
const PLANTED = [
  { slips: 3, count: 40 },
  { slips: 5, count: 100 },
];

/** The settings were chosen on the tasks with a star. */
const FAMILIES = {
  'tokens, easy': `tokens/sms_spam* tokens/news_sports* tokens/snips_intents* tokens/mushroom* tables/wdbc*
    tokens/youtube_spam tokens/clickbait tokens/clinc_banking tokens/user_agents tokens/bgl_logs tables/dblp_acm_pairs`,
  'tokens, hard': `tokens/github_issues* tokens/trec_questions* tokens/product_titles tables/adult_income tables/diamond_cut`,
  '77 classes': 'tokens/banking77*',
  'cut-offs, easy': `scores/dblp_acm_match* scores/face_distance* scores/occupancy_light scores/ontonotes_relation scores/wdbc_perimeter`,
  'cut-offs, hard': 'scores/gpt4_mmlu_confidence* scores/nab_anomaly* scores/mrpc_overlap',
};

interface Table {
  readonly trial: Trial;
  readonly labels: readonly string[];
}

function tableOf(dataDir: string, path: string): Table {
  const { columns, cells, labels } = readTask(join(dataDir, `${path}.csv`));
  const task = { columns, cells: cells.slice(0, ROWS), labels: labels.slice(0, ROWS) };
  const trial = path.startsWith('scores') ? scoreTrial(task) : tokenTrial(task, path.startsWith('tables'));
  return { trial, labels: task.labels };
}

/** A slip is given as the question is asked, so it steers the later questions as a real one does. */
function answersOf({ trial, labels }: Table, how: string, seed: number, count: number, slips: number): Answer[] {
  const random = randomStream(seed, 'slips', count);
  const turns = shuffle([...Array(count).keys()], random).slice(0, slips);
  const [classes, learner] = [[...new Set(labels)], trial.createLearner({ seed })];
  const order = shuffle([...Array(trial.poolSize).keys()], random);
  let answers: Answer[] = [];
  for (let turn = 0; turn < Math.min(count, order.length); turn++) {
    const [request] =
      how === 'given' ? [{ row: order[turn], reason: 'given' }] : learner.next({ answers, classes: [] }, 1);
    if (request === undefined) break;
    const wrong = classes.filter((name) => name !== labels[request.row]);
    const label = turns.includes(turn) ? wrong[randomIndex(random, wrong.length)] : labels[request.row];
    answers = [...answers, { ...request, label }];
  }
  return answers;
}

const median = (values: readonly number[]): number => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};

/** The doubts in each clean run, by count of answers; and for each planting, the slips, those listed, and all that was listed. */
function measure(table: Table, how: string, runs: number) {
  const clean = CLEAN_COUNTS.map((): number[] => []);
  const planted = PLANTED.map(() => ({ slips: 0, found: 0, listed: 0 }));
  for (let seed = 0; seed < runs; seed++) {
    const doubtsOf = (answers: readonly Answer[]): number[] =>
      (table.trial.createLearner({ seed }).rule({ answers, classes: [] }).doubted?.() ?? []).map(({ row }) => row);
    const right = answersOf(table, how, seed, Math.max(...CLEAN_COUNTS), 0);
    for (const [at, count] of CLEAN_COUNTS.entries()) clean[at].push(doubtsOf(right.slice(0, count)).length);
    PLANTED.forEach(({ slips, count }, at) => {
      const answers = answersOf(table, how, seed, count, slips);
      const slipped = answers.filter(({ row, label }) => label !== table.labels[row]).map(({ row }) => row);
      const doubts = doubtsOf(answers);
      planted[at].slips += slipped.length;
      planted[at].found += doubts.filter((row) => slipped.includes(row)).length;
      planted[at].listed += doubts.length;
    });
  }
  return { clean, planted };
}

export async function run(dataDir: string, runs: number | undefined): Promise<void> {
  const lines = [
    [
      'tasks',
      'labels',
      'tuned on',
      ...CLEAN_COUNTS.map((count) => `${count} right`),
      ...PLANTED.map(({ slips, count }) => `${slips} slips in ${count}`),
    ],
  ];
  for (const [family, list] of Object.entries(FAMILIES)) {
    for (const isTuned of [false, true]) {
      const paths = list.split(/\s+/).filter((path) => path.endsWith('*') === isTuned);
      const tables = paths.map((path) => tableOf(dataDir, path.replace('*', '')));
      for (const how of tables.length > 0 ? ['chosen', 'given'] : []) {
        const results = tables.map((table) => measure(table, how, runs ?? RUNS));
        const counts = CLEAN_COUNTS.map((_, at) => results.flatMap(({ clean }) => clean[at]));
        const shares = PLANTED.map((_, at) => {
          const [slips, found, listed] = (['slips', 'found', 'listed'] as const).map((key) =>
            sum(results.map(({ planted }) => planted[at][key])),
          );
          return `${found} of ${slips}, ${Math.round((100 * found) / slips)}%, among ${listed}`;
        });
        lines.push([
          family,
          how,
          isTuned ? 'yes' : 'no',
          ...counts.map((all) => `${median(all)} (${Math.max(...all)})`),
          ...shares,
        ]);
      }
    }
  }
  console.log('The median (and the most) of the doubts with no slip planted, and the planted slips that were listed:');
  console.log(textTable(lines, []));
}
