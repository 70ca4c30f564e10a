import type * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { InputError } from './messages.ts';
import { printable } from './wording.ts';

const { localeError } = english();

/** The value as its schema types it, or an InputError that names the first field at fault and gives the remedy. */
export function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  remedy: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: localeError, reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .slice(1);
  const place = field === '' ? 'It' : `The field "${field}"`;
  throw new InputError(printable(`${place} ${faultOf(issue)}. ${remedy}`));
}

function faultOf(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return 'is missing';
  const isToken = issue.code === 'invalid_union' && issue.path.at(-2) === 'tokens';
  if (isToken)
    return 'must hold whole "points" and either "text", "digits", or "column" with one of "value", "atLeast", "below" and "missing"';
  return `is not valid (${issue.message.replace(/^Invalid (?:input|option): /, '')})`;
}

/** Refuses a file from a later version before its fields are looked at, since they may have changed. */
export function checkFormat(value: unknown, what: 'rule' | 'matcher' | 'journal'): void {
  const format: unknown = Reflect.get(Object(value), 'format');
  const latest = { rule: 5, matcher: 4, journal: 5 }[what];
  if (typeof format === 'number' && format > latest)
    throw new InputError(
      `This ${what} has format ${format}, and this version reads formats 1 to ${latest}. Upgrade fewlabel.`,
    );
}
