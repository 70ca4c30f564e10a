import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Papa from 'papaparse';
import type { Changed, PageState } from '../../src/app/web/protocol.ts';
import { randomStream } from '../../src/base/math/random.ts';
import { SerialQueue } from '../../src/base/serial-queue.ts';
import type { Row } from '../data/task.ts';
import { scratchFolder, served } from './command.ts';

const [PEOPLE, ROWS, SECONDS, SLIPS] = [20, 100_000, 60, 0.03];

/** The milliseconds from each answer to the next row and to word that it was saved, while a team answers once a second. */
export async function teamWaits(source: readonly Row[]): Promise<{ waits: number[]; savings: number[] }> {
  const classes = [...new Set(source.map(({ label }) => label))];
  const [cwd, random] = [scratchFolder(), randomStream('team')];
  // Each copy of a text gains a word, so that no two rows are equal.
  const texts = Array.from({ length: ROWS }, (_, row) => ({
    text: `${source[row % source.length].text} n${row % 9973}`,
  }));
  writeFileSync(join(cwd, 'in.csv'), Papa.unparse(texts));
  const names = Array.from({ length: PEOPLE }, (_, at) => `person${at}`);
  const job = `label in.csv --text text --accuracy 0.97 --out out.csv --classes ${classes} --people ${names}`;
  const { server, addresses } = await served(cwd, job, 1 + PEOPLE);
  const [leader, ...links] = addresses;

  const [waits, savings, until] = [[] as number[], [] as number[], performance.now() + 1000 * SECONDS];
  const stateAt = async (link: string): Promise<PageState> =>
    (await fetch(`${link}state`)).json() as Promise<PageState>;
  let isOver = false;

  async function lead(): Promise<void> {
    while (!isOver && performance.now() < until) {
      const { ending, isAuditing } = await stateAt(leader);
      isOver = ending !== undefined;
      if (!isAuditing) void fetch(`${leader}preview`).catch(() => {});
      await pause(1500);
    }
  }

  /** As the page does, it goes on to a row in hand while its answers are sent in turn. */
  async function answer(link: string): Promise<void> {
    let state = await stateAt(link);
    const [answered, queue] = [new Set<number>(), new SerialQueue()];
    const open = (): number | undefined =>
      [state, ...(state.member?.upcoming ?? [])]
        .map(({ question }) => question?.index)
        .find((index) => index !== undefined && !answered.has(index));
    await pause(1000 * random());
    for (let index = open(); index !== undefined && performance.now() < until; index = open()) {
      const label =
        random() < SLIPS ? classes[Math.floor(random() * classes.length)] : source[index % source.length].label;
      const [start, body] = [
        performance.now(),
        JSON.stringify({ version: 0, change: { action: 'answer', index, label } }),
      ];
      answered.add(index);
      const saved = queue.run(async () => {
        ({ state } = (await (await fetch(`${link}change`, { method: 'POST', body })).json()) as Changed);
        savings.push(performance.now() - start);
      });
      for (let isSaved = false; open() === undefined && !isOver && performance.now() < until; ) {
        if (isSaved) state = await stateAt(link);
        isSaved = await Promise.race([saved.then(() => true), pause(5, false)]);
        if (isSaved && open() === undefined) await pause(100);
      }
      if (!isOver) waits.push(performance.now() - start);
      // People do not keep time with each other, so the pause is a second only on average.
      await pause(500 + 1000 * random());
    }
    await queue.run(async () => {});
    if (answered.size === 0) throw new Error('Someone was given no row.');
  }

  await Promise.all([lead(), ...links.map(answer)]);
  server.kill('SIGKILL');
  return { waits, savings };
}
