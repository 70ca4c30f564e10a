// A certificate is about one source's answers, so a program that has changed must not pass for the one that gave them.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { binomialAtLeast } from '../../../base/math/binomial.ts';
import { option } from '../../../base/messages.ts';
import { counted } from '../../../base/wording.ts';
import type { AnswerLog } from '../../../data/journal/answer-log.ts';
import { consistencyOf, rowsToRecheck } from '../../../data/journal/rechecks.ts';
import type { RunRecord } from '../../../data/journal/record.ts';
import { classKey } from '../../../rule/class-spelling.ts';
import { isVersionOf, type Source, sourceNamed, sourceVersion } from '../../../rule/source.ts';
import type { Host } from '../host.ts';

type Fingerprint = NonNullable<RunRecord['program']>['fingerprint'];

/** A larger file is an interpreter or a model, and its size stands for its content. */
const MOST_HASHED_BYTES = 16_000_000;

/** A program has changed if it would differ from itself so often with less than this chance. */
const SIGNIFICANCE = 0.02;

/** How many known rows to put to a program again, and how. */
export interface Probe {
  readonly rows: number;
  ask(row: number): Promise<string | undefined>;
}

export const shortHash = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

/** A hash of each file that a command names, except as the place to redirect its output to. The keys are hashes too, since a word may be a secret. */
export function filesNamedBy(command: string): Fingerprint {
  const words = Array.from(command.matchAll(/(>\s*)?(?:"([^"]*)"|'([^']*)'|([^\s"'<>|;&()=]+))/g)).flatMap(
    ([, redirection, double, single, bare]) => (redirection ? [] : (double ?? single ?? bare)),
  );
  const hashes = words.flatMap((word) => {
    try {
      const file = statSync(word);
      return file.isFile()
        ? [[shortHash(word), shortHash(file.size > MOST_HASHED_BYTES ? String(file.size) : readFileSync(word))]]
        : [];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(hashes);
}

/** The latest version of a program that has this fingerprint and still answers as it did, or else a new one. */
export async function currentVersion(
  base: Source,
  fingerprint: Fingerprint,
  log: AnswerLog,
  host: Host,
  probe: Probe,
): Promise<Source> {
  const earlier = log.records.flatMap(({ record }) =>
    record.type === 'columns' && record.program && isVersionOf(record.program.name, base) ? record.program : [],
  );
  // A file that the command has since created, such as a log, was no part of the first fingerprint and is never compared.
  const alike = earlier.filter((one) =>
    Object.entries(one.fingerprint).every(([key, hash]) => fingerprint[key] === hash),
  );
  if (earlier.length === 0 || 'name' in fingerprint) alike.unshift({ name: base.name, fingerprint });
  let change = `Its code, its files or its address have changed. If it answers as it did, add ${option('source', earlier.at(-1)?.name)}`;
  for (const program of new Map(alike.reverse().map((one) => [one.name, one])).values()) {
    log.run = { ...log.run, program };
    const found = await changeInAnswers(sourceNamed(program.name), log, probe);
    if (found === undefined) return sourceNamed(program.name);
    change = found;
  }
  host.warn([
    `The source is not the one that gave the journal's answers, so those still teach, but count for no certificate. ${change}.`,
  ]);
  const source = sourceVersion(base, 1 + new Set([base.name, ...earlier.map(({ name }) => name)]).size);
  log.run = { ...log.run, program: { name: source.name, fingerprint } };
  return source;
}

/** Some programs do not always agree with themselves, so the test is against the rate that this one has shown so far. */
async function changeInAnswers(source: Source, log: AnswerLog, { rows, ask }: Probe): Promise<string | undefined> {
  const [answers, before] = [log.answersOf(source), consistencyOf(log, source)];
  const replies = new Map<number, string>();
  let differing = 0;
  for (const row of rowsToRecheck(log, source, 2 * rows)) {
    // The second half is asked only to tell a slip from a change.
    if (replies.size === rows && differing === 0) break;
    const reply = await ask(row);
    if (reply === undefined) continue;
    replies.set(row, reply);
    if (classKey(reply) !== classKey(answers.get(row)?.record.label ?? '')) differing++;
  }
  // Before any recheck, a program is taken to differ from itself on one row in fifty.
  const rate = (before.rows - before.agreed + 0.5) / (before.rows + 25);
  if (binomialAtLeast(differing, replies.size, rate) < SIGNIFICANCE)
    return `Asked again about ${counted(replies.size, 'row')}, it gave another answer for ${differing}`;
  for (const [row, reply] of replies) await log.addRecheck(row, reply, source);
  return undefined;
}
