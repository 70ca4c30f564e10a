import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MOST_RULE_BYTES } from '../../base/limits.ts';
import { InputError, locating } from '../../base/messages.ts';
import { type Matcher, parseMatcher } from '../../rule/matcher/matcher.ts';
import type { Rule } from '../../rule/rule.ts';
import { formatRule, parseRule } from '../../rule/rule-json.ts';
import { writeAtomically } from './atomic-file.ts';
import { fileError } from './file-errors.ts';

/** Reads and checks a rule file. */
export const readRule = (path: string): Promise<Rule> => readChecked(path, parseRule);

export const readMatcher = (path: string): Promise<Matcher> => readChecked(path, parseMatcher);

async function readChecked<Parsed>(path: string, parse: (text: string) => Parsed): Promise<Parsed> {
  const refuse = (error: unknown): never => {
    throw fileError(error, 'read', path);
  };
  if ((await stat(path).catch(refuse)).size > MOST_RULE_BYTES) {
    throw new InputError(
      `${path} is over the limit of ${MOST_RULE_BYTES / 1e6} MB for a rule. Check that the rule comes first, and the table second.`,
    );
  }
  const bytes = await readFile(path).catch(refuse);
  return locating(
    () => path,
    () => parse(legacyHookDecode(bytes)),
  );
}

/** Saves a rule so that a crash leaves either the old file or the new one. */
export async function writeRule(path: string, rule: Rule): Promise<void> {
  const text = locating(
    () => path,
    () => formatRule(rule),
  );
  await writeAtomically(path, text);
}
