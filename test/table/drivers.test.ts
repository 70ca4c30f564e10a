import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { workspace } from '../support/workspace.ts';

/** What npm finds wrong with a project that has fewlabel and these versions. It treats a prerelease otherwise than semver does. */
function faultsBeside(versions) {
  const { name, version, peerDependencies, peerDependenciesMeta } = manifest;
  const { folder, path, write } = workspace({ 'package.json': { dependencies: { [name]: version, ...versions } } });
  const drivers = Object.entries(versions).map(([driver, own]) => ({ name: driver, version: own }));
  for (const installed of [{ name, version, peerDependencies, peerDependenciesMeta }, ...drivers]) {
    mkdirSync(path(`node_modules/${installed.name}`), { recursive: true });
    write(`node_modules/${installed.name}/package.json`, installed);
  }
  const { stdout } = spawnSync('npm ls --all --json --offline --no-update-notifier', {
    cwd: folder,
    shell: true,
    encoding: 'utf8',
  });
  return JSON.parse(stdout).problems ?? [];
}

test.each([
  ['1.2.1', '1.5.0-r.1'],
  ['2.1.0', '2.0.1-r.1'],
])("npm admits SQLite's driver %s and DuckDB's %s beside fewlabel", (sqlite, duckdb) => {
  expect(faultsBeside({ '@photostructure/sqlite': sqlite, '@duckdb/node-api': duckdb, pg: '8.13.0' })).toEqual([]);
});

test('npm objects to a driver that is too old', () => {
  expect(faultsBeside({ pg: '7.18.2' })).toEqual([expect.stringContaining('invalid: pg@7.18.2')]);
});
