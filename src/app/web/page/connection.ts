import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { POLL_MS } from '../polling.ts';
import type { Change, Changed, Finished, PageState } from '../protocol.ts';
import { objectionTo } from './gestures.ts';

/** Tells this tab's requests from another's. */
const TAB = { 'fewlabel-tab': String(Math.random()) };

export async function call<Reply>(path: string, body?: unknown): Promise<Reply> {
  const post = { method: 'POST', headers: { ...TAB, 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(path, body === undefined ? { headers: TAB } : post);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export interface Connection {
  readonly state: PageState | undefined;
  readonly status: 'open' | 'lost' | 'finished';
  readonly notice: { readonly text: string; readonly isRefusal: boolean };
  /** Whether it was saved. A change is dropped while another is under way, so that no unseen row gets a label. */
  send(change: Change, confirmation: string): Promise<boolean>;
  finish(): Promise<void>;
  say(text: string, isRefusal?: boolean): void;
  /** The version that this tab's own last change led to. */
  readonly ownVersion: { readonly current: number };
}

export function useConnection(): Connection {
  const [state, setState] = useState<PageState>();
  const [status, setStatus] = useState<Connection['status']>('open');
  const [notice, setNotice] = useState({ text: '', isRefusal: false });
  const isBusy = useRef(false);
  const ownVersion = useRef(0);
  const accept = useCallback(
    (next: PageState) => setState((now) => (now && now.version >= next.version ? now : next)),
    [],
  );
  const report = useCallback((next: Connection['status']) => setStatus((now) => (now === 'finished' ? now : next)), []);
  const isFinished = status === 'finished' || state?.finished !== undefined;

  useEffect(() => {
    if (isFinished) return;
    const poll = (): Promise<void> =>
      call<PageState>('state')
        // The reply to a change is on its way, and says the same.
        .then((next) => !isBusy.current && accept(next))
        .then(
          () => report('open'),
          () => report('lost'),
        );
    const timer = setInterval(poll, POLL_MS);
    poll();
    return () => clearInterval(timer);
  }, [isFinished, accept, report]);

  async function send(change: Change, confirmation: string): Promise<boolean> {
    if (isBusy.current || state === undefined) return false;
    const objection = objectionTo(change);
    if (objection) setNotice({ text: objection, isRefusal: true });
    if (objection) return false;
    isBusy.current = true;
    try {
      const { state: next, refusal, remark } = await call<Changed>('change', { change, version: state.version });
      if (refusal === undefined) ownVersion.current = next.version;
      accept(next);
      setNotice({ text: refusal ?? remark ?? confirmation, isRefusal: refusal !== undefined });
      return refusal === undefined;
    } catch {
      report('lost');
      return false;
    } finally {
      isBusy.current = false;
    }
  }

  return {
    state,
    status: isFinished ? 'finished' : status,
    notice: state?.finished === undefined ? notice : { text: state.finished, isRefusal: false },
    send,
    ownVersion,
    say: (text, isRefusal = false) => setNotice({ text, isRefusal }),
    finish: () =>
      call<Finished>('finish', {}).then(
        ({ message }) => {
          setNotice({ text: message, isRefusal: false });
          report('finished');
        },
        () => report('lost'),
      ),
  };
}

/** The reply for a path, fetched again when `version` changes. The last one stays in view until the next arrives. */
export function useReply<Reply>(path: string | undefined, version: number): { reply?: Reply; isStale: boolean } {
  const [shown, setShown] = useState<{ reply?: Reply; version: number }>();
  const order = useRef({ asked: 0, shown: 0, waiting: 0, again: () => {} });
  useEffect(() => {
    const { current } = order;
    const load = async (): Promise<void> => {
      const turn = ++current.asked;
      current.again = () => {};
      current.waiting++;
      const value = path === undefined ? undefined : await call<Reply | null>(path).catch(() => undefined);
      current.waiting--;
      if (turn > current.shown) setShown({ reply: value ?? undefined, version });
      current.shown = Math.max(turn, current.shown);
      current.again();
    };
    // A browser has few connections, and slow replies must leave one free for the next answer.
    if (current.waiting > 0 && path !== undefined) current.again = load;
    else load();
  }, [path, version]);
  return { reply: path === undefined ? undefined : shown?.reply, isStale: shown?.version !== version };
}
