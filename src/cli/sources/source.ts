import type { FileInterview } from '../../sources/file-interview.ts';
import type { LoadFlags } from '../load.ts';

export interface SourceFlags extends LoadFlags {
  readonly web?: boolean;
  readonly port?: number;
  readonly answersCmd?: string;
  readonly llm?: string;
  readonly prompt?: string;
  readonly concurrency?: number;
  readonly timeout?: number;
  readonly budget?: number;
  readonly more?: number;
}

/** Where answers come from. */
export interface Source {
  /** As the journal records it. */
  readonly name: string;
  /** Resolves to any fields that it adds to the JSON output. */
  run(fileInterview: FileInterview): Promise<object | undefined>;
}

/** The first Ctrl-C lets the work in hand finish and be saved. A second one ends the process. */
export async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const interrupt = (): void => (controller.signal.aborted ? process.exit(130) : controller.abort());
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    await work(controller.signal);
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
