// RIS and PubMed's format, in which databases of papers export their records: a tag, a dash and a value on each line.

import type { Batch, Reading, Table } from '../table.ts';

const FIELD = /^([A-Z][A-Z0-9 ]{3})- ?(.*)$/;
const FIRST_TAGS = ['TY', 'PMID'];

const NAMES = new Map(
  Object.entries({
    title: 'TI T1',
    abstract: 'AB N2',
    authors: 'AU A1',
    year: 'PY Y1 DP',
    keywords: 'KW OT',
    journal: 'JO JF JT',
    doi: 'DO',
    notes: 'N1',
  }).flatMap(([name, tags]) => tags.split(' ').map((tag) => [tag, name] as const)),
);

/** A field that is not one of the common ones has its tag for a name. Such files are small, so one is read whole. */
export async function readCitations(chunks: AsyncIterable<string>, { name, notes }: Reading): Promise<Table> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  const records: { readonly line: number; readonly fields: Map<string, string> }[] = [];
  const columns = new Set(['title', 'abstract']);
  let column: string | undefined;
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const [, padded, value = line] = FIELD.exec(line) ?? [];
    const tag = padded?.trim();
    if (FIRST_TAGS.includes(tag)) records.push({ line: at + 1, fields: new Map() });
    if (tag !== undefined) column = tag === 'ER' ? undefined : (NAMES.get(tag) ?? tag);
    const fields = records.at(-1)?.fields;
    if (column === undefined || fields === undefined || value.trim() === '') continue;
    columns.add(column);
    // A line with no tag goes on from the one before, and a repeated tag adds an item.
    fields.set(column, fields.has(column) ? `${fields.get(column)}${tag ? '; ' : ' '}${value.trim()}` : value.trim());
  }
  async function* batches(): AsyncGenerator<Batch> {
    const rows = records.map(({ fields }) => Array.from(columns, (one) => fields.get(one) ?? ''));
    yield {
      rows,
      placeOf: (row) => `line ${records[row].line}`,
      typeOf: (row, at) => (rows[row][at] === '' ? undefined : 'text'),
    };
  }
  return { name, columns: [...columns], batches: batches(), notes };
}
