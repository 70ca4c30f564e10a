import { readFileSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'tsdown';

export const shared = { fixedExtension: false, logLevel: 'warn' } as const;

export const WORKERS = {
  'predictor-worker': 'src/io/table/predictor-worker.ts',
  'preview-worker': 'src/app/person/preview/worker.ts',
};

export const pageIn = (folder: string): UserConfig => ({
  ...shared,
  entry: { page: 'src/app/web/page/main.tsx' },
  outDir: `${folder}/page`,
  platform: 'browser',
  tsconfig: 'src/app/web/page/tsconfig.json',
  copy: ['src/app/web/page/index.html', 'src/app/web/page/*.css'],
  banner: `/*! This file bundles Preact.\n\n${readFileSync('node_modules/preact/LICENSE', 'utf8')}*/`,
  deps: { onlyBundle: ['preact'] },
  minify: true,
  dts: false,
});

export default defineConfig([
  {
    ...shared,
    entry: {
      index: 'src/index.ts',
      node: 'src/node.ts',
      theory: 'src/theory.ts',
      cli: 'src/app/cli/main.ts',
      // The package does not export this one. The tests run their commands through it.
      'command-line': 'src/app/cli/command-line.ts',
      'job-worker': 'src/app/cli/job-worker.ts',
      ...WORKERS,
    },
    target: 'node20.19',
    dts: true,
  },
  pageIn('dist'),
]);
