import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { EncoderOptions } from '../../api/options.ts';
import type { Spelling } from '../../base/messages.ts';
import { writeAtomically } from '../../io/files/atomic-file.ts';
import type { Table } from '../../io/table/table.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { FileInterview } from '../person/file-interview.ts';

/** A program whose own functions take part in a job. */
export interface Client {
  readonly source?: ClientSource;
  readonly encoder?: EncoderOptions;
  /** Shows the address of the page. */
  showPage(url: string): void;
}

/** Which rows a question is about. One about matches has the side and the place of its record, and then of each candidate. */
export interface Asked {
  readonly index: number;
  readonly records?: [side: number, place: number][];
}

export interface ClientSource {
  readonly name: string;
  /** The client has the rows, so it is told only which they are, and which of their columns to show. */
  label(question: Asked, columns: readonly string[]): Promise<string | undefined>;
}

/** What a job needs of the program that runs it. Messages hold placeholders for options, which `spelling` fills in. */
export interface Host {
  readonly spelling?: Spelling;
  /** Set if another program runs the job, on objects of its own. */
  readonly client?: Client;
  /** Set if the job was started on a page, which then shows its questions too. It resolves when the job is to end. */
  servePage?(fileInterview: FileInterview): Promise<void>;
  /** Where to wrap prose. */
  readonly width?: number;
  note(message: string): void;
  warn(warnings: readonly string[]): void;
  /** With `now`, it is shown at once, before work that blocks. */
  progress(message: string | (() => string), now?: boolean): void;
  /** Takes a table that has no file to go to. */
  write(pieces: AsyncIterable<string>): Promise<void>;
  /** Runs an interview, whose signal asks it to save what it has and end. */
  untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void>;
  /** Runs work that has temporary files, which an interruption must not leave behind. */
  withCleanUp(work: () => Promise<void>): Promise<void>;
}

/** What a job gives back. */
export interface Report<Result> {
  readonly result: Result;
  /** The result for a person. */
  readonly prose?: string;
  readonly warnings?: readonly string[];
  /** It is `short` if a target was not certified or a table has moved. */
  readonly status?: 'done' | 'short' | 'failed';
}

export const statusOf = (certificate: Certificate | undefined): Report<unknown>['status'] =>
  (certificate?.verdict ?? 'met') === 'met' ? 'done' : 'short';

/** Writes a table to a file, whole or not at all. With no file it is CSV, which goes to the host. */
export function writeTable(
  pieces: AsyncIterable<string | Uint8Array>,
  out: string | undefined,
  host: Host,
): Promise<void> {
  if (out === undefined) return host.write(pieces as AsyncIterable<string>);
  const zipped = (): AsyncIterable<Uint8Array> => pipeline(Readable.from(pieces), createGzip(), () => {});
  return host.withCleanUp(() => writeAtomically(out, /\.gz$/i.test(out) ? zipped() : pieces));
}

export function noteOnTable({ name, notes }: Table, host: Host): void {
  for (const sentence of notes.takeNew()) host.note(`${name}: ${sentence}`);
}
