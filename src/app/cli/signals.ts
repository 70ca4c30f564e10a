export const SIGNAL_STATUSES = { SIGINT: 130, SIGTERM: 143 };

export type Signal = keyof typeof SIGNAL_STATUSES;

/** Gives SIGINT and SIGTERM to `listener` for as long as some work takes. */
export async function hearingSignals<Value>(
  listener: (signal: Signal) => void,
  work: () => Promise<Value>,
): Promise<Value> {
  process.on('SIGINT', listener).on('SIGTERM', listener);
  try {
    return await work();
  } finally {
    process.off('SIGINT', listener).off('SIGTERM', listener);
  }
}

/** A signal would end the process at once. Exiting instead lets temporary files be removed. */
export function exitingOnSignal<Value>(work: () => Promise<Value>): Promise<Value> {
  return hearingSignals((signal) => process.exit(SIGNAL_STATUSES[signal]), work);
}
