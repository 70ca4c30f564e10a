// Writes the Python package's option types from the engine's schemas. A test holds the file to this.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CLIENT_JOBS, pythonName, SET_BY_SOURCE } from '../src/app/engine/client-options.ts';

const TYPES: Record<string, string> = {
  text: 'str',
  number: 'float',
  list: 'str | Sequence[str]',
  switch: 'bool',
  'two-way': 'bool',
  hints: 'Mapping[Any, Sequence[str]]',
  // These take Python's own objects, which the package turns into what the engine takes.
  embed: 'Embed | str',
  positive: 'Label',
  classes: 'Iterable[Label]',
  unlabelled: 'Label | Iterable[Label]',
  descriptions: 'Mapping[Any, str]',
  examples: 'Mapping[Any, Sequence[str]]',
  file: 'str | PathLike[str]',
};

const HELP: Record<string, string> = {
  embed: 'a sentence encoder, by hub name or folder, or a function from texts to vectors',
  hints: 'words that speak for each class',
  timeout: 'how many seconds the service at `embed_url` may take',
  concurrency: 'call the source for this many rows at once',
};

/** Where a Python call differs from the command line, by the job and the option. */
const HELP_IN_JOB: Record<string, string> = {
  'learn out': 'also save the rule here',
  'learn journal': 'also learn from the answers in this file',
  'ask out': 'where to save the rule (default: beside the journal, and named after it)',
  'label rule': 'where to save a rule for later rows (default: beside the journal, and named after it)',
  'audit out': 'also save the rule with its certificate here',
  ...Object.fromEntries(
    ['ask', 'label', 'audit', 'count', 'match', 'diff'].map((job) => [
      `${job} journal`,
      "the file of answers to go on from, such as an earlier result's `journal` (default: a new one)",
    ]),
  ),
};

function wrapped(text: string): string {
  return (text.match(/\S.{0,105}(?=\s|$)/g) ?? []).join('\n    ');
}

export function pythonOptions(): string {
  const classes = ['learn', 'ask', 'label', 'audit', 'count', 'match', 'diff', 'apply', 'verify'].map((job) => {
    const fields = Object.entries(CLIENT_JOBS[job])
      .filter(([name]) => (job === 'verify' ? name !== 'journal' : !SET_BY_SOURCE.includes(name)))
      .map(([name, { form, argument, help }]) => {
        const isWhole = form === 'number' && ['count', 'number', 'nodes'].includes(argument);
        const type = isWhole ? 'int' : (TYPES[name] ?? (argument === 'file' ? TYPES.file : TYPES[form]));
        const text = HELP_IN_JOB[`${job} ${name}`] ?? HELP[name] ?? help;
        return `    ${pythonName(name)}: ${type}\n    """${wrapped(`${text.replace(/^[a-z](?!:)/, (letter) => letter.toUpperCase())}.`)}"""`;
      });
    return `class ${job[0].toUpperCase()}${job.slice(1)}Options(TypedDict, total=False):\n    """The options of \`${job}\`."""\n\n${fields.join('\n')}\n`;
  });
  const header = `"""The options of each job. \`npm run schema\` writes this file from the engine's schemas."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

from ._types import Embed, Label
`;
  return [header, ...classes].join('\n\n');
}

export const PYTHON_OPTIONS = fileURLToPath(new URL('../python/src/fewlabel/options.py', import.meta.url));

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PYTHON_OPTIONS, pythonOptions());
