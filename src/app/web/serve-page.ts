import { once } from 'node:events';
import type { FileInterview } from '../person/file-interview.ts';
import { jobApp } from './job-routes.ts';
import { PageController } from './page-controller.ts';
import { newSecret, openSite } from './site.ts';

export interface ServeOptions {
  /** Default: any that is free. */
  readonly port?: number;
  /** Ends the interview, as the page's Finish button does. */
  readonly signal: AbortSignal;
  onListening(url: string): void;
}

/** Serves one job's page on this machine alone, until the person finishes. */
export async function servePage(
  fileInterview: FileInterview,
  { port, signal, onListening }: ServeOptions,
): Promise<void> {
  const controller = new PageController(fileInterview);
  await controller.refresh();
  const [site, finished] = [await openSite(port), new AbortController()];
  onListening(
    site.mount(
      newSecret(),
      jobApp(controller, () => finished.abort()),
    ),
  );
  if (!signal.aborted) await Promise.race([once(signal, 'abort'), once(finished.signal, 'abort')]);
  await site.close(controller.state());
  if (controller.breakdown) throw controller.breakdown;
}
