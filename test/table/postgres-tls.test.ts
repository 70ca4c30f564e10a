// psql, which is built on libpq, says what each address should do.

import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { InputError } from '../../src/index.ts';
import { readRows } from '../../src/node.ts';
import { hasPostgres, psql, usePostgres } from '../support/postgres.ts';
import { workspace } from '../support/workspace.ts';

const [plain, secure] = [usePostgres(), usePostgres({ hasTls: true })];
const query =
  "SELECT CASE WHEN ssl THEN 'encrypted' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
const MODES = ['', 'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

afterEach(() => vi.unstubAllEnvs());

function emptyHome() {
  const { folder } = workspace();
  vi.stubEnv('HOME', folder);
  return folder;
}

const withSettings = (address, settings) =>
  `${address}?${Object.entries(settings)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join('&')}`;

/** Checks that an address is read as psql reads it, and says how that is. */
async function outcomeOf(address) {
  const ours = await readRows(address, { query }).then(
    ([{ how }]) => how,
    (error) => (error instanceof InputError ? 'refused' : error),
  );
  expect(ours, address).toBe(psql(['-XAtwc', query, address], process.env).stdout.trim() || 'refused');
  return ours;
}

describe.runIf(hasPostgres)('TLS', () => {
  test('a plain address is encrypted if the server offers that, and is read all the same if not', async () => {
    emptyHome();
    expect([await outcomeOf(secure.address), await outcomeOf(plain.address)]).toEqual(['encrypted', 'plain']);
  });

  test.each(MODES)('the sslmode "%s" means what it does to psql, for any server and root', async (sslmode) => {
    emptyHome();
    const misnamed = secure.address.replace('127.0.0.1', 'localhost');
    const roots = ['server', 'stranger', 'missing'].map((name) => join(secure.folder, `${name}.crt`));
    for (const address of [plain.address, secure.address, misnamed])
      for (const sslrootcert of ['', ...roots]) await outcomeOf(withSettings(address, { sslmode, sslrootcert }));
  });

  test('the environment and the home folder give what the address does not', async () => {
    const home = emptyHome();
    vi.stubEnv('PGSSLMODE', 'verify-full');
    const outcomes = [await outcomeOf(secure.address), await outcomeOf(`${secure.address}?sslmode=disable`)];
    mkdirSync(join(home, '.postgresql'));
    copyFileSync(join(secure.folder, 'server.crt'), join(home, '.postgresql', 'root.crt'));
    outcomes.push(await outcomeOf(secure.address));
    vi.stubEnv('PGSSLROOTCERT', join(secure.folder, 'stranger.crt'));
    outcomes.push(await outcomeOf(secure.address), await outcomeOf(`${plain.address}?ssl=true`));
    expect(outcomes).toEqual(['refused', 'plain', 'encrypted', 'refused', 'refused']);
  });

  test('each refusal names its remedy', async () => {
    emptyHome();
    const faults = [
      [`${secure.address}?sslmode=on`, /Use one of disable, allow, prefer/],
      [`${secure.address}?sslmode=verify-ca`, /no root certificate.*sslrootcert/],
      [`${secure.address}?sslrootcert=system`, /self.signed certificate.*Check sslmode and sslrootcert/],
      [`${secure.address}?sslrootcert=system&sslmode=require`, /Use sslmode=verify-full/],
      [`${plain.address}?sslmode=require`, /does not support SSL.*Check sslmode/],
    ];
    for (const [address, message] of faults) await expect(readRows(address, { query })).rejects.toThrow(message);
  });

  test('a server that demands TLS is reached under allow, and not under disable', async () => {
    emptyHome();
    await secure.client.query(
      `COPY (VALUES ('hostssl all all all scram-sha-256')) TO '${secure.folder}/data/pg_hba.conf'`,
    );
    await secure.client.query('SELECT pg_reload_conf()');
    await vi.waitFor(async () => expect(await outcomeOf(`${secure.address}?sslmode=disable`)).toBe('refused'), 20_000);
    expect(await outcomeOf(`${secure.address}?sslmode=allow`)).toBe('encrypted');
  });
});
