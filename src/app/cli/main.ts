#!/usr/bin/env node
import { execute } from '../jobs/run-job.ts';
import { EXIT, runCommandLine } from './command-line.ts';
import { executeOnThread } from './job-thread.ts';
import { tell } from './output.ts';
import { SIGNAL_STATUSES, type Signal } from './signals.ts';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') tell(`fewlabel: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed);
});

/** At the terminal, Ctrl-C is a key. A job that asks nothing has nothing to save, so a signal simply ends it. */
const asksAwayFromTerminal = (options: object): boolean =>
  ['web', 'answersFrom', 'answersFile', 'answersCmd', 'llm'].some((name) => Reflect.get(options, name) !== undefined);

function cutShort(signal: Signal): never {
  tell(
    'fewlabel: Stopped before the result was saved. Every answer is in the journal, so run the same command to go on.',
  );
  process.exit(SIGNAL_STATUSES[signal]);
}

process.exitCode = await runCommandLine(process.argv.slice(2), (job, options, host, needsResult) =>
  job === 'open' || asksAwayFromTerminal(options)
    ? executeOnThread({ job, options, width: host.width, needsResult }, host, cutShort)
    : execute(job, options, host),
);
