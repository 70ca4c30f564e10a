#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError, spell, templateOf } from '../common/messages.ts';
import type { Host } from '../jobs/host.ts';
import { execute } from '../jobs/run-job.ts';
import type { JobName } from '../jobs/schemas.ts';
import { FLAG_SPELLING } from './flag-spelling.ts';
import { print, printJson, printTable, showProgress, tell, warn } from './output.ts';
import { createProgram } from './program.ts';
import { exitingOnSignal, untilInterrupted } from './signals.ts';

const EXIT = { done: 0, failed: 1, wrongInput: 2, short: 3 } as const;

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') tell(`fewlabel: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed);
});

async function runAtTerminal(job: JobName, options: object, json: boolean): Promise<void> {
  const host: Host = {
    spelling: FLAG_SPELLING,
    width: Math.min(process.stdout.columns || 100, 120),
    note: tell,
    warn,
    progress: showProgress,
    write: json
      ? () => Promise.reject(new InputError('--json prints the counts, so the rows need --out FILE.'))
      : printTable,
    untilInterrupted,
    withCleanUp: exitingOnSignal,
  };
  const { result, prose, warnings = [], status = 'done' } = await execute(job, options, host);
  if (json) printJson(result);
  else if (prose !== undefined) print(spell(prose, FLAG_SPELLING));
  warn(warnings);
  process.exitCode = EXIT[status];
}

try {
  const run = (): Promise<unknown> => createProgram(runAtTerminal).parseAsync();
  // Standard input may be kept in a temporary file.
  await (process.argv.includes('-') ? exitingOnSignal(run) : run());
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongInput;
  } else {
    tell(`fewlabel: ${process.env.FEWLABEL_DEBUG ? (error as Error).stack : templateOf(error)}`);
    process.exitCode = error instanceof InputError ? EXIT.wrongInput : EXIT.failed;
  }
}
