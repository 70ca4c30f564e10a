import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

/** The browser that CHROMIUM names, or else one on the PATH. */
export const BROWSER_PATH: string | undefined =
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: BROWSER_PATH, args: ['--disable-gpu', '--disable-quic'] });
}

export const PAGE_ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/[\w-]+\//;
