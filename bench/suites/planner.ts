// What each of the planner's settings is worth, on runs with a target.

import { conduct } from '../../src/api/conduct.ts';
import type { InterviewOptions } from '../../src/api/options.ts';
import { plainBuilder } from '../../src/data/dataset/dataset.ts';
import type { PoolPredictions } from '../../src/data/dataset/pool-predictions.ts';
import { audit, learn, predict } from '../../src/index.ts';
import { QuestionLoop } from '../../src/interview/question-loop.ts';
import { tasksNamed } from '../data/catalogue.ts';
import { inputOf, type Row } from '../data/task.ts';
import { mean, percent, whole } from '../support/figures.ts';
import { numbered, truthOf } from '../support/jobs.ts';
import { type LoadedTask, playBack, type Recording, recordingOf, startRun } from '../support/recording.ts';
import { withSettings } from '../support/settings.ts';
import { inTurn, type Suite } from '../support/suite.ts';

interface Measure {
  readonly name: string;
  readonly tasks: string;
  readonly runs: number;
  readonly changes: readonly string[];
  readonly options: InterviewOptions;
  /** `certified` holds the predictions that were certified, if any were. */
  figure(labels: number, certified: PoolPredictions | undefined, task: LoadedTask): number;
  shown(figure: number): string;
}

const [WORDS, MOST_ROWS, RECORDINGS, BUDGET] = ['news_sports sms_spam snips_intents', 6000, 2, 2000];

const LABELS: Pick<Measure, 'figure' | 'shown'> = {
  figure: (labels, certified) => (certified ? labels : BUDGET),
  shown: whole,
};

const shareFound = (metric: 'recall' | 'precision'): Pick<Measure, 'figure' | 'shown'> => ({
  shown: (share) => percent(share, 0),
  figure(_, certified, { labels, positive }) {
    const counted = [...labels.keys()].filter(
      (row) => (metric === 'recall' ? labels[row] : certified?.classOf(row)) === positive,
    );
    return counted.filter((row) => certified?.classOf(row) === labels[row]).length / Math.max(1, counted.length);
  },
});

const MEASURES: readonly Measure[] = [
  {
    name: 'Labels to certify 95%',
    tasks: WORDS,
    runs: 12,
    changes: ['learningRate=0', 'optimism=0'],
    options: { accuracy: 0.95, budget: BUDGET },
    ...LABELS,
  },
  {
    name: 'Certified within 220 labels',
    tasks: WORDS,
    runs: 12,
    changes: ['reserve=0'],
    options: { accuracy: 0.95, budget: 220 },
    figure: (_, certified) => Number(certified !== undefined),
    shown: (share) => percent(share, 0),
  },
  {
    name: 'Recall at a precision of 90%',
    tasks: 'occupancy_light',
    runs: 8,
    changes: ['safePrecisionLoad=0'],
    options: { precision: 0.9, positive: '1', budget: 400 },
    ...shareFound('recall'),
  },
  {
    name: 'Precision at a recall of 90%',
    tasks: 'occupancy_light',
    runs: 4,
    changes: ['safeLoad=0.85'],
    options: { recall: 0.9, positive: '1', budget: 600 },
    ...shareFound('precision'),
  },
  {
    name: 'Labels for a hopeless target',
    tasks: 'titanic_fare',
    runs: 4,
    changes: [`labelsBeforeGivingUp=${BUDGET}`],
    options: { accuracy: 0.95, budget: BUDGET },
    figure: (labels) => labels,
    shown: whole,
  },
];

interface Prepared {
  readonly task: LoadedTask;
  /** A cut-off's learner is quick enough to need none. */
  readonly recordings: readonly Recording[];
}

async function prepare(rows: readonly Row[]): Promise<Prepared> {
  const [input, [column]] = [inputOf(rows), Object.keys(rows[0])];
  const builder = plainBuilder(input, { columns: [column, 'row'], shown: [column] });
  for (const [at, row] of rows.entries()) builder.add([row[column], String(at)]);
  const task = { dataset: builder.build(), labels: rows.map(({ label }) => label), positive: '1' };
  const seeds = 'score' in input ? [] : [...Array(RECORDINGS).keys()];
  return { task, recordings: await inTurn(seeds, (seed) => recordingOf(task, seed)) };
}

async function figureOf(measure: Measure, { task, recordings }: Prepared, seed: number): Promise<number> {
  const [job, recording] = [startRun(task, { ...measure.options, seed }), recordings.at(seed % RECORDINGS)];
  if (recording) playBack(job, recording, task.labels.length);
  await conduct(new QuestionLoop(job), (row) => task.labels[row], { concurrency: recording ? 5 : 1 });
  const { running } = job.agenda.course;
  const certified = running?.isMet ? running.sequence.chosen.predictions : undefined;
  return measure.figure(job.register.log.entries.length, certified, task);
}

/** The mean labels to a verdict on a rule from 200 labels, whose target allows 1.6 times its errors. */
async function auditCost(rows: readonly Row[], seeds: readonly number[]): Promise<number> {
  const { rule } = learn(
    rows.map((row, at) => ({ ...row, label: at < 200 ? row.label : '' })),
    { text: 'text', label: 'label' },
  );
  const accuracy = Number((1 - 1.6 * mean(rows.map((row) => Number(predict(rule, row) !== row.label)))).toFixed(3));
  return mean(await inTurn(seeds, async (seed) => (await audit(rule, rows, { accuracy, seed }, truthOf)).labelsUsed));
}

export const run: Suite = async (bench) => {
  const [prepared, lines] = [new Map<string, Prepared>(), [['Measure', 'Change', 'As set', 'Changed']]];
  for (const measure of bench.chosen(MEASURES)) {
    const tasks = await inTurn(tasksNamed(measure.tasks), async (task) => {
      const ready = prepared.get(task.name) ?? (await prepare(bench.rows(task).slice(0, MOST_ROWS)));
      prepared.set(task.name, ready);
      return ready;
    });
    async function overall(): Promise<string> {
      const figures = await inTurn(tasks, (one) =>
        inTurn(bench.seeds(measure.runs), (seed) => figureOf(measure, one, seed)),
      );
      return measure.shown(mean(figures.flat()));
    }
    const asSet = await overall();
    for (const change of measure.changes)
      lines.push(
        bench.shown([measure.name, `\`${change}\``, asSet, await withSettings([`PLANNING.${change}`], overall)]),
      );
  }
  const auditing = async (): Promise<string> =>
    whole(
      mean(
        await inTurn(tasksNamed(WORDS), (task) =>
          auditCost(numbered(bench.rows(task).slice(0, MOST_ROWS)), bench.seeds(12)),
        ),
      ),
    );
  const change = 'closestWeight=1';
  lines.push([
    'Labels to audit a rule',
    `\`${change}\``,
    await auditing(),
    await withSettings([`PLANNING.${change}`], auditing),
  ]);
  return { planner: lines };
};
