// What the first screen shows of a table, from one pass over it.

import { randomStream } from '../../../base/math/random.ts';
import { Reservoir } from '../../../base/math/reservoir.ts';
import { InputError } from '../../../base/messages.ts';
import { clipped, counted, quoted } from '../../../base/wording.ts';
import { plainBuilder } from '../../../data/dataset/dataset.ts';
import { MOST_CLASSES } from '../../../data/dataset/label-cells.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { openTable } from '../../../io/table/open-table.ts';
import type { Batch } from '../../../io/table/table.ts';
import { largestClusters } from '../../../learn/tokens/clusters.ts';
import { ROLES, ROWS_JUDGED, suggestedRoles } from '../../jobs/column-roles.ts';
import type { ClusterView, Options, TableView, Use } from './protocol.ts';

const FIRST_ROWS = 5;
const LONGEST_CELL = 160;
const LONGEST_CLASS = 100;

/** The learner's own sample holds about so many rows of short texts, and no more text than this. */
const SAMPLE = { rows: 20_000, characters: 4000 };

const LIKE_LABELS = /label|class$|target|truth|gold|guess|predict|verdict|outcome|confidence|^answer$|^y$/i;

export interface SurveyedTable {
  readonly view: TableView;
  clustersOf(columns: readonly string[]): ClusterView[];
}

/** A column that holds the answer would make a rule that is useless on new rows, so text is read alone unless the user adds more. */
function useOf(name: string, role: string, hasText: boolean): Use {
  if (role === 'text') return role;
  if (LIKE_LABELS.test(name) || role === 'vectors') return 'hidden';
  return hasText ? 'shown' : (ROLES.find((one) => one === role) ?? 'shown');
}

export async function surveyTable(
  file: string,
  reading: Options,
  onProgress: (sentence: string) => void,
): Promise<SurveyedTable> {
  const table = await openTable(file, [], reading);
  const [first, sample] = [[] as Batch[], new Reservoir<string>(SAMPLE.rows, randomStream('overview'))];
  const tallies: (Map<string, number> | undefined)[] = table.columns.map(() => new Map());
  let rowCount = 0;
  for await (const batch of table.batches) {
    if (rowCount < ROWS_JUDGED) first.push(batch);
    for (const cells of batch.rows) {
      // As JSON, since a slice of a chunk would keep the whole chunk in memory.
      sample.offer(() => JSON.stringify(cells.map((cell) => cell.slice(0, SAMPLE.characters))));
      for (let at = 0; at < cells.length; at++) {
        const tally = tallies[at];
        if (tally === undefined) continue;
        const value = cells[at].trim();
        tally.set(value, (tally.get(value) ?? 0) + 1);
        if (tally.size > MOST_CLASSES + 1 || value.length > LONGEST_CLASS) tallies[at] = undefined;
      }
    }
    rowCount += batch.rows.length;
    onProgress(`Reading ${table.name}: ${counted(rowCount, 'row')}`);
  }
  if (rowCount === 0) throw new InputError(`${table.name} has a header but no rows. Add a line for each row.`);

  const roles = suggestedRoles(table, first, reading).filter(({ name }) => name.trim() !== '');
  const hasText = roles.some(({ role }) => role === 'text');
  const columns = roles.map(({ name, role }) => {
    const tally = tallies[table.columns.indexOf(name)];
    const values = [...(tally ?? [])].filter(([value]) => value !== '').sort((left, right) => right[1] - left[1]);
    const areClasses = values.length > 1 && (values[0][1] > 1 || LIKE_LABELS.test(name)) && role !== 'text';
    return {
      name,
      use: useOf(name, role, hasText),
      isKey: role === 'left out: an id',
      isLikeLabels: LIKE_LABELS.test(name),
      hasBlanks: tally?.has('') === true,
      values: areClasses ? values.map(([value]) => value) : undefined,
    };
  });
  const cellsIn = (names: readonly string[]) => (cells: readonly string[]) =>
    names.map((name) => cells[table.columns.indexOf(name)]);
  const firstRows = first
    .flatMap(({ rows }) => rows)
    .slice(0, FIRST_ROWS)
    .map(cellsIn(roles.map(({ name }) => name)));
  return {
    view: {
      rowCount,
      columns,
      firstRows: firstRows.map((cells) => cells.map((cell) => clipped(cell.trim(), LONGEST_CELL))),
      notes: table.notes.sentences,
    },
    clustersOf(text) {
      const stray = text.find((name) => !table.columns.includes(name));
      if (stray !== undefined) throw new InputError(`The table has no column ${quoted(stray)}. Reload the page.`);
      const rows = sample.kept.map((cells) => cellsIn(text)(JSON.parse(cells)));
      const builder = plainBuilder({ text, categories: [] });
      for (const cells of rows) builder.add(cells);
      return largestClusters(builder.build().pool as TokenPool).map(({ share, words, rows: typical }) => ({
        share,
        words,
        texts: typical.map((row) => clipped(rows[row].join(' · ').trim(), LONGEST_CELL)),
      }));
    },
  };
}
