import { basename } from 'node:path';
import { Hasher } from '../../../base/math/hash.ts';
import { InputError, option } from '../../../base/messages.ts';
import { counted, quoted } from '../../../base/wording.ts';
import { headerKey } from '../../../data/dataset/find-column.ts';
import { labelFor } from '../../../data/records/match-answers.ts';
import type { MatchDataset } from '../../../data/records/match-dataset.ts';
import { linksOf, type Matching, matchingOf } from '../../../data/records/matching.ts';
import type { RecordSet } from '../../../data/records/record-set.ts';
import { pairAsked } from '../../../data/records/records.ts';
import { WHOLE_ADDRESSES } from '../../../io/table/databases/address.ts';
import { openTable } from '../../../io/table/open-table.ts';
import { ON_WAIT, type ReadOptions, type Table } from '../../../io/table/table.ts';
import { sourceNamed, sourceOf } from '../../../rule/source.ts';
import { type Host, noteOnTable } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import { type AnswerSource, answerAll } from './source.ts';

const VERDICT_COLUMN = /^(?:label|class|gold|verdict|same|(?:is[ _]?)?(?:match|duplicate))$/;
const NO = /^(?:0|0\.0|-1|false|f|no|n|different|distinct|non[ _-]?match|no[ _]match)$/i;

/** The header over the row numbers that pandas and R write. */
const INDEX_COLUMN = /^(?:unnamed: \d+)?$/;

/** The columns "left" and "right", or those with the names of two tables' keys, or else the first two after any index. */
function pairPositions({ name, columns, notes }: Table, { tables }: RecordSet): number[] {
  if (columns.length < 2) throw new InputError(`${name} has one column. Give it two, with the ids of each true pair.`);
  const headers = columns.map(headerKey);
  const named = [['left', 'right'], tables.flatMap(({ key }) => key ?? [])]
    .map((names) => names.map((one) => headers.indexOf(headerKey(one))))
    .find((positions) => new Set(positions).size === 2 && !positions.includes(-1));
  if (named) return named;
  if (columns.length === 2) return [0, 1];
  const first = Number(INDEX_COLUMN.test(headers[0]));
  notes.say(
    `Read the pairs from the columns ${quoted(columns[first])} and ${quoted(columns[first + 1])}. To use others, call them "left" and "right".`,
  );
  return [first, first + 1];
}

/**
 * The pairs that a file lists, by their keys. `strays` tells of any that were left out. Of the options for reading the
 * tables, only the encoding holds for it too.
 */
export async function readPairs(
  path: string,
  options: ReadOptions,
  records: RecordSet,
  host: Host,
): Promise<{ matching: Matching; strays?: string }> {
  const carried = { [WHOLE_ADDRESSES]: Reflect.get(options, WHOLE_ADDRESSES), [ON_WAIT]: host.note };
  const table = await openTable(path, [], { encoding: options.encoding, ...carried });
  const { name, columns, batches } = table;
  const [headers, positions] = [columns.map(headerKey), pairPositions(table, records)];
  const verdict = headers.findIndex((header, at) => !positions.includes(at) && VERDICT_COLUMN.test(header));
  const rowsByKey = records.tables.map(() => new Map<string, number>());
  for (let row = 0; row < records.rowCount; row++) rowsByKey[records.sideOf(row)].set(records.keyOf(row).trim(), row);
  const rowsIn = (cells: readonly string[]): (number | undefined)[] =>
    positions.map((position, side) => (rowsByKey[side] ?? rowsByKey[0]).get(cells[position].trim()));
  if (!rowsIn(columns).includes(undefined))
    throw new InputError(`${name} begins with a pair, and no header. Add the line "left,right" above it.`);

  const [links, unknown] = [[] as number[], [] as string[]];
  for await (const { rows, placeOf } of batches)
    rows.forEach((cells, at) => {
      if (verdict >= 0 && NO.test(cells[verdict].trim()))
        throw new InputError(
          `${name}, ${placeOf(at)}: the column ${quoted(columns[verdict])} says that this pair is no match. Keep only the true pairs.`,
        );
      const pair = rowsIn(cells);
      if (pair.includes(undefined)) unknown.push(cells[positions[pair.indexOf(undefined)]]);
      else links.push(...(pair as number[]));
    });
  noteOnTable(table, host);
  const keys = records.tables[0].key === undefined ? `Without ${option('id')}, ids are row numbers from 1.` : '';
  if (unknown.length > 0 && links.length === 0)
    throw new InputError(
      `No pair in ${name} names two of the records: there is no ${quoted(unknown[0])}. Give each pair as a left id and then a right one. ${keys}`.trim(),
    );
  const strays =
    unknown.length === 0
      ? undefined
      : `${counted(unknown.length, 'pair')} of ${name} with an id that no record has, such as ${quoted(unknown[0])}`;
  return { matching: matchingOf(records, Int32Array.from(links)), strays };
}

/** A file of the true pairs stands in for a person who looks at every record. Only the asked pairs are read from it. */
export function pairsFileSource(path: string, options: AnsweringOptions & ReadOptions, host: Host): AnswerSource {
  let labelOf: (index: number) => string;
  return {
    rechecks: 0,
    shows: () => [],
    async identify(open, { dataset }) {
      const { records } = dataset as MatchDataset;
      const { matching: truth, strays } = await readPairs(path, options, records, host);
      if (strays) host.warn([`Left out ${strays}.`]);
      if (linksOf(records, truth).length === 0)
        host.warn([`${basename(path)} lists no pair, so every answer is that a record has no match.`]);
      labelOf = (index) => {
        const pair = pairAsked(records.rowCount, index);
        if (pair === undefined) return labelFor(records, index, truth.setOf(index));
        const [reviewed, other] = records.reviewedSide === 0 ? pair : pair.reverse();
        return labelFor(records, index, truth.setOf(reviewed).includes(other) ? [other] : []);
      };
      // Other pairs give other answers, so none of the earlier ones then counts.
      const setup = linksOf(records, truth).reduce((hasher, row) => hasher.word(row), new Hasher()).hex;
      const source = options.source === undefined ? sourceOf('pairs', basename(path)) : sourceNamed(options.source);
      return open({ source, setup, shown: [] });
    },
    async answer(fileInterview) {
      await answerAll(fileInterview, async (_, { index }) => labelOf(index), options.concurrency, host);
      return undefined;
    },
  };
}
