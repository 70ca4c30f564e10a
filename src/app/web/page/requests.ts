import { useEffect, useRef, useState } from 'preact/hooks';

/** Tells this tab's requests from another's. */
const TAB = { 'fewlabel-tab': String(Math.random()) };

/** The server answered, and its message says why it would not do what was asked. */
export class Refused extends Error {}

export async function call<Reply>(path: string, body?: unknown): Promise<Reply> {
  const post = { method: 'POST', headers: { ...TAB, 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(path, body === undefined ? { headers: TAB } : post);
  if (!response.ok) throw new Refused(await response.text());
  return response.json();
}

export const faultOf = (error: unknown): string =>
  error instanceof Refused
    ? error.message
    : 'The server is not answering. Every answer that it confirmed is saved. To go on, fewlabel must be started again as before. A team keeps its links, and anyone else opens the address that it prints.';

/**
 * The reply for a path, fetched again when `version` or the `body` to post changes. The last one stays in view until the next
 * arrives.
 */
export function useReply<Reply>(
  path: string | undefined,
  version: number,
  body?: unknown,
): { reply?: Reply; fault?: string; isStale: boolean } {
  const key = JSON.stringify([path, version, body]);
  const [shown, setShown] = useState<{ reply?: Reply; fault?: string; key: string }>();
  const order = useRef({ asked: 0, shown: 0, waiting: 0, again: () => {} });
  useEffect(() => {
    const { current } = order;
    const load = async (): Promise<void> => {
      const turn = ++current.asked;
      current.again = () => {};
      current.waiting++;
      const outcome =
        path === undefined
          ? {}
          : await call<Reply | null>(path, body).then(
              (reply) => ({ reply: reply ?? undefined }),
              (error) => ({ fault: faultOf(error) }),
            );
      current.waiting--;
      if (turn > current.shown) setShown({ ...outcome, key });
      current.shown = Math.max(turn, current.shown);
      current.again();
    };
    // A browser has few connections, and slow replies must leave one free for the next answer.
    if (current.waiting > 0 && path !== undefined) current.again = load;
    else load();
  }, [key]);
  return { ...(path !== undefined && shown), isStale: shown?.key !== key };
}
