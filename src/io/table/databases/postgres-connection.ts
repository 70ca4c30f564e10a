// The driver gives `sslmode` meanings of its own. An address is usually one that works in psql, so it gets libpq's here.

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import type { Client, ClientConfig } from 'pg';
import { InputError } from '../../../base/messages.ts';
import { withoutPasswordsIn } from '../../../base/passwords.ts';
import { listed, printable } from '../../../base/wording.ts';

const CONNECTION_TIMEOUT_MS = 15_000;
const WRONG_PASSWORD = '28P01';
const NO_TLS = /does not support SSL/;

/** For each mode, whether each of its tries is encrypted. */
const TRIES = new Map([
  ['disable', [false]],
  ['allow', [false, true]],
  ['prefer', [true, false]],
  ['require', [true]],
  ['verify-ca', [true]],
  ['verify-full', [true]],
]);

/** Parts an address into what the driver may read, and its settings for TLS, which the environment fills in. */
function parted(address: string): { rest: string; setting(name: string): string | undefined } {
  const [, base, query = ''] = /^([^?]*)(?:\?(.*))?$/s.exec(address) as string[];
  const isOfTls = (pair: string): boolean => /^(?:ssl\w*|uselibpqcompat)=/.test(pair);
  const pairs = query.split('&');
  // A plus sign in a file's name is no space.
  const given = new Map(new URLSearchParams(pairs.filter(isOfTls).join('&').replaceAll('+', '%2B')));
  if (['true', '1'].includes(given.get('ssl') ?? '') && !given.has('sslmode')) given.set('sslmode', 'require');
  return {
    rest: `${base}?${pairs.filter((pair) => !isOfTls(pair)).join('&')}`,
    setting: (name) => given.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined,
  };
}

/** What to try in turn, where false is no encryption. */
function tlsTries(setting: (name: string) => string | undefined, host: string, name: string): ClientConfig['ssl'][] {
  const trustsSystem = setting('sslrootcert') === 'system';
  const mode = setting('sslmode') ?? (trustsSystem ? 'verify-full' : 'prefer');
  const tries = TRIES.get(mode);
  if (tries === undefined)
    throw new InputError(
      `The sslmode of ${name}, or PGSSLMODE, is not known. Use one of ${listed([...TRIES.keys()])}.`,
    );
  // Anyone can get a public authority's certificate for a host of their own.
  if (trustsSystem && mode !== 'verify-full')
    throw new InputError(`With sslrootcert=system, ${name} must have its host checked. Use sslmode=verify-full.`);
  // A Unix socket is never encrypted.
  if (host.startsWith('/') || mode === 'disable') return [false];

  const folder =
    process.platform === 'win32' ? join(process.env.APPDATA ?? '', 'postgresql') : join(homedir(), '.postgresql');
  function read(key: string, usual: string): Buffer | undefined {
    const path = setting(key) ?? join(folder, usual);
    return existsSync(path) ? readFileSync(path) : undefined;
  }
  const ca = trustsSystem ? undefined : read('sslrootcert', 'root.crt');
  if (mode.startsWith('verify') && !trustsSystem && ca === undefined)
    throw new InputError(
      `There is no root certificate in ${setting('sslrootcert') ?? join(folder, 'root.crt')} to check ${name} with. Name its file with sslrootcert, or give sslrootcert=system if a public authority signed the server's.`,
    );
  const tls: ConnectionOptions = {
    host,
    ca,
    crl: ca && read('sslcrl', 'root.crl'),
    cert: read('sslcert', 'postgresql.crt'),
    key: read('sslkey', 'postgresql.key'),
    passphrase: setting('sslpassword'),
    // A root certificate is used in any mode, if there is one.
    rejectUnauthorized: trustsSystem || ca !== undefined,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  return tries.map((isEncrypted) => isEncrypted && tls);
}

function remedyFor(message: string): string {
  if (/password/i.test(message)) return 'Check the user, and give the password in the address or in PGPASSWORD.';
  if (/certificate|SSL|encryption/i.test(message)) return 'Check sslmode and sslrootcert in the address.';
  return 'Check the address, and that the server is running.';
}

/** A connected client that gives every value as text. `name` is the address without its password. */
export async function connect(address: string, name: string, pg: typeof import('pg')): Promise<Client> {
  const { rest, setting } = parted(address);
  const faults: NodeJS.ErrnoException[] = [];
  try {
    const config = {
      connectionString: rest,
      connectionTimeoutMillis: CONNECTION_TIMEOUT_MS,
      types: { getTypeParser: () => String },
      sslnegotiation: setting('sslnegotiation') as 'direct' | undefined,
    };
    for (const ssl of tlsTries(setting, new pg.Client({ ...config, ssl: true }).host, name)) {
      // A lost connection also fails the next query, which reports it.
      const client = new pg.Client({ ...config, ssl }).on('error', () => {});
      const fault = await client.connect().then(
        () => undefined,
        (error: NodeJS.ErrnoException) => error,
      );
      if (fault === undefined) return client;
      faults.push(fault);
      await client.end();
      // Another try would wait as long again, or send a mistyped password unencrypted.
      if (fault.code === WRONG_PASSWORD || /timeout/.test(fault.message)) break;
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    faults.push(error as Error);
  }
  // An address that cannot be parsed may have had part of its password taken for a host or a database.
  if (!URL.canParse(address.replace('@/', '@host/')) || /[/?#].*@/.test(address.split('//')[1]))
    throw new InputError(
      `${name} is not a valid address. Escape the signs in its password, as %2F for /, or set PGPASSWORD.`,
    );
  const { message, code } = faults.find((fault) => !NO_TLS.test(fault.message)) ?? faults[0];
  throw new InputError(
    `Cannot connect to ${name}: ${printable(withoutPasswordsIn(message || String(code)))}. ${remedyFor(message)}`,
  );
}
