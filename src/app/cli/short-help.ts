// The help that fits on one screen of 80 columns and 24 lines.

import type { Command, Option as Flag } from 'commander';
import type { JobName } from '../jobs/schemas.ts';
import { flagOf } from './flag-spelling.ts';

const INPUT = ['text', 'categories', 'numbers', 'score'];

/** The options that most runs need, for the commands that have more than a screen holds. */
const USUAL: Partial<Record<JobName, readonly string[]>> = {
  open: ['port', 'host', 'browser', 'sheet', 'table', 'delimiter', 'encoding'],
  learn: [...INPUT, 'label', 'guess', 'form', 'maxTokens', 'out', 'json'],
  ask: [...INPUT, 'classes', 'accuracy', 'budget', 'web', 'llm', 'answersFrom', 'form', 'out'],
  label: [...INPUT, 'guess', 'classes', 'accuracy', 'web', 'llm', 'answersFrom', 'out', 'report'],
  match: ['id', 'on', 'oneToOne', 'precision', 'recall', 'budget', 'web', 'llm', 'explain', 'out'],
  audit: ['guess', 'accuracy', 'precision', 'recall', 'positive', 'budget', 'web', 'llm', 'answersFrom', 'report'],
  count: [...INPUT, 'guess', 'classes', 'within', 'budget', 'web', 'llm', 'answersFrom', 'report'],
  apply: ['out', 'column', 'explain', 'margin', 'probability', 'abstain', 'journal'],
  show: ['sheet', 'table', 'json'],
  check: ['ignore', 'sheet', 'table', 'json'],
  diff: ['terminal', 'web', 'llm', 'answersFrom', 'budget', 'report', 'json'],
  verify: ['column', 'answersFrom', 'guess', 'json'],
  simulate: [...INPUT, 'label', 'form', 'budget', 'runs', 'report'],
  sample: ['sample', 'seed', 'out', 'sheet', 'table', 'query'],
  plan: ['accuracy', 'precision', 'recall', 'positive', 'prevalence', 'confidence', 'rows', 'epsilon', 'delta'],
};

export const HOW_TO_START = `Start with a table. This opens a page that takes you from there to a result:

  fewlabel tickets.csv

To work at the terminal instead, see the commands with: fewlabel --help`;

/** An option's help up to its first aside. */
const gistOf = ({ description }: Flag): string =>
  description.replace(/(?: \(default|;|, such as|, which|, with).*/, '');

export function shortHelp(command: Command): string {
  const [help, names] = [command.createHelp(), USUAL[command.name() as JobName]];
  const all = command.options.filter(({ long }) => long !== '--help-all');
  const usual =
    names?.flatMap(
      (name) => all.find(({ long }) => long === flagOf(name)) ?? all.filter(({ long }) => long === flagOf(name, true)),
    ) ?? all;
  const items = [
    command.registeredArguments.map((one) => [one.name(), one.description.replace(/: .*/, '')]),
    usual.map((flag) => [flag.flags, gistOf(flag)]),
  ].filter(({ length }) => length > 0);
  const width = Math.max(...items.flat().map(([term]) => term.length));
  help.prepareContext({ helpWidth: 80 });
  const rest =
    all.length > usual.length ? [`To see all ${all.length} options: fewlabel ${command.name()} --help-all`] : [];
  const lists = items.map((list) => list.map(([term, text]) => help.formatItem(term, width, text, help)).join('\n'));
  return `${[`Usage: ${help.commandUsage(command)}\n${help.boxWrap(command.description(), 80)}`, ...lists, ...rest].join('\n\n')}\n`;
}
