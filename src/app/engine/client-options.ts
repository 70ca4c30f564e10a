// The options that a client has: those of the jobs, without what its own objects and functions stand for.

import { checkOptions, type Schema } from '../../api/option-schema.ts';
import { DESCRIBED } from '../../api/options.ts';
import { InputError } from '../../base/messages.ts';
import { listed, quoted } from '../../base/wording.ts';
import { JOBS, type JobName } from '../jobs/schemas.ts';

/** A client has a frame and a function, so it has no use for options that say how a file is read or which program answers. */
const OF_FILES = ['file', 'sheet', 'table', 'query', 'sample', 'classesFile'];
const OF_TWO_FILES = ['left', 'right', 'rightSheet', 'rightTable', 'rightQuery', 'answersFile', 'out', 'rule'];
const OF_TEXT_FILES = ['encoding', 'delimiter', 'quotes', 'backslash', 'footer', 'skip', 'header', 'rowNames'];
const OF_PROGRAMS = ['answersCmd', 'llm', 'prompt', 'temperature'];
const LEFT_OUT = [...OF_FILES, ...OF_TEXT_FILES, ...OF_PROGRAMS];

const without = (schema: Schema, names: readonly string[]): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([name]) => !names.includes(name)));

const offered = (name: JobName, ...more: string[]): Schema => without(JOBS[name].options, [...LEFT_OUT, ...more]);

export const CLIENT_JOBS: Readonly<Record<string, Schema>> = {
  learn: { ...offered('learn'), ...DESCRIBED },
  fit: { ...offered('learn', 'out', 'journal', 'doubts'), ...DESCRIBED },
  ask: { ...offered('ask'), ...DESCRIBED },
  label: { ...offered('label', 'out'), ...DESCRIBED },
  audit: { ...offered('audit', 'rule'), descriptions: DESCRIBED.descriptions },
  count: { ...offered('count'), ...DESCRIBED },
  match: offered('match', ...OF_TWO_FILES, 'matcher', 'timeout'),
  diff: offered('diff', 'old', 'new', 'terminal'),
  apply: offered('apply', 'rule', 'out'),
  check: offered('check', 'rule'),
  verify: offered('verify', ...OF_TWO_FILES, 'pairs'),
  show: {},
  export: without(JOBS.export.options, ['rule']),
};

/** In Python `source` is whatever answers, so the option that only names it has another name. */
export const pythonName = (name: string): string =>
  name === 'source' ? 'source_name' : name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The options that a client sets from its own `source`, and does not offer by name. */
export const SET_BY_SOURCE = ['web', 'answersFrom'];

/** A request's options under the jobs' names, checked. */
export function jobOptions(job: string, given: Record<string, unknown>): object {
  if (!Object.hasOwn(CLIENT_JOBS, job)) throw new InputError(`There is no job ${quoted(job)}.`);
  const schema = CLIENT_JOBS[job];
  const names = new Map(Object.keys(schema).map((name) => [pythonName(name), name]));
  const unknown = Object.keys(given).find((name) => !names.has(name));
  if (unknown !== undefined) {
    const choices = Object.keys(without(schema, SET_BY_SOURCE)).map(pythonName).sort();
    throw new InputError(`${job} has no option ${quoted(unknown)}. Its options are ${listed(choices, Infinity)}.`);
  }
  // One name stands for a list of one, as it does on the command line.
  const listedIfOne = (name: string, value: unknown): unknown =>
    schema[name].form === 'list' && typeof value === 'string' ? [value] : value;
  const options = [...names].flatMap(([python, name]) =>
    (given[python] ?? undefined) === undefined ? [] : [[name, listedIfOne(name, given[python])]],
  );
  return checkOptions(schema, Object.fromEntries(options));
}
