import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, vi } from 'vitest';
import { isAvailable } from './requirement.ts';

// Debian keeps the server's programs off the PATH.
const DEBIAN = '/usr/lib/postgresql';
const PROGRAMS = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
].find((folder) => existsSync(join(folder, 'initdb')));

export const hasPostgres = isAvailable(PROGRAMS, "PostgreSQL's initdb is not on the PATH");
export const PASSWORD = 'hunter2secret';

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Makes `name`.crt and `name`.key, for the host 127.0.0.1 and no other. It signs itself, and so is its own authority. */
function makeCertificate(name, options) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=${name}`;
  const files = `-addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt`;
  execFileSync('openssl', `${request} ${files}`.split(' '), { ...options, stdio: 'ignore' });
}

/** Runs PostgreSQL's own client. */
export const psql = (words, env) => spawnSync('psql', words, { env, encoding: 'utf8' });

/**
 * Runs a server on loopback for the tests of one file. The result gains its `address`, its `folder` and a `client` once they
 * begin. With `hasTls`, the folder holds its certificate as server.crt, and another as stranger.crt.
 */
export function usePostgres({ hasTls = false } = {}) {
  const server = {};
  let [folder, child] = [];
  beforeAll(async () => {
    if (!hasPostgres) return;
    folder = mkdtempSync(join(tmpdir(), 'fewlabel-postgres-'));
    // The server refuses to run as root.
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
    if (user.uid) chownSync(folder, user.uid, user.gid);
    writeFileSync(join(folder, 'password'), PASSWORD);
    const settings = [
      '-D',
      'data',
      '-U',
      'tester',
      '--pwfile=password',
      '--auth=scram-sha-256',
      '-E',
      'UTF8',
      '--no-locale',
      '--no-sync',
    ];
    execFileSync(join(PROGRAMS, 'initdb'), settings, { cwd: folder, ...user });
    const port = await freePort();
    const flags = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
    if (hasTls) {
      for (const name of ['server', 'stranger']) makeCertificate(name, { cwd: folder, ...user });
      flags.push('-l', '--ssl_cert_file=../server.crt', '--ssl_key_file=../server.key');
    }
    server.folder = folder;
    child = spawn(join(PROGRAMS, 'postgres'), flags, { cwd: folder, stdio: 'ignore', ...user });
    server.address = `postgres://tester:${PASSWORD}@127.0.0.1:${port}/postgres`;
    server.client = await vi.waitFor(() => new pg.Client(server.address).connect(), { timeout: 60_000 });
  }, 120_000);
  afterAll(async () => {
    await server.client?.end();
    if (child?.kill('SIGINT')) await once(child, 'exit');
    if (folder) rmSync(folder, { recursive: true });
  }, 60_000);
  return server;
}
