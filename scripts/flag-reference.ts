// Writes the reference of flags from the jobs' schemas, so that it says what the command line takes.

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Schema } from '../src/api/option-schema.ts';
import { flagOf } from '../src/app/cli/flag-spelling.ts';
import { JOBS } from '../src/app/jobs/schemas.ts';

export const FLAG_REFERENCE = fileURLToPath(new URL('../docs/reference/flags.md', import.meta.url));

const capitalised = (text: string): string => text.replace(/^[a-z](?![,: ]|s,)/, (letter) => letter.toUpperCase());

function usageOf(job: string, schema: Schema): string {
  const words = Object.entries(schema).flatMap(([name, { form, argument, isRequired }]) => {
    if (form === 'argument') return isRequired ? name.toUpperCase() : `[${name.toUpperCase()}]`;
    return isRequired ? `${flagOf(name)} ${argument.toUpperCase()}` : [];
  });
  return ['fewlabel', job, ...words].join(' ');
}

/** One meaning of a flag, with the commands that give it that meaning and the heading that each lists it under. */
interface Meaning {
  readonly help: string;
  readonly jobs: string[];
  readonly headings: string[];
}

function meaningsByFlag(): Map<string, Meaning[]> {
  const flags = new Map<string, Meaning[]>();
  for (const [job, { options }] of Object.entries(JOBS)) {
    for (const [name, { form, argument, help, heading = 'Other flags' }] of Object.entries(options as Schema)) {
      if (form === 'argument') continue;
      const off = form === 'two-way' ? flagOf(name, true) : '';
      const flag = `${flagOf(name, form === 'off-switch')}${off && ','} ${off || argument.toUpperCase()}`.trim();
      const meanings = flags.get(flag) ?? [];
      const same = meanings.find((meaning) => meaning.help === help);
      same?.jobs.push(job);
      same?.headings.push(heading);
      flags.set(flag, same ? meanings : [...meanings, { help, jobs: [job], headings: [heading] }]);
    }
  }
  return flags;
}

/** A tie goes to the first. */
function commonest(values: readonly string[]): string {
  const countOf = (value: string): number => values.filter((other) => other === value).length;
  return values.reduce((best, value) => (countOf(value) > countOf(best) ? value : best));
}

/** A meaning that so many commands share is the flag's usual one, and is given without their names. */
const SHARED_BY = 3;

function rowOf(flag: string, meanings: readonly Meaning[]): string {
  const lines = [...meanings]
    .sort((one, other) => other.jobs.length - one.jobs.length)
    .map(({ help, jobs }, at) => (at === 0 && jobs.length >= SHARED_BY ? help : `_${jobs.join(', ')}:_ ${help}`));
  return `| \`${flag}\` | ${lines.join('<br> ').replaceAll('|', '\\|')} |`;
}

export function flagReference(): string {
  const sections = new Map<string, string[]>();
  for (const [flag, meanings] of meaningsByFlag()) {
    const heading = commonest(meanings.flatMap(({ headings }) => headings));
    sections.set(heading, [...(sections.get(heading) ?? []), rowOf(flag, meanings)]);
  }
  const commands = Object.entries(JOBS).map(
    ([job, { summary, options }]) =>
      `| [\`${usageOf(job, options as Schema)}\`](commands.md#${job}) | ${capitalised(summary)} |`,
  );
  return `${[
    '<!-- `npm run schema` writes this page from src/app/jobs/schemas.ts. -->\n# Flags',
    '`fewlabel COMMAND --help` lists the usual flags of one command, and `--help-all` every flag that it takes. Every command but `open`, `export` and `sample` also takes `--json`.',
    ['| Command | What it does |\n| --- | --- |', ...commands].join('\n'),
    'Each flag is listed once below. Commands are named in italics where a meaning is theirs alone.',
    ...[...sections].map(([heading, rows]) =>
      [`## ${heading}\n\n| Flag | Meaning |\n| --- | --- |`, ...rows].join('\n'),
    ),
  ].join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(FLAG_REFERENCE, flagReference());
