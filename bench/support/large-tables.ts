// Generated tables for timing. In those with a column `given`, it holds the first labels and then blanks.

import { appendFileSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import type { Row } from '../data/task.ts';
import { PEOPLE_COLUMNS, people } from '../matching/people.ts';

const [GIVEN, BLOCK] = [100, 10_000];

export const NUMBER_COLUMNS = Array.from({ length: 20 }, (_, at) => `x${at}`);

/** `rowAt` gives a row's cells and then its label. The count is a multiple of the block's size. */
function writeLabelled(path: string, columns: readonly string[], count: number, rowAt: (at: number) => string[]): void {
  writeFileSync(path, `${columns},given\n`);
  for (let start = 0; start < count; start += BLOCK) {
    const rows = Array.from({ length: BLOCK }, (_, at) => {
      const cells = rowAt(start + at);
      return start + at < GIVEN ? cells : cells.with(-1, '');
    });
    appendFileSync(path, `${Papa.unparse(rows, { newline: '\n' })}\n`);
  }
}

/** Each text splices two of one class and adds an id, so the vocabulary keeps growing. */
export function writeTexts(path: string, source: readonly Row[], count: number): void {
  const random = randomStream('texts');
  const pick = (rows: readonly Row[]): Row => rows[randomIndex(random, rows.length)];
  const classes = new Map(
    [...new Set(source.map(({ label }) => label))].map((name) => [name, source.filter(({ label }) => label === name)]),
  );
  writeLabelled(path, ['text'], count, (at) => {
    const { text, label } = pick(source);
    const words = [
      ...text.split(' ').slice(0, 7),
      ...pick(classes.get(label) ?? [])
        .text.split(' ')
        .slice(-7),
    ];
    return [`${words.join(' ')} n${at.toString(36)}`, label];
  });
}

export function writeNumbers(path: string, count: number): void {
  const random = randomStream('numbers');
  writeLabelled(path, NUMBER_COLUMNS, count, () => {
    const numbers = NUMBER_COLUMNS.map(() => 10 * random());
    return [
      ...numbers.map((number) => number.toFixed(4)),
      numbers[0] + numbers[1] + numbers[2] + random() > 17 ? 'yes' : 'no',
    ];
  });
}

export function writePeople(path: string, count: number): void {
  const rows = people(count, 0).map(({ cells }, at) => [`L${at}`, ...cells]);
  writeFileSync(path, Papa.unparse([['id', ...PEOPLE_COLUMNS], ...rows], { newline: '\n' }));
}
