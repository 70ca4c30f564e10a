import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { locating } from '../rule/input-error.ts';
import type { Rule } from '../rule/rule.ts';
import { formatRule, parseRule } from '../rule/rule-json.ts';
import { writeAtomically } from './atomic-file.ts';
import { fileError } from './file-errors.ts';

/** Reads and checks a rule file. */
export async function readRule(path: string): Promise<Rule> {
  const bytes = await readFile(path).catch((error) => {
    throw fileError(error, 'read', path);
  });
  return locating(
    () => path,
    () => parseRule(legacyHookDecode(bytes)),
  );
}

/** Saves a rule so that a crash leaves either the old file or the new one. */
export async function writeRule(path: string, rule: Rule): Promise<void> {
  await writeAtomically(path, formatRule(rule));
}
