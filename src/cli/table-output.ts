import { once } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { printable } from '../common/wording.ts';
import { writeAtomically } from '../files/atomic-file.ts';
import { exitingOnSignal } from './signals.ts';

/** Writes a table's text to a file, whole or not at all, or else to standard output. */
export async function writeTable(pieces: AsyncIterable<string>, out: string | undefined): Promise<void> {
  if (out !== undefined)
    return exitingOnSignal(() =>
      writeAtomically(out, /\.gz$/i.test(out) ? pipeline(Readable.from(pieces), createGzip(), () => {}) : pieces),
    );
  for await (const piece of pieces) {
    const text = process.stdout.isTTY ? piece.split('\n').map(printable).join('\n') : piece;
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  }
}
