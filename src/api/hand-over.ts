// The library's entry points for a claim that has been made.

import { InputError, spell } from '../base/messages.ts';
import { missingColumn } from '../data/dataset/find-column.ts';
import { holdsTags, isAboutMatches } from '../data/journal/schema.ts';
import { parseRule } from '../rule/rule-json.ts';
import { checkedJournal, datasetFrom } from './dataset-from-rows.ts';
import { checkOptions } from './option-schema.ts';
import { LIBRARY_SCHEMAS, type ReportOptions, type VerifyOptions } from './options.ts';
import { reportPage } from './report/page.ts';
import { type Files, replay } from './verify/replay.ts';
import { disagreements, type Verification, verifyFiles } from './verify/verify.ts';

function filesOf(rows: readonly object[], { journal, rule, claim, embed, answersFrom, guess }: ReportOptions): Files {
  const has = (column: string | undefined): boolean =>
    column !== undefined && rows.some((row) => Object.hasOwn(row, column));
  if (answersFrom !== undefined && !has(answersFrom)) throw missingColumn(Object.keys(rows[0] ?? {}), answersFrom);
  const checked = checkedJournal(journal);
  if (checked.some(isAboutMatches))
    throw new InputError(
      "A claim about matches is replayed from files. Use `runJob` of fewlabel/node: its job 'verify' checks one, and 'match' takes `report`.",
    );
  return {
    journal: checked,
    rule: rule && parseRule(rule),
    claim,
    embedFor: async () => embed,
    read: ({ input, idColumn: id, classes, guess: audited, answerColumn, sample, seed, ...plan }) =>
      datasetFrom(rows, input, { journal, tags: holdsTags(journal), id, classes, guess: audited ?? guess }, () => [], {
        ...plan,
        answerColumn: [answersFrom, answerColumn].find(has),
      }),
  };
}

/** Replays a journal's audit with no source, and says whether its claim follows for these very rows and this rule. */
export async function verify(rows: readonly object[], given: VerifyOptions): Promise<Verification> {
  const options = checkOptions(LIBRARY_SCHEMAS.verify, given);
  const found = await verifyFiles(filesOf(rows, options), options.column);
  return {
    ...found,
    faults: found.faults.map((one) => spell(one)),
    notChecked: found.notChecked.map((one) => spell(one)),
  };
}

/** Gives an HTML page about a journal's claim, certified or not. Throws an InputError if the rows or the rule disagree with the journal. */
export async function report(rows: readonly object[], given: ReportOptions): Promise<string> {
  const options = checkOptions(LIBRARY_SCHEMAS.report, given);
  const files = filesOf(rows, options);
  const setting = { journal: files.journal, rules: files.rule && [files.rule], showsRows: options.reportRows };
  if (!files.journal.some(({ type }) => type === 'attempt') && !files.rule?.certificate)
    return reportPage(undefined, setting);
  const replayed = await replay(files);
  const faults = typeof replayed === 'string' ? [replayed] : disagreements(replayed, files, options.column).faults;
  if (typeof replayed === 'string' || faults.length > 0)
    throw new InputError(`${faults.join(' ')} Pass the rows, the journal and the rule of one run.`);
  return reportPage(replayed, setting);
}
