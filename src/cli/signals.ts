const STATUSES = { SIGINT: 130, SIGTERM: 143 };

let isInterviewing = false;

/** A signal would end the process at once. Exiting instead lets temporary files be removed. */
export async function exitingOnSignal<Value>(work: () => Promise<Value>): Promise<Value> {
  const exit = (signal: keyof typeof STATUSES): void => {
    // An interview that is listening too will finish and save by itself.
    if (!isInterviewing) process.exit(STATUSES[signal]);
  };
  process.on('SIGINT', exit).on('SIGTERM', exit);
  try {
    return await work();
  } finally {
    process.off('SIGINT', exit).off('SIGTERM', exit);
  }
}

/** The first Ctrl-C lets the work in hand finish and be saved. A second one ends the process. */
export async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const interrupt = (): void => (controller.signal.aborted ? process.exit(STATUSES.SIGINT) : controller.abort());
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  isInterviewing = true;
  try {
    await work(controller.signal);
  } finally {
    isInterviewing = false;
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
