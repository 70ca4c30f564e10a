// How often a forecast's range holds the true cost, and how often bad news is true. docs/benchmarks.md gives the protocol.

import { textTable } from '../../src/base/text-table.ts';
import { learn, predict } from '../../src/index.ts';
import { median } from '../command.ts';
import {
  bestCutoff,
  CASES,
  type Case,
  HOPELESS,
  JOBS,
  type Job,
  start,
  type Table,
  tableAt,
} from '../forecast-cases.ts';

/** A learner is refitted after so many answers, which makes a run that much quicker. */
const BATCH = 5;

/** Quick jobs are run so many times as often. */
const REPEATS: Record<Job, number> = { 'ask, text': 1, 'ask, scores': 1, label: 1, 'label, guesses': 1, audit: 4 };

interface Sighting {
  readonly asked: number;
  /** In answers in all. */
  readonly range: readonly number[] | undefined;
}

interface Trace {
  readonly sightings: readonly Sighting[];
  readonly asked: number;
  /** The answers up to a certificate, or Infinity if there was none. */
  readonly cost: number;
  readonly saidUnlikely: boolean;
  readonly gaveUp: boolean;
}

async function trace(job: Job, table: Table, goal: object): Promise<Trace> {
  const [interview, sightings] = [start(job, table, goal), [] as Sighting[]];
  for (let saidUnlikely = false, size = 1; ; ) {
    const questions = await interview.nextBatch(size);
    const { asked, target, isAuditing } = interview.progress();
    const isMet = target?.likelyMore === 0;
    if (isMet || questions.length === 0) {
      const gaveUp = !isMet && interview.result().stopReason === 'out-of-reach';
      return { sightings, asked, cost: isMet ? asked : Infinity, saidUnlikely, gaveUp };
    }
    saidUnlikely ||= target?.outlook?.includes('unlikely') === true;
    const range = target?.likelyMoreRange?.map((more) => asked + more);
    for (const [slot, question] of questions.entries()) {
      sightings.push({ asked: asked + slot, range });
      await interview.answer(question, table.labels[question.index]);
    }
    size = isAuditing && asked < 200 ? 1 : BATCH;
  }
}

const mean = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0) / numbers.length;
const inPercent = (share: number): string => `${Math.round(100 * share)}%`;
const holds = ([least, most]: readonly number[], cost: number): boolean => least <= cost && cost <= most;

function describeRanges(job: Job, traces: readonly Trace[]): string[] {
  const ranges = traces.map(({ sightings }) => sightings.flatMap(({ range }) => (range ? [range] : [])));
  const heldAt = (pick: (run: number) => readonly number[] | undefined): string => {
    const found = traces.flatMap(({ cost }, run) => (pick(run) ? holds(pick(run) ?? [], cost) : []));
    return `${found.filter(Boolean).length} of ${found.length}`;
  };
  const shown = [...ranges.keys()].filter((run) => ranges[run].length > 0);
  return [
    job,
    String(traces.length),
    inPercent(mean(shown.map((run) => mean(ranges[run].map((range) => Number(holds(range, traces[run].cost))))))),
    heldAt((run) => ranges[run][0]),
    ...[100, 200, 400].map((asked) => heldAt((run) => traces[run].sightings[asked]?.range)),
    median(shown.map((run) => median(ranges[run].map(([least, most]) => most / least)))).toFixed(1),
    inPercent(mean(traces.map(({ sightings }, run) => ranges[run].length / sightings.length))),
  ];
}

/** Whether even a rule that knows every label misses the target. With a band, that is on each run of scores at either end. */
async function isTrulyOutOfReach(table: Table, { accuracy = 0, abstain }: Case[1]): Promise<boolean> {
  const { rows, labels, columns } = table;
  if (abstain) {
    const sorted = [...rows.keys()].sort((a, b) => Number(rows[a].score) - Number(rows[b].score));
    const isSure = (end: readonly number[], label: string): boolean => {
      let right = 0;
      return end.some((row, at) => {
        right += Number(labels[row] === label);
        return at + 1 >= rows.length / 50 && right / (at + 1) >= Number(accuracy);
      });
    };
    return !isSure(sorted, '0') && !isSure(sorted.toReversed(), '1');
  }
  const input = columns[0] === 'text' ? { text: 'text' } : { categories: [...columns] };
  const labelled = rows.map((row, at) => ({ ...row, label: labels[at] }));
  const rule = columns[0] === 'score' ? bestCutoff(table) : (await learn(labelled, { ...input, label: 'label' })).rule;
  return mean(rows.map((row, at) => Number(predict(rule, row) === labels[at]))) < Number(accuracy);
}

/** `only` names some of the jobs, or "hopeless". */
export async function run(dataDir: string, runs: number | undefined = 3, only?: readonly string[]): Promise<void> {
  const said = { unlikely: [] as boolean[], 'out of reach': [] as boolean[] };
  async function tracesOf(job: Job, [path, goal]: Case): Promise<Trace[]> {
    const [table, traces] = [tableAt(dataDir, path), [] as Trace[]];
    for (let seed = 0; seed < runs * REPEATS[job]; seed++) traces.push(await trace(job, table, { ...goal, seed }));
    const givenUp = traces.filter(({ gaveUp }) => gaveUp);
    const isTrue = givenUp.length > 0 && (await isTrulyOutOfReach(table, goal));
    said['out of reach'].push(...givenUp.map(() => isTrue));
    said.unlikely.push(...traces.filter((one) => one.saidUnlikely).map(({ cost }) => cost === Infinity));
    const ends = traces.map(
      ({ asked, cost, gaveUp }) => `${asked}${gaveUp ? ' (given up)' : cost > asked ? ' (not met)' : ''}`,
    );
    console.error(`${job}: ${path} ${JSON.stringify(goal)}: ${ends.join(', ')}${isTrue ? '; rightly' : ''}`);
    return traces;
  }

  const lines = [['Job', 'Runs', 'Held', 'The first', 'At 100', 'At 200', 'At 400', 'Width', 'Shown']];
  for (const job of JOBS.filter((job) => only?.includes(job) ?? true)) {
    const traces: Trace[] = [];
    for (const one of CASES[job].heldOut) traces.push(...(await tracesOf(job, one)));
    lines.push(describeRanges(job, traces));
    console.error(lines.at(-1)?.join(' | '));
  }
  for (const one of (only?.includes('hopeless') ?? true) ? HOPELESS : [])
    await tracesOf(one[0].startsWith('scores') ? 'ask, scores' : 'ask, text', one);
  console.log(textTable(lines, [1, 2, 3, 4, 5, 6, 7, 8]));
  for (const [words, truths] of Object.entries(said))
    console.log(`"${words}" was true in ${truths.filter(Boolean).length} of ${truths.length} runs that said it`);
}
