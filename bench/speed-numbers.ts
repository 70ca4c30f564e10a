// Time and peak memory on a million rows of 20 numbers, beside pandas with scikit-learn's forest.
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { randomStream } from '../src/base/math/random.ts';
import { type Timed, timed } from './command.ts';

const ROWS = 1_000_000;
const COLUMNS = Array.from({ length: 20 }, (_, at) => `x${at}`);
const PEER = fileURLToPath(new URL('forest.py', import.meta.url));

function writeTable(file: string): void {
  const [output, random] = [openSync(file, 'w'), randomStream('numbers')];
  writeSync(output, `${COLUMNS},label,given\n`);
  for (let start = 0; start < ROWS; start += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, at) => {
      const numbers = COLUMNS.map(() => 10 * random());
      const label = numbers[0] + numbers[1] + numbers[2] + random() > 17 ? 'yes' : 'no';
      return `${numbers.map((number) => number.toFixed(4))},${label},${start + at < 100 ? label : ''}\n`;
    });
    writeSync(output, lines.join(''));
  }
  closeSync(output);
}

/** `python` must have pandas and scikit-learn. */
export function compareOnNumbers(folder: string, python: string): void {
  writeTable(join(folder, 'numbers.csv'));
  const peer = (step: string): Omit<Timed, 'stdout'> => {
    const start = performance.now();
    const peak = Number(execFileSync(python, [PEER, step, 'numbers.csv'], { cwd: folder, encoding: 'utf8' }));
    return { seconds: (performance.now() - start) / 1000, peakMiB: Math.round(peak / 1024) };
  };
  const steps = {
    'learn, fewlabel': () => timed(folder, `learn numbers.csv --numbers ${COLUMNS} --label given`),
    'learn, the peer': () => peer('learn'),
    'apply, fewlabel': () => timed(folder, 'apply rule.json numbers.csv --out /dev/null'),
    'apply, the peer': () => peer('apply'),
  };
  for (const [name, run] of Object.entries(steps)) {
    const { seconds, peakMiB } = run();
    console.log(`${name.padEnd(28)} ${seconds.toFixed(2).padStart(6)} s ${String(peakMiB).padStart(5)} MiB`);
  }
}
