#!/usr/bin/env node
import { CommanderError } from 'commander';
import { InputError } from '../common/input-error.ts';
import { EXIT } from './exit-status.ts';
import { tell } from './output.ts';
import { createProgram } from './program.ts';
import { exitingOnSignal } from './signals.ts';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') tell(`fewlabel: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT.done : EXIT.failed);
});

try {
  const run = (): Promise<unknown> => createProgram().parseAsync();
  // Standard input may be kept in a temporary file.
  await (process.argv.includes('-') ? exitingOnSignal(run) : run());
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongInput;
  } else {
    const { message, stack } = error as Error;
    tell(`fewlabel: ${process.env.FEWLABEL_DEBUG ? stack : message}`);
    process.exitCode = error instanceof InputError ? EXIT.wrongInput : EXIT.failed;
  }
}
