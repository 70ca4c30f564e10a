// A statement waits for a lock for as long as another session holds it, and the server says nothing meanwhile.

import { setTimeout } from 'node:timers/promises';
import type { Client } from 'pg';
import { listed, printable, quoted } from '../../../base/wording.ts';

const PATIENCE_MS = 1000;

/** The other session's statement is left out, since it may hold a password. */
const BLOCKERS = `SELECT relation::regclass AS relation, blocker, concat_ws(', ', usename, nullif(application_name, '')) AS who
  FROM pg_locks waiting, unnest(pg_blocking_pids(waiting.pid)) AS blocker LEFT JOIN pg_stat_activity other ON other.pid = blocker
  WHERE waiting.pid = $1 AND NOT granted ORDER BY blocker`;

interface Watched {
  /** The address without its password. */
  readonly name: string;
  /** The server's process that runs the statements. */
  readonly pid: string;
  connect(): Promise<Client>;
  say(sentence: string): void;
}

/** Gives a statement's result. While that is slow to come, a second connection looks for a lock that holds it up. */
export async function tellingOfLocks<Result>(statement: Promise<Result>, watched: Watched): Promise<Result> {
  const done = new AbortController();
  // The server may have no second connection to spare, which is no reason to stop reading.
  tellOfLock(watched, done.signal).catch(() => {});
  return statement.finally(() => done.abort());
}

async function tellOfLock({ name, pid, connect, say }: Watched, signal: AbortSignal): Promise<void> {
  const pause = (): Promise<void> => setTimeout(PATIENCE_MS, undefined, { signal });
  await pause();
  const client = await connect();
  try {
    for (; ; await pause()) {
      const { rows } = await client.query(BLOCKERS, [pid]);
      if (rows.length === 0 || signal.aborted) continue;
      const what = rows[0].relation === null ? '' : ` on ${quoted(rows[0].relation)}`;
      const blockers = listed(rows.map(({ blocker, who }) => `process ${blocker}${who && ` (${printable(who)})`}`));
      return say(
        `Waiting for a lock${what} in ${name}, behind ${blockers}. Reading goes on when that lock is released.`,
      );
    }
  } finally {
    await client.end();
  }
}
