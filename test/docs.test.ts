// An example in a `sh`, `console`, `js` or `json` block is run. One in a `text` block needs a person or a service.

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleTables } from '../examples/tables.mjs';
import { FLAG_REFERENCE, flagReference } from '../scripts/flag-reference.ts';
import { parseRule } from '../src/index.ts';
import { ROOT, workspace } from './support/workspace.ts';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map((name) => {
  const text = readFileSync(join(ROOT, name), 'utf8');
  return {
    name,
    text,
    blocks: Array.from(text.matchAll(/^```(\w+)\n(.*?)^```/gms), ([, language, code]) => ({ language, code })),
  };
});

/** A comment after a console.log says what it prints. */
function runScript(code, { folder, write }) {
  write('example.mjs', code);
  const printed = execFileSync(process.execPath, ['example.mjs'], { cwd: folder, encoding: 'utf8' }).split('\n');
  for (const [, promised] of code.matchAll(/^console\.log\(.*\); \/\/ (.+)$/gm)) expect(printed).toContain(promised);
}

/** Gives what a command prints. A shell splits its words. */
function runCommand(line, { run, read, path }) {
  const [program, ...words] = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    .trimEnd()
    .split('\n');
  if (program === 'cp') return copyFileSync(...words.map(path)) ?? '';
  if (program === 'head') return read(words[1]).split('\n', -words[0]).join('\n');
  const { status, stdout, stderr } = run(words);
  expect([program, status], `${line}\n${stderr}`).toEqual(['fewlabel', words[0] === 'check' ? 3 : 0]);
  return stdout + stderr;
}

/** The output that is shown must be printed, in that order. An ellipsis leaves some out, and lines may be wrapped. */
function runTranscript(code, space) {
  const squeezed = (text) => text.replace(/\s+/g, ' ').trim();
  for (const step of code.replaceAll('\\\n', '').split(/^\$ /m).slice(1)) {
    const [line, ...shown] = step.split('\n');
    let printed = squeezed(runCommand(line, space));
    for (const part of shown.join('\n').split('…').map(squeezed)) {
      expect(printed, line).toContain(part);
      printed = printed.slice(printed.indexOf(part) + part.length);
    }
  }
}

const RUNNERS = {
  js: runScript,
  json: (code) => parseRule(code),
  console: runTranscript,
  sh: (code, space) => runTranscript(code.replace(/^(?=\w)/gm, '$ '), space),
};

test.each(PAGES.filter(({ blocks }) => blocks.some(({ language }) => language in RUNNERS)))(
  'the examples in $name run, and print what it shows',
  ({ blocks }) => {
    const space = workspace(exampleTables());
    mkdirSync(space.path('node_modules'));
    symlinkSync(ROOT, space.path('node_modules/fewlabel'), 'dir');
    for (const { language, code } of blocks) RUNNERS[language]?.(code, space);
  },
);

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(path) {
  const prose = readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '');
  return Array.from(prose.matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('the links, anchors and scripts in $name exist', ({ name, text }) => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const broken = Array.from(text.matchAll(/\]\((?!https?:)([^)]+)/g), ([, link]) => link).filter((link) => {
    const [file, anchor] = link.split('#');
    const path = file === '' ? join(ROOT, name) : join(ROOT, dirname(name), file);
    return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
  });
  const unknown = Array.from(text.matchAll(/npm run\s([\w:-]+)/g), ([, script]) => script).filter(
    (script) => !(script in scripts),
  );
  expect([...broken, ...unknown]).toEqual([]);
});

test("the reference of flags is that of the jobs' schemas", () => {
  expect(readFileSync(FLAG_REFERENCE, 'utf8')).toBe(flagReference());
});
