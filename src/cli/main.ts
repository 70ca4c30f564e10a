#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError, spell, templateOf } from '../common/messages.ts';
import type { Host } from '../jobs/host.ts';
import { execute } from '../jobs/run-job.ts';
import type { JobName } from '../jobs/schemas.ts';
import { FLAG_SPELLING } from './flag-spelling.ts';
import { executeOnThread } from './job-thread.ts';
import { print, printJson, printTable, showProgress, tell, warn } from './output.ts';
import { createProgram } from './program.ts';
import type { Signal } from './signals.ts';
import { exitingOnSignal, SIGNAL_STATUSES } from './signals.ts';

const EXIT = { done: 0, failed: 1, wrongInput: 2, short: 3 } as const;

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') tell(`fewlabel: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed);
});

/** At the terminal, Ctrl-C is a key. A job that asks nothing has nothing to save, so a signal simply ends it. */
const asksAwayFromTerminal = (options: object): boolean =>
  ['web', 'answersFrom', 'answersCmd', 'llm'].some((name) => Reflect.get(options, name) !== undefined);

function cutShort(signal: Signal): never {
  tell(
    'fewlabel: Stopped before the result was saved. Every answer is in the journal, so run the same command to go on.',
  );
  process.exit(SIGNAL_STATUSES[signal]);
}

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
    untilInterrupted: (work) => work(new AbortController().signal),
    withCleanUp: exitingOnSignal,
  };
  const {
    result,
    prose,
    warnings = [],
    status = 'done',
  } = await (asksAwayFromTerminal(options)
    ? executeOnThread({ job, options, width: host.width, needsResult: json }, host, cutShort)
    : execute(job, options, host));
  if (json) printJson(result);
  else if (prose !== undefined) print(spell(prose, FLAG_SPELLING));
  warn(warnings);
  process.exitCode = EXIT[status];
}

try {
  await createProgram(runAtTerminal).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongInput;
  } else {
    tell(`fewlabel: ${process.env.FEWLABEL_DEBUG ? (error as Error).stack : templateOf(error)}`);
    process.exitCode = error instanceof InputError ? EXIT.wrongInput : EXIT.failed;
  }
}
