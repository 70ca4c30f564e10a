import * as z from 'zod/mini';
import { InputError, option } from '../../base/messages.ts';
import { checkFormat, validate } from '../../base/validate.ts';
import { listed, quoted } from '../../base/wording.ts';
import { hasColumns, type Input, inputColumns, tokenInput } from '../../rule/rule.ts';
import {
  anyTokenSchema,
  declaredClasses,
  ruleSchema,
  sketchSchema,
  subjectFields,
  targetFields,
  tokenSchema,
} from '../../rule/schema.ts';
import { migrated } from './migrate.ts';
import type { JournalRecord } from './record.ts';

export const DAMAGED_RECORD_REMEDY = 'Mend or delete that line; the other answers are intact.';

const names = z.array(z.string());
const row = z.string().check(z.regex(/^[0-9a-f]{16}-[1-9]\d*(?:\+[0-9a-f]{16}(?:-[1-9]\d*)?)?$/));

const said = { row, source: z.string(), shown: z.optional(z.string()) };
const label = z.nullable(z.string());
const numbers = z.array(z.number()).check(z.minLength(1));
const predictions = z.object({ classes: names, rows: z.base64() });

const claim = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('rule'), rule: ruleSchema }),
  z.object({ kind: z.literal('operating-point'), rule: ruleSchema, points: numbers }),
  z.object({ kind: z.literal('band'), rule: ruleSchema, bands: numbers }),
  z.object({ kind: z.literal('guesses'), predictions }),
  z.object({ kind: z.literal('table'), predictions: z.union([ruleSchema, predictions]) }),
  z.object({ kind: z.literal('shares'), predictions }),
  z.object({ kind: z.literal('gain'), predictions, rivals: predictions }),
  z.object({
    kind: z.literal('matches'),
    links: z.base64(),
    apart: z.array(z.tuple([z.int(), z.int()])),
    scope: z.object({
      records: z.enum(['all', 'left', 'right']),
      looked: z.enum(['everywhere', 'lists', 'search']),
      oneToOne: z.optional(z.literal(true)),
    }),
    reviewScope: z.optional(z.string()),
    hash: z.optional(z.string()),
  }),
]);

const tokenEdits = z.array(
  z.object({
    token: anyTokenSchema,
    hint: z.nullish(z.object({ label })),
    pin: z.nullish(z.object({ label: z.string(), points: z.int() })),
  }),
);

const header = z.object({
  type: z.literal('header'),
  format: z.literal([1, 2, 4, 5]),
  tags: z.optional(z.literal(true)),
  input: z.union([
    z.object({ score: z.string() }),
    z.object({ text: names, categories: names, numbers: z.optional(names) }),
  ]),
});

const laterRecord = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('columns'),
    columns: names,
    id: z.optional(z.string()),
    declaredClasses,
    encoder: z.optional(z.string()),
    classes: z.optional(names),
    question: z.optional(z.string()),
    table: z.optional(z.string()),
    sample: z.optional(z.int().check(z.gte(1))),
    shown: z.optional(names),
    setup: z.optional(z.string()),
    hints: z.optional(z.array(z.object({ token: tokenSchema, label }))),
    output: z.nullish(z.string()),
    rule: z.optional(z.string()),
  }),
  z.object({ type: z.literal('recheck'), ...said, label }),
  z.object({
    type: z.literal('answer'),
    ...said,
    label: z.nullable(z.string().check(z.minLength(1))),
    reason: z.string(),
    by: z.optional(z.string()),
    skip: z.optional(z.object({ why: z.string(), mayPass: z.boolean() })),
    unticked: z.optional(z.string()),
    attempt: z.optional(z.int()),
    batch: z.optional(z.object({ after: z.int(), size: z.int(), slot: z.int() })),
    cells: names,
  }),
  z.object({
    type: z.literal('rename'),
    from: names,
    to: z.string().check(z.minLength(1)),
    isMerge: z.optional(z.boolean()),
  }),
  z.object({
    type: z.literal('edit'),
    after: tokenEdits,
    before: z.optional(tokenEdits),
    isUndo: z.optional(z.literal(true)),
  }),
  z.object({ type: z.literal('keep'), row, label }),
  z.object({ type: z.literal('undo-rename') }),
  z.object({ type: z.literal('undo'), ...said, by: z.optional(z.string()) }),
  z.object({ type: z.literal('set-aside'), source: z.string(), by: z.string(), isUndo: z.optional(z.literal(true)) }),
  z.object({
    type: z.literal('attempt'),
    id: z.int(),
    number: z.int(),
    delta: z.number().check(z.gt(0), z.lt(1)),
    claim,
    targets: z.array(z.object(targetFields)),
    confidence: z.number(),
    ...subjectFields,
    abstain: z.boolean(),
    inputsHash: z.string(),
    by: z.enum(['audit', 'ask', 'label', 'count', 'diff', 'match']),
    seed: z.int(),
    bets: z.array(z.tuple([z.number(), z.number()])).check(z.minLength(1)),
    betsFollowOdds: z.optional(z.literal(true)),
    vectorsHash: z.optional(z.string()),
    weights: z.optional(z.base64()),
    drawKey: z.optional(z.array(z.unknown())),
    plainDraws: z.optional(z.int().check(z.gte(0))),
    closeCalls: z.optional(z.object({ margin: z.number(), weight: z.int().check(z.gte(1), z.lte(100)) })),
    classes: z.optional(names),
    constraints: z.optional(z.string()),
    salt: z.optional(z.string()),
    sketch: z.optional(sketchSchema),
  }),
  z.object({
    type: z.literal('close'),
    attempt: z.int(),
    abandoned: z.optional(z.boolean()),
    surprise: z.optional(z.number().check(z.gt(0))),
  }),
]);

/** Checks one parsed line. `first` is the journal's first record, unless this is it. */
export function checkRecord(value: unknown, first: JournalRecord | undefined): JournalRecord {
  const [record, { time }] = [checkFields(value, first), Object(value)];
  return typeof time === 'string' ? { ...record, time } : record;
}

function checkFields(value: unknown, first: JournalRecord | undefined): JournalRecord {
  if (first?.type !== 'header') {
    checkFormat(value, 'journal');
    return validate(
      header,
      value,
      `A journal starts with its header. Restore that line, or name another with ${option('journal')}.`,
    );
  }
  if (Reflect.get(Object(value), 'type') === 'header')
    throw new InputError(
      'A second journal starts here. Two journals cannot be joined, since their audits would be confused. Move this line and those after it to a file of their own.',
    );
  const record = validate(laterRecord, migrated(value, DAMAGED_RECORD_REMEDY), DAMAGED_RECORD_REMEDY);
  if (record.type === 'answer' && record.cells.length !== inputColumns(first.input).length) {
    throw new InputError(`The answer does not hold one cell for each input column. ${DAMAGED_RECORD_REMEDY}`);
  }
  return record;
}

function describeInput(input: Input): string {
  if ('score' in input) return `the score ${quoted(input.score)}`;
  const kinds = Object.entries(tokenInput(input)).filter(([, list]) => list.length > 0);
  return kinds.map(([kind, list]) => `the ${kind} ${listed(list.map(quoted))}`).join(' with ');
}

/** The columns whose cells the journal's answers hold. It is undefined for a journal that has not begun. */
export const inputOfJournal = ([first]: readonly JournalRecord[]): Input | undefined =>
  first?.type === 'header' ? first.input : undefined;

export const holdsTags = ([first]: readonly JournalRecord[]): boolean =>
  first?.type === 'header' && first.tags === true;

/** One class of a row says nothing of its other tags, so the two kinds of answer never share a journal. */
export function checkScheme(records: readonly JournalRecord[], tags: boolean = false): void {
  if (records.length === 0 || holdsTags(records) === tags) return;
  const [held, remedy] = tags ? ['one class', 'Leave out'] : ['tags', 'Add'];
  throw new InputError(
    `The journal holds ${held} for each row. ${remedy} ${option('tags')}, or start another journal with ${option('journal')}.`,
  );
}

export const isAboutMatches = (record: JournalRecord): boolean => 'row' in record && record.row.includes('+');

/** The input as the journal orders it. Throws if the journal was made for other columns. One that was begun with none serves any. */
export function journalInput(records: readonly JournalRecord[], input: Input): Input {
  if (records.some(isAboutMatches))
    throw new InputError(`The journal holds matches, and not labels. Name another with ${option('journal')}.`);
  const own = inputOfJournal(records);
  if (own === undefined || !hasColumns(own)) return input;
  const keyOf = (columns: Input): string =>
    JSON.stringify(
      'score' in columns ? columns.score : Object.values(tokenInput(columns)).map((list) => list.toSorted()),
    );
  if (keyOf(own) === keyOf(input)) return own;
  throw new InputError(
    `The journal holds answers about ${describeInput(own)}, but this run reads ${describeInput(input)}. ` +
      `Use the same columns, or start another journal with ${option('journal')}.`,
  );
}
