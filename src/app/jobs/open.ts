import { once } from 'node:events';
import { access } from 'node:fs/promises';
import { Hono } from 'hono';
import { InputError } from '../../base/messages.ts';
import { fileError } from '../../io/files/file-errors.ts';
import { STANDARD_INPUT } from '../../io/table/bytes.ts';
import { isAddress } from '../../io/table/databases/address.ts';
import { newSecret, openSite, type Site } from '../web/site.ts';
import { StartPage } from '../web/start/start-page.ts';
import type { Host, Report } from './host.ts';
import type { JobOptions } from './schemas.ts';

export async function run(job: JobOptions<'open'>, host: Host): Promise<Report<object>> {
  const { file, port, host: teamHost, browser = true, ...reading } = job;
  if (file === STANDARD_INPUT || isAddress(file))
    throw new InputError(
      `The page keeps its jobs beside the table, so it needs a file. Save ${file === STANDARD_INPUT ? 'the table' : file} as one.`,
    );
  await access(file).catch((error) => Promise.reject(fileError(error, 'read', file)));
  const [site, folder] = [await openSite({ port }), newSecret()];
  const page = new StartPage(file, reading, { site, folder, teamHost }, host);
  const address = site.mount(folder, page.app);
  host.note(`Open ${address} to start. Every answer is saved as you give it, and Ctrl-C here ends the page.`);
  if (browser) await showInBrowser(site, address);
  await page.resumeTeams();
  await host.untilInterrupted(async (signal) => {
    if (!signal.aborted) await once(signal, 'abort');
  });
  await site.close(page.close());
  return { result: {} };
}

/** Other users of the machine can read a program's arguments, so the browser is given an address that works only once. */
async function showInBrowser(site: Site, address: string): Promise<void> {
  const ticket = newSecret();
  const entrance = new Hono().get('*', (context) => {
    site.unmount(ticket);
    return context.redirect(address);
  });
  const { default: open } = await import('open');
  // With no browser at hand, the printed address is the way in.
  await open(site.mount(ticket, entrance)).then(
    (child) => child.on('error', () => {}),
    () => {},
  );
}
