// Reads the records of journals of formats 1 and 2 as present ones. The files themselves are never rewritten.

import * as z from 'zod/mini';
import { valueAt } from '../../base/nested.ts';
import { validate } from '../../base/validate.ts';
import { classesOf, hashOfRule } from '../../rule/kinds.ts';
import { ruleSchema, targetFields } from '../../rule/schema.ts';
import type { FrozenClaim } from './record.ts';

const optionalText = z.optional(z.string());
const object = z.looseObject({});

const oldAttempt = z.looseObject({
  aims: z.array(z.object(targetFields)),
  rule: ruleSchema,
  settings: z.optional(z.array(z.number())),
  rows: z.optional(
    z.object({
      classes: z.optional(z.array(z.string())),
      predictions: optionalText,
      rivals: optionalText,
      weights: optionalText,
    }),
  ),
});

/** Those formats told the kinds of claim apart by flags, and gave a rule with no tokens where no rule was tested. */
function claimOf({ rule, settings, rows, measures, isTable, abstain }: z.output<typeof oldAttempt>): FrozenClaim {
  if (rows?.predictions === undefined) {
    if (isTable) return { kind: 'table', predictions: rule };
    if (settings === undefined) return { kind: 'rule', rule };
    // A rule has had a band only since format 2.
    const banded = rule.kind === 'model' ? rule : { ...rule, format: 2 as const };
    return abstain
      ? { kind: 'band', rule: banded, bands: settings }
      : { kind: 'operating-point', rule, points: settings };
  }
  const named = classesOf(rule).filter((name) => measures !== 'shares' || name !== '?');
  const predictions = { classes: [...new Set([...(rows.classes ?? []), ...named])], rows: rows.predictions };
  if (rows.rivals !== undefined) return { kind: 'gain', predictions, rivals: { ...predictions, rows: rows.rivals } };
  return { kind: measures ? 'shares' : isTable ? 'table' : 'guesses', predictions };
}

function attemptOf(old: z.output<typeof oldAttempt>): object {
  const { aims, rule, settings, rows, source, tableHash, salt, measures } = old;
  const drawKey = [
    hashOfRule(rule),
    settings,
    aims.map((one) => [one.metric, one.class, one.target]),
    source,
    tableHash,
    ...(salt ? [salt] : []),
    ...(rows ? [rows.predictions, rows.rivals, rows.weights] : []),
  ];
  return { ...old, claim: claimOf(old), targets: measures ? [] : aims, weights: rows?.weights, drawKey };
}

/** The result has still to be checked. `remedy` ends the message about a record that is damaged. */
export function migrated(value: unknown, remedy: string): unknown {
  const old = validate(object, value, remedy);
  const { type, token, label, points } = old;
  if (type === 'attempt' && !('claim' in old)) return attemptOf(validate(oldAttempt, old, remedy));
  if (type === 'columns' && 'program' in old) return { ...old, setup: valueAt(old, 'program.fingerprint.address') };
  if (type === 'hint') return { type: 'edit', after: [{ token, hint: old.forgotten ? null : { label } }] };
  if (type === 'pin') return { type: 'edit', after: [{ token, pin: label === null ? null : { label, points } }] };
  // The page wrote these two after the hints and pins that made a change, or took it back.
  if (type === 'undo-edit') return { type: 'edit', after: [], isUndo: true };
  if (type !== 'edit' || 'after' in old) return old;
  const { before } = validate(z.object({ before: z.array(object) }), old, remedy);
  return { type, after: [], before: before.map((state) => ({ hint: null, pin: null, ...state })) };
}
