import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/workspace.ts';

const PURE = ['base', 'rule', 'data', 'learn', 'certify', 'papers', 'interview', 'api'];
const FOLDERS = [...PURE, 'io', 'app'];

const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((path) => /\.tsx?$/.test(path) && path.includes(sep))
  .map((path) => ({ path, folder: path.split(sep)[0], text: readFileSync(join(ROOT, 'src', path), 'utf8') }));

test('imports point only up the list of folders', () => {
  const downward = sources.flatMap(({ path, folder, text }) =>
    Array.from(text.matchAll(/(?:from |import\()'(\.[^']+\.tsx?)'/g), ([, target]) =>
      relative('.', join(dirname(path), target)),
    )
      .filter((target) => FOLDERS.indexOf(target.split(sep)[0]) > FOLDERS.indexOf(folder))
      .map((target) => `${path} imports ${target}`),
  );
  expect(downward).toEqual([]);
  expect(sources.filter(({ folder }) => !FOLDERS.includes(folder))).toEqual([]);
});

test('the core uses no Node API, clock or global random state', () => {
  const impure = /'node:|Math\.random|Date\.now|new Date\(\)|performance\.|process\.\w|console\./;
  expect(
    sources.filter(({ folder, text }) => PURE.includes(folder) && impure.test(text)).map(({ path }) => path),
  ).toEqual([]);
});

test("only the command line knows a flag's name", () => {
  const withoutNpmCommands = (text) => text.replace(/npm install .*/g, '');
  const naming = sources.filter(
    ({ path, text }) =>
      !path.startsWith(join('app', 'cli')) && /['"`]--[a-z]{2}|[a-z,] --[a-z]{2}/.test(withoutNpmCommands(text)),
  );
  expect(naming.map(({ path }) => path)).toEqual([]);
});
