import { onTestFinished } from 'vitest';
import { PAGE_ADDRESS } from '../../bench/browser.ts';
// The built library, since the page's files and its thread lie beside that.
import { runJob } from '../../dist/node.js';

/** Makes the requests that the page at an address would. `seen` holds the rows that it has answered. */
export function clientOf(address) {
  const [get, seen] = [async (path) => (await fetch(address + path)).json(), new Set()];
  async function send(change, version) {
    const body = JSON.stringify({ change, version: version ?? (await get('state')).version });
    if (change.action === 'answer') seen.add(change.index);
    return (await fetch(`${address}change`, { method: 'POST', body })).json();
  }
  return { address, get, send, seen };
}

/** Runs a job with the page as its source, in this process and the working folder. */
export async function served(job, options, run = runJob) {
  const stop = new AbortController();
  let ended = null;
  const address = await new Promise((found, failed) => {
    const onNote = (note) => PAGE_ADDRESS.test(note) && found(PAGE_ADDRESS.exec(note)[0]);
    ended = run(job, job === 'open' ? options : { ...options, web: true }, { signal: stop.signal, onNote }).catch(
      (error) => failed(error) ?? error,
    );
  });
  const { get, send } = clientOf(address);
  /** Answers until `isEnough` holds of the state, or no question is left. */
  async function answerUntil(labelOf, isEnough) {
    let state = await get('state');
    while (state.question && !isEnough(state))
      ({ state } = await send(
        { action: 'answer', index: state.question.index, label: labelOf(state.question.index, state) },
        state.version,
      ));
    return state;
  }
  const close = () => stop.abort() ?? ended;
  onTestFinished(close);
  return { address, get, send, answerUntil, close };
}
