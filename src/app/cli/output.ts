// Results go to standard output; progress and warnings go to standard error.

import { once } from 'node:events';
import { spell, withSpeltWarnings } from '../../base/messages.ts';
import { printable, withEscapes } from '../../base/wording.ts';
import { FLAG_SPELLING } from './flag-spelling.ts';

/** A terminal's line is redrawn often; a log gets a new line now and then. */
const PROGRESS_INTERVAL_MS = process.stderr.isTTY ? 200 : 5000;
let lastProgress = Date.now();
let isProgressShown = false;
let showsRows = false;

function clearProgress(): void {
  if (isProgressShown) process.stderr.write('\r\x1b[K');
  isProgressShown = false;
}

/** Says nothing about work that is over quickly. With `now`, a terminal shows it at once, before work that blocks. */
export function showProgress(message: string | (() => string), now: boolean = false): void {
  if (showsRows) return;
  if (Date.now() - lastProgress < PROGRESS_INTERVAL_MS && !(now && process.stderr.isTTY)) return;
  lastProgress = Date.now();
  clearProgress();
  isProgressShown = process.stderr.isTTY;
  process.stderr.write(printable(typeof message === 'string' ? message : message()) + (isProgressShown ? '' : '\n'));
}

export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${spell(message, FLAG_SPELLING).split('\n').map(printable).join('\n')}\n`);
}

export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${text}\n`);
}

/** JSON leaves some control characters as they are, and a terminal would act on them. */
export function printJson(value: object): void {
  print(withEscapes(JSON.stringify(withSpeltWarnings(value, FLAG_SPELLING)), /\p{Cc}/gu));
}

export async function printTable(pieces: AsyncIterable<string>): Promise<void> {
  clearProgress();
  showsRows = process.stdout.isTTY;
  for await (const piece of pieces) {
    if (!process.stdout.write(showsRows ? piece.split('\n').map(printable).join('\n') : piece))
      await once(process.stdout, 'drain');
  }
}
