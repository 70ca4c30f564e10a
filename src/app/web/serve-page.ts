import { once } from 'node:events';
import type { FileInterview } from '../person/file-interview.ts';
import { jobApp } from './job-routes.ts';
import { PageController } from './page-controller.ts';
import { type Address, exposureOf, newSecret, openSite } from './site.ts';
import { openRoom } from './team/open-room.ts';

export interface ServeOptions extends Address {
  /** Ends the interview, as the page's Finish button does. */
  readonly signal: AbortSignal;
  /** `lines` are the members' links, and what the address exposes. */
  onListening(url: string, lines: readonly string[]): void;
}

/** Serves one job's page, until the person who started it finishes. */
export async function servePage(
  fileInterview: FileInterview,
  { signal, onListening, ...address }: ServeOptions,
): Promise<void> {
  const { team } = fileInterview;
  const { room, secret = newSecret() } = team ? await openRoom(team, fileInterview, address) : {};
  const controller = new PageController(fileInterview, { room });
  await controller.start();
  const [site, finished] = [room?.site ?? (await openSite(address)), new AbortController()];
  const url = site.mount(
    secret,
    jobApp(controller, () => finished.abort()),
  );
  onListening(url, [...(room?.invitations ?? []), ...exposureOf(address)]);
  await Promise.race([signal.aborted || once(signal, 'abort'), once(finished.signal, 'abort')]);
  await site.close(controller.close());
}
