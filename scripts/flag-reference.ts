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

export function flagReference(): string {
  /** For each heading, the commands that take each flag in one meaning. */
  const sections = new Map<string, Map<string, string[]>>();
  for (const [job, { options }] of Object.entries(JOBS)) {
    for (const [name, { form, argument, help, heading = 'Other flags' }] of Object.entries(options as Schema)) {
      if (form === 'argument') continue;
      const off = form === 'two-way' ? flagOf(name, true) : '';
      const flag = `${flagOf(name, form === 'off-switch')}${off && ','} ${off || argument.toUpperCase()}`.trim();
      const [line, lines] = [`\`${flag}\` | ${help.replaceAll('|', '\\|')}`, sections.get(heading) ?? new Map()];
      sections.set(heading, lines.set(line, [...(lines.get(line) ?? []), job]));
    }
  }
  const commands = Object.entries(JOBS).map(
    ([job, { summary, options }]) =>
      `| [\`${usageOf(job, options as Schema)}\`](commands.md#${job}) | ${capitalised(summary)} |`,
  );
  const tables = [...sections].map(([heading, lines]) =>
    [
      `## ${heading}\n\n| Flag | Meaning | Commands |\n| --- | --- | --- |`,
      ...[...lines].map(([line, jobs]) => `| ${line} | ${jobs.join(', ')} |`),
    ].join('\n'),
  );
  return `${[
    '<!-- `npm run schema` writes this page from src/app/jobs/schemas.ts. -->\n# Flags',
    'This page lists every command and flag, and [Commands](commands.md) explains how they behave. `fewlabel COMMAND --help` lists the usual flags of one command, and `--help-all` the rest too. Every command but `open`, `export` and `sample` also takes `--json`.',
    "The flags of the papers' methods are explained with the papers on [thresholds](../how-it-works/thresholds.md) and [disjunctions](../how-it-works/disjunctions.md).",
    ['| Command | What it does |\n| --- | --- |', ...commands].join('\n'),
    ...tables,
  ].join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(FLAG_REFERENCE, flagReference());
