// One command, from its words to its exit status.

import { existsSync } from 'node:fs';
import { CommanderError } from 'commander';
import { InputError, spell, templateOf } from '../../base/messages.ts';
import type { Host, Report } from '../jobs/host.ts';
import { execute, warner } from '../jobs/run-job.ts';
import { JOBS, type JobName } from '../jobs/schemas.ts';
import { FLAG_SPELLING } from './flag-spelling.ts';
import { print, printJson, printTable, showProgress, tell } from './output.ts';
import { createProgram } from './program.ts';
import { HOW_TO_START } from './short-help.ts';
import { exitingOnSignal } from './signals.ts';

export const EXIT = { done: 0, failed: 1, wrongInput: 2, short: 3 } as const;

type Executor = (job: JobName, options: object, host: Host, needsResult: boolean) => Promise<Report<object>>;

/** A word that is no command is taken for a table if it exists or looks like a path. Any other is likely to be a misspelt command. */
const namesTable = (word: string): boolean =>
  !Object.hasOwn(JOBS, word) && word !== 'help' && !word.startsWith('-') && (/[./\\]/.test(word) || existsSync(word));

export async function runCommandLine(words: readonly string[], executor: Executor = execute): Promise<number> {
  let exitStatus: number = EXIT.done;
  async function run(job: JobName, options: object, json: boolean): Promise<void> {
    const host: Host = {
      spelling: FLAG_SPELLING,
      width: Math.min(process.stdout.columns || 100, 120),
      note: tell,
      warn: warner(tell, FLAG_SPELLING),
      progress: showProgress,
      write: json
        ? () => Promise.reject(new InputError('--json prints the counts, so the rows need --out FILE.'))
        : printTable,
      untilInterrupted: (work) => work(new AbortController().signal),
      withCleanUp: exitingOnSignal,
    };
    const { result, prose, warnings = [], status = 'done' } = await executor(job, options, host, json);
    if (json) printJson(result);
    else if (prose !== undefined) print(spell(prose, FLAG_SPELLING));
    host.warn(warnings);
    exitStatus = EXIT[status];
  }

  if (words.length === 0) {
    print(HOW_TO_START);
    return EXIT.done;
  }
  try {
    await createProgram(run).parseAsync(namesTable(words[0]) ? ['open', ...words] : words, { from: 'user' });
    return exitStatus;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.wrongInput;
    tell(`fewlabel: ${process.env.FEWLABEL_DEBUG ? (error as Error).stack : templateOf(error)}`);
    return error instanceof InputError ? EXIT.wrongInput : EXIT.failed;
  }
}
