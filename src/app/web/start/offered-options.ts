// The options that a request may set. None runs a command, names an address or is a path.

import * as z from 'zod/mini';
import { checkOptions, type Schema } from '../../../api/option-schema.ts';
import { capitalised } from '../../../base/wording.ts';
import { JOBS } from '../../jobs/schemas.ts';
import { type Field, type JobRequest, type Options, PAGE_JOBS, type PageJob } from './protocol.ts';

export const optionsSchema = z.record(z.string(), z.unknown());
export const requestSchema = z.object({
  job: z.enum(PAGE_JOBS),
  options: optionsSchema,
  after: z.optional(z.string()),
});

/** A query is left out, since a database may read any file or address for one. */
const READING = [
  'sheet',
  'table',
  'delimiter',
  'encoding',
  'decimal',
  'header',
  'skip',
  'footer',
  'quotes',
  'backslash',
  'rowNames',
];
const WITH_OWN_CONTROL = [
  'text',
  'categories',
  'numbers',
  'score',
  'show',
  'on',
  'classes',
  'hints',
  'tags',
  'label',
  'guess',
  'accuracy',
  'within',
  'people',
  'overlap',
];
const MORE = [
  'question',
  'positive',
  'precision',
  'recall',
  'confidence',
  'budget',
  'form',
  'maxTokens',
  'ignore',
  'seed',
];

/** The command's help for these tells of methods and sources that the page does not offer. */
const OWN_HELP: Record<string, string> = {
  positive: 'the class that precision and recall are about',
  question: 'it is shown with each row, and answers to another question never count',
};

function picked(job: PageJob, names: readonly string[]): Schema {
  const schema: Schema = JOBS[job].options;
  return Object.fromEntries(names.filter((name) => Object.hasOwn(schema, name)).map((name) => [name, schema[name]]));
}

/** What the page calls an option. */
export const titleOf = (name: string): string =>
  capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

const fieldsOf = (schema: Schema): Field[] =>
  Object.entries(schema).map(([name, { form, help }]) => ({
    name,
    title: titleOf(form === 'off-switch' ? `no ${name}` : name),
    form,
    help: capitalised(OWN_HELP[name] ?? help),
  }));

export const READING_FIELDS: readonly Field[] = fieldsOf(picked('label', READING));

/** Matching has its own control for its targets. */
export const moreFields = (job: PageJob): Field[] =>
  fieldsOf(picked(job, job === 'match' ? MORE.filter((name) => name !== 'precision' && name !== 'recall') : MORE));

export const readingIn = (options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([name]) => READING.includes(name)));

export const checkedReading = (options: Options): Options => checkOptions(picked('label', READING), options);

export const checkedOptions = ({ job, options }: JobRequest): Options =>
  checkOptions(picked(job, [...READING, ...WITH_OWN_CONTROL, ...MORE]), options);
