import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { index: 'src/index.ts', node: 'src/node.ts', theory: 'src/theory.ts', cli: 'src/cli/main.ts' },
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
});
