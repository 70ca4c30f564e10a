// The wall time and peak memory of whole jobs, from file to file, each beside its peer's.

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { tasksNamed } from '../data/catalogue.ts';
import type { Row } from '../data/task.ts';
import { install, ONE_THREAD, runPeer } from '../peers/peer.ts';
import { build, scratchFolder, type Timed, timed } from '../support/command.ts';
import { ratiosHeadline, whole } from '../support/figures.ts';
import { ROOT } from '../support/folders.ts';
import { NUMBER_COLUMNS, writeNumbers, writePeople, writeTexts } from '../support/large-tables.ts';
import type { Suite } from '../support/suite.ts';

/** A job's table is in.csv. One that writes none goes on with the table and the rule of the job before. */
interface Job {
  readonly name: string;
  readonly command: string;
  /** A function of speed.py. */
  readonly peer: string;
  write?(path: string): void;
}

const [MILLION, QUESTIONS] = [1_000_000, 200];
const APPLY = { command: 'apply rule.json in.csv --out /dev/null', peer: 'apply' };

function jobsOn(rowsOf: (task: string) => Row[]): Job[] {
  const asking = (task: string): Job => ({
    name: `Ask ${QUESTIONS} questions about ${task}`,
    write: (path) => writeFileSync(path, Papa.unparse(rowsOf(task))),
    command: `ask in.csv --text text --answers-from label --budget ${QUESTIONS} --concurrency 1`,
    peer: 'ask',
  });
  return [
    {
      name: 'Learn from a million texts',
      write: (path) => writeTexts(path, rowsOf('subjectivity'), MILLION),
      command: 'learn in.csv --text text --label given',
      peer: 'learn',
    },
    { name: 'Apply the rule to those texts', ...APPLY },
    {
      name: 'Learn from a million rows of 20 numbers',
      write: (path) => writeNumbers(path, MILLION),
      command: `learn in.csv --numbers ${NUMBER_COLUMNS} --label given`,
      peer: 'learn',
    },
    { name: 'Apply the rule to those rows', ...APPLY },
    asking('subjectivity'),
    asking('hausa_news'),
    {
      name: 'Deduplicate 100,000 people',
      write: (path) => writePeople(path, MILLION / 10),
      command: 'match in.csv --id id --budget 0 --out out.csv',
      peer: 'match',
    },
  ];
}

function timedPeer(name: string, path: string): Timed {
  const start = performance.now();
  const peakMiB =
    name === 'ask'
      ? runPeer<number>('speed.ask', { path, budget: QUESTIONS }, ONE_THREAD)
      : runPeer<number>(`speed.${name}`, { path });
  return { seconds: (performance.now() - start) / 1000, peakMiB };
}

const middle = (runs: readonly Timed[]): Timed => runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];

export const run: Suite = async (bench) => {
  build();
  install('--force-reinstall', '--no-deps', join(ROOT, 'python'));
  install(join(ROOT, 'python'));
  const [folder, rowsOf] = [scratchFolder(), (task: string) => bench.rows(tasksNamed(task)[0])];
  const some = rowsOf('finance_news').slice(0, 2000);
  const request = { texts: some.map(({ text }) => text), labels: some.map(({ label }) => label) };
  const inPython = runPeer<number[][]>('speed.classifiers', request, ONE_THREAD).map((seconds, at) => ({
    name: `Python's \`${['fit', 'predict'][at]}\`, on 1,000 texts`,
    cells: seconds.map((time) => `${whole(1000 * time)} ms`),
    ratio: seconds[0] / seconds[1],
  }));
  const fromFiles = jobsOn(rowsOf).map(({ name, command, peer, write }) => {
    write?.(join(folder, 'in.csv'));
    // The two take turns, since a machine's speed drifts.
    const runs = bench.seeds(3).map(() => {
      for (const kept of write ? ['rule.json', 'rule.labels.jsonl', 'out.csv'] : [])
        rmSync(join(folder, kept), { force: true });
      return [timed(folder, command), timedPeer(peer, join(folder, 'in.csv'))];
    });
    const [ours, theirs] = [0, 1].map((side) => middle(runs.map((pair) => pair[side])));
    const cells = [ours, theirs].map(({ seconds, peakMiB }) => `${seconds.toFixed(1)} s, ${whole(peakMiB)} MiB`);
    bench.shown([name, ...cells]);
    return { name, cells, ratio: ours.seconds / theirs.seconds };
  });
  const all = [...fromFiles, ...inPython];
  return {
    speed: [
      ['Job', 'fewlabel', 'The peer', 'Ratio of times'],
      ...all.map(({ name, cells, ratio }) => [name, ...cells, ratio.toFixed(2)]),
    ],
    headlines: [
      ratiosHeadline(
        'Time',
        'scikit-learn and Splink',
        all.map(({ ratio }) => ratio),
      ),
    ],
  };
};
