import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { SerialQueue } from '../../../base/serial-queue.ts';
import { POLL_MS } from '../polling.ts';
import type { Change, Changed, Finished, PageState } from '../protocol.ts';
import { watchDoubleClicks } from './double-clicks.ts';
import { call, faultOf } from './requests.ts';

export interface Connection {
  readonly state: PageState | undefined;
  /** Why the server cannot be reached, if it cannot. */
  readonly fault: string | undefined;
  readonly farewell: string | undefined;
  /** What the last change did, and what has been refused since it was asked for. */
  readonly notice: { readonly done?: string; readonly refusal?: string };
  readonly isSaving: boolean;
  /** Whether it was saved. Changes are sent in turn, so none is lost to one that is under way. */
  send(change: Change, confirmation: string): Promise<boolean>;
  finish(): Promise<void>;
  refuse(reason: string): void;
  /** Whether a change is under way that will bring up another row than this one. */
  isMovingOn(index: number): boolean;
  /** The version that this tab's own last change led to. */
  readonly ownVersion: { readonly current: number };
}

/** A member of a team may have further rows in hand, and goes on to those while their answers are being saved. */
function withRowInHand(state: PageState, unsaved: readonly Change[]): PageState {
  const isAnswered = (index?: number): boolean => unsaved.some((one) => one.action === 'answer' && one.index === index);
  if (!state.member || !isAnswered(state.question?.index)) return state;
  const { upcoming } = state.member;
  return { ...state, ...(upcoming.find(({ question }) => !isAnswered(question.index)) ?? upcoming.at(-1)) };
}

export function useConnection(): Connection {
  const [state, setState] = useState<PageState>();
  const [fault, setFault] = useState<string>();
  const [ownFarewell, setFarewell] = useState<string>();
  const [notice, setNotice] = useState<Connection['notice']>({});
  const [unsaved, setUnsaved] = useState<readonly Change[]>([]);
  const [pending, version, ownVersion] = [useRef<Change[]>([]), useRef(-1), useRef(0)];
  const queue = useMemo(() => new SerialQueue(), []);
  const farewell = ownFarewell ?? state?.finished;
  const refuse = (refusal: string): void => setNotice((now) => ({ ...now, refusal }));

  function accept(next: PageState): void {
    setFault(undefined);
    if (next.version < version.current) return;
    version.current = next.version;
    setState(next);
  }

  useEffect(() => watchDoubleClicks(() => refuse('That was a double click, so it counted once.')), []);
  useEffect(
    () => addEventListener('beforeunload', (event) => pending.current.length > 0 && event.preventDefault()),
    [],
  );
  useEffect(() => {
    if (farewell !== undefined) return;
    const poll = (): Promise<unknown> =>
      call<PageState>('state').then(
        // The reply to a change is on its way, and says the same.
        (next) => pending.current.length === 0 && accept(next),
        (error) => setFault(faultOf(error)),
      );
    const timer = setInterval(poll, POLL_MS);
    poll();
    return () => clearInterval(timer);
  }, [farewell]);

  async function post(change: Change, confirmation: string): Promise<boolean> {
    try {
      const { state: next, refusal, remark } = await call<Changed>('change', { change, version: version.current });
      if (refusal === undefined) ownVersion.current = next.version;
      accept(next);
      setNotice((now) => (refusal === undefined ? { ...now, done: remark ?? confirmation } : { refusal }));
      return refusal === undefined;
    } catch (error) {
      setFault(faultOf(error));
      refuse('That may not be saved, since the server did not confirm it.');
      return false;
    } finally {
      pending.current.shift();
      setUnsaved([...pending.current]);
    }
  }

  return {
    state: state && withRowInHand(state, unsaved),
    fault,
    farewell,
    notice,
    isSaving: unsaved.length > 0,
    ownVersion,
    refuse,
    isMovingOn: (index) =>
      pending.current.some(
        (one) => one.action === 'undo' || one.action === 'redo' || (one.action === 'answer' && one.index === index),
      ),
    send(change, confirmation) {
      pending.current.push(change);
      setUnsaved([...pending.current]);
      setNotice({});
      return queue.run(() => post(change, confirmation));
    },
    finish: () =>
      queue
        .run(() => call<Finished>('finish', {}))
        .then(
          ({ message }) => setFarewell(message),
          (error) => setFault(faultOf(error)),
        ),
  };
}
