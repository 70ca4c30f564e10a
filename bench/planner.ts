// What each of the planner's settings is worth. docs/how-it-works/planner.md gives the method.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { conduct } from '../src/api/conduct.ts';
import { plainBuilder } from '../src/data/dataset/dataset.ts';
import type { AnswerLog, AttemptState } from '../src/data/journal/answer-log.ts';
import { QuestionLoop } from '../src/interview/question-loop.ts';
import { readTask } from './labels/tasks.ts';
import { type LoadedTask, playBack, type Recording, recordingOf, startRun, withSettings } from './planner/recording.ts';
import { SUITES, type Suite } from './planner/suites.ts';

const list = { type: 'string', multiple: true } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    suite: list,
    set: list,
    runs: { type: 'string', default: '16' },
    trace: { type: 'boolean' },
    live: { type: 'boolean' },
  },
});
const [folder, cache] = positionals;
if (cache === undefined) {
  console.error(
    'Usage: npm run bench:planner -- DIR CACHE_DIR [--suite NAME]… [--set SETTING=VALUE,…]… [--runs N] [--live] [--trace]',
  );
  process.exit(2);
}
mkdirSync(cache, { recursive: true });

const [MOST_ROWS, RECORDINGS] = [6000, 2];

function loadTask(suite: Suite, name: string): LoadedTask {
  const { columns, cells, labels: all } = readTask(join(folder, suite.folder, `${name}.csv`));
  const input =
    suite.folder === 'scores'
      ? { score: 'score' }
      : columns[0] === 'text'
        ? { text: columns, categories: [] }
        : { text: [], categories: columns };
  const builder = plainBuilder(input, { columns: [...columns, 'row'], shown: columns });
  const labels = all.slice(0, MOST_ROWS);
  for (const row of labels.keys()) builder.add([...cells[row], String(row)]);
  const sizeOf = (label: string): number => labels.filter((other) => other === label).length;
  const [rarest] = [...new Set(labels)].sort((left, right) => sizeOf(left) - sizeOf(right));
  return { dataset: builder.build(), labels, positive: suite.folder === 'scores' ? '1' : rarest };
}

function describeAttempt({ at, record, surprise }: AttemptState, log: AnswerLog): string {
  const [before, own] = [
    log.entries.filter((entry) => entry.at < at),
    log.entries.filter((entry) => entry.record.attempt === record.id),
  ];
  return `after ${before.length}, ${own.length} draws${surprise ? `, surprise ${surprise.toFixed(1)}` : ''}`;
}

async function figureOf(
  suite: Suite,
  task: LoadedTask,
  seed: number,
  recording: Recording | undefined,
): Promise<number> {
  const run = startRun(task, suite.job, { ...suite.options(task), seed });
  if (recording) playBack(run, recording, task.labels.length);
  const interview = new QuestionLoop(run);
  await conduct(interview, (row) => task.labels[row], { concurrency: recording ? 5 : 1 });
  const { running } = run.agenda.course;
  if (values.trace)
    console.log(
      `    ${run.register.log.entries.length}: ${run.register.log.attempts.map((state) => describeAttempt(state, run.register.log)).join('; ')}`,
    );
  const certified = running?.isMet ? running.sequence.chosen.predictions : undefined;
  return suite.figure({ labels: run.register.log.entries.length, certified }, task);
}

const mean = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b) / numbers.length;

for (const name of values.suite ?? Object.keys(SUITES)) {
  const suite = SUITES[name];
  const tasks: { task: LoadedTask; recordings: Recording[] }[] = [];
  for (const taskName of suite.tasks) {
    const [task, recordings] = [loadTask(suite, taskName), [] as Recording[]];
    for (let seed = 0; suite.folder === 'tokens' && !values.live && seed < RECORDINGS; seed++)
      recordings.push(await recordingOf(task, suite.job, seed, join(cache, `${taskName}.${suite.job}.${seed}`)));
    tasks.push({ task, recordings });
  }
  console.log(`${name}: ${suite.tasks.join(', ')}`);
  for (const variant of ['', ...(values.set ?? [])]) {
    const changes = Object.fromEntries(
      Array.from(variant.matchAll(/(\w+)=([^,]+)/g), ([, key, value]) => [key, Number(value)]),
    );
    const means: number[] = [];
    for (const { task, recordings } of tasks) {
      const figures: number[] = [];
      for (let seed = 0; seed < Number(values.runs); seed++)
        figures.push(await withSettings(changes, () => figureOf(suite, task, seed, recordings[seed % RECORDINGS])));
      means.push(mean(figures));
    }
    const overall = suite.unit === 'labels' ? Math.exp(mean(means.map(Math.log))) : mean(means);
    const shown = (figure: number): string => figure.toFixed(suite.unit === 'labels' ? 0 : 3).padStart(6);
    console.log(`  ${(variant || 'as set').padEnd(44)}${shown(overall)}  |${means.map(shown).join('')}`);
  }
}
