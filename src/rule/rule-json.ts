import { MOST_RULE_BYTES } from '../base/limits.ts';
import { InputError, option } from '../base/messages.ts';
import { checkFormat, validate } from '../base/validate.ts';
import { printable } from '../base/wording.ts';
import { kindOf } from './kinds.ts';
import type { Rule } from './rule.ts';
import { ruleSchema } from './schema.ts';

const REMEDY = 'Correct the rule, or learn it again.';

/** Checks a rule, given as JSON text or as parsed JSON. Throws an InputError that names what is wrong. */
export function parseRule(json: unknown): Rule {
  const value = typeof json === 'string' ? parseJson(json) : json;
  if (Reflect.get(Object(value), 'kind') === 'matcher')
    throw new InputError(`This is a matcher, which pairs records. Give it to match, with ${option('matcher')}.`);
  checkFormat(value, 'rule');
  const rule: Rule = validate(ruleSchema, value, REMEDY);
  kindOf(rule).check(rule);
  return rule;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`The rule is not valid JSON (${printable((error as Error).message)}). ${REMEDY}`);
  }
}

/** The rule as JSON with one token a line, so that it reads and diffs well. The fields that are for no reader take one line each. */
export function formatRule(rule: Rule): string {
  return fileText({ ...rule, ...parseRule(rule) }, 'Learn it with fewer classes or columns.');
}

/** Every rule and matcher is written by this, so that none is too large to be read again. */
export function fileText(value: object, remedy: string): string {
  const text = `${layOut(value, '', true)}\n`;
  if (new TextEncoder().encode(text).length <= MOST_RULE_BYTES) return text;
  throw new InputError(
    `The file would be over the limit of ${MOST_RULE_BYTES / 1e6} MB for a rule, so it was not written. ${remedy}`,
  );
}

function layOut(value: unknown, indent: string, spread: boolean = false): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const [open, close, gap] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', ' '];
  const parts = fields.map(
    ([key, field]) =>
      (Array.isArray(value) ? '' : `${JSON.stringify(key)}: `) +
      (spread && ['tableProfile', 'features', 'encoder'].includes(key) && typeof field === 'object'
        ? JSON.stringify(field)
        : layOut(field, `${indent}  `)),
  );
  if (!spread && fields.every(([, field]) => typeof field !== 'object')) {
    return `${open}${gap}${parts.join(', ')}${gap}${close}`;
  }
  return `${open}\n${parts.map((part) => `${indent}  ${part}`).join(',\n')}\n${indent}${close}`;
}
