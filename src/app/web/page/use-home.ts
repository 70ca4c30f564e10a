import { useEffect, useRef } from 'preact/hooks';
import type { Connection } from './connection.ts';

/** Where the job was started, if that was on a page. That page shows its result. */
export const HOME = location.pathname.endsWith('/job/') ? '../' : undefined;

/** Goes to the result once the job is finished. Its last answer finishes it, unless the job was opened to look at its answers. */
export function useHome({ state, status, finish }: Connection): void {
  const hadQuestion = useRef(false);
  hadQuestion.current ||= state?.question !== undefined;
  const isOver = hadQuestion.current && state?.ending?.saved !== undefined;
  useEffect(() => {
    if (HOME !== undefined && status === 'finished') location.replace(HOME);
    else if (HOME !== undefined && isOver) finish();
  }, [status, isOver]);
}
