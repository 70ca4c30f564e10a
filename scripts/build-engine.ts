// Bundles the engine with all its dependencies into the Python package, with their licences.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'tsdown';
import manifest from '../package.json' with { type: 'json' };
import { pageIn, shared, WORKERS } from '../tsdown.config.ts';

const outDir = 'python/src/fewlabel/engine';
const peers = Object.keys(manifest.peerDependencies);

const [{ chunks }] = await build({
  ...shared,
  config: false,
  entry: { engine: 'src/app/engine/main.ts', watcher: 'src/app/engine/watcher.ts', ...WORKERS },
  outDir,
  dts: false,
  deps: { alwaysBundle: (name) => !peers.includes(name), neverBundle: peers, onlyBundle: false },
});
await build({ ...pageIn(outDir), config: false });

const modules = chunks.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
const folders = new Set(modules.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []));
const notices = [...folders].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
  return `${name}\n\n${file ? readFileSync(join(folder, file), 'utf8') : `Licence: ${license}`}`;
});
writeFileSync(
  join(outDir, 'LICENCES.txt'),
  [`fewlabel\n\n${readFileSync('LICENSE', 'utf8')}`, ...notices].join('\n\n\n'),
);
writeFileSync(join(outDir, 'package.json'), `${JSON.stringify({ type: 'module', version: manifest.version })}\n`);
