import { closeSync, fstatSync, fsyncSync, openSync, truncateSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, locating, option } from '../../base/messages.ts';
import type { JournalRecord } from '../../data/journal/record.ts';
import { checkRecord, DAMAGED_RECORD_REMEDY } from '../../data/journal/schema.ts';
import { fileError } from './file-errors.ts';

/** Spread this into the options of `ask` to keep its answers in a file. */
export interface JournalFile {
  /** The records that the file held when it was opened. */
  readonly journal: readonly JournalRecord[];
  /** Appends a record with the time, and returns once it is on disk. */
  readonly onRecord: (record: JournalRecord) => void;
}

/** Another run writes to the journal, so this one no longer knows what it holds and has to end. */
export class JournalTaken extends InputError {}

const RECORD_START = '{"type":"';

/** Reads a journal. A missing file is an empty journal, and is created by the first record. */
export async function openJournal(path: string): Promise<JournalFile> {
  const bytes = await readFile(path).catch((error) => {
    if (error.code === 'ENOENT') return Buffer.alloc(0);
    throw fileError(error, 'read', path);
  });
  // A power cut can leave zeros where a line was to be.
  const written = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
  const lines = new TextDecoder().decode(written).split('\n');
  const last = lines[lines.length - 1];
  // A crash can cut the last line short. Its answer was never acknowledged, so it is dropped.
  const isTorn = RECORD_START.startsWith(last.slice(0, RECORD_START.length)) && parseJson(last) === undefined;
  const journal = parseLines(path, isTorn ? lines.slice(0, -1) : lines);
  const appender = new Appender(
    path,
    bytes.length,
    isTorn ? written.lastIndexOf('\n') + 1 : written.length,
    isTorn ? '' : '\n',
  );
  return { journal, onRecord: (record) => appender.append({ ...record, time: record.time ?? now() }) };
}

const now = (): string => new Date().toISOString().replace(/\.\d+/, '');

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function parseLines(path: string, lines: readonly string[]): JournalRecord[] {
  const records: JournalRecord[] = [];
  const parseLine = (line: string): JournalRecord => {
    const value = parseJson(line);
    if (value !== undefined) return checkRecord(value, records[0]);
    if (records.length > 0) throw new InputError(`The line is not valid JSON. ${DAMAGED_RECORD_REMEDY}`);
    throw new InputError(
      `This is not the header of a journal. Restore that line, or name another file with ${option('journal')}.`,
    );
  };
  lines.forEach((line, index) => {
    const place = (): string => `${path}, line ${index + 1}`;
    if (line.trim() !== '') records.push(locating(place, () => parseLine(line)));
  });
  return records;
}

/** Takes no lock, which a killed run would leave behind. It notices a second writer by the file's size. */
class Appender {
  constructor(
    private readonly path: string,
    private expectedSize: number,
    private intactSize: number,
    /** The line end that the last record lacks, if it does. */
    private prefix: string,
  ) {}

  append(record: JournalRecord): void {
    let file: number | undefined;
    try {
      file = openSync(this.path, 'a');
      if (fstatSync(file).size !== this.expectedSize) this.giveWay(file, record);
      this.write(file, record);
    } catch (error) {
      throw fileError(error, 'write', this.path);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  private write(file: number, record: JournalRecord): void {
    // By its path, since Windows does not truncate a file that is open for appending.
    if (this.intactSize < this.expectedSize) truncateSync(this.path, this.intactSize);
    const line = Buffer.from(`${this.prefix}${JSON.stringify(record)}\n`);
    try {
      writeFileSync(file, line);
      fsyncSync(file);
    } catch (error) {
      // A full disk leaves part of a line, which the next append cuts off.
      this.expectedSize = fstatSync(file).size;
      throw error;
    }
    if (this.intactSize === 0) syncFolder(dirname(this.path));
    this.prefix = '';
    this.intactSize += line.length;
    this.expectedSize = this.intactSize;
  }

  private giveWay(file: number, record: JournalRecord): never {
    const isSaved = record.type === 'answer' && fstatSync(file).size > this.expectedSize;
    if (isSaved) {
      writeFileSync(file, `${JSON.stringify(record)}\n`);
      fsyncSync(file);
    }
    throw new JournalTaken(
      `Something else changed ${this.path} during this run, so it has stopped. Its last ${isSaved ? 'answer is saved' : 'change is not saved'}. Let one run use a journal at a time, and start this one again.`,
    );
  }
}

/** A new file survives a power cut only once its folder is on disk too. Windows cannot do this, and has no need. */
function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
