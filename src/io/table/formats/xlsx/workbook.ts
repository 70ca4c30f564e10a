// The cells of a workbook. Readers of whole workbooks fill in every cell up to the farthest, and drop errors and formulas.

import { posix } from 'node:path';
import { type CellType, typeOfValue } from '../../cell-types.ts';
import type { Archive, XmlVisitor } from './archive.ts';
import { isoText, kindOfFormat, type NumberKind, numberText } from './number-formats.ts';

/** Rows and columns count from 0. */
export interface Sheet {
  readonly title: string;
  readonly isHidden: boolean;
  /** The cells that hold anything, as a column, its text and its type in turn. */
  readonly rows: Map<number, (number | string)[]>;
  /** By column: the cells that hold an error, and the formulas with no stored value. */
  readonly errors: Map<number, number>;
  readonly uncomputed: Map<number, number>;
  readonly merges: { readonly column: number; readonly top: number; readonly bottom: number }[];
}

interface Book {
  readonly strings: readonly string[];
  readonly kinds: readonly NumberKind[];
  readonly countsFrom1904: boolean;
  /** Set if its writer computed no formula. XlsxWriter then stores 0 for each. */
  readonly isUncomputed: boolean;
}

export function readSheets(archive: Archive): Sheet[] {
  const main = relationsOf(archive, '').find(({ type }) => type.endsWith('/officeDocument'))?.path ?? 'xl/workbook.xml';
  const relations = relationsOf(archive, main);
  const pathOf = (kind: string): string =>
    relations.find(({ type }) => type.endsWith(`/${kind}`))?.path ?? `xl/${kind}.xml`;
  const listed: { title: string; isHidden: boolean; path: string }[] = [];
  let [countsFrom1904, isUncomputed] = [false, false];
  archive.read(main, {
    open(tag, attribute) {
      const isSet = (name: string): boolean => ['1', 'true'].includes(attribute(name) ?? '');
      // An extension has an element of the same name, which says nothing of dates.
      if (tag === 'workbookPr') countsFrom1904 ||= isSet('date1904');
      if (tag === 'calcPr') isUncomputed = isSet('fullCalcOnLoad');
      // A chart has a tab too.
      const sheet =
        tag === 'sheet' && relations.find(({ id, type }) => id === attribute('id') && type.endsWith('/worksheet'));
      if (sheet)
        listed.push({
          title: attribute('name') ?? '',
          isHidden: /hidden/i.test(attribute('state') ?? ''),
          path: sheet.path,
        });
    },
  });
  if (listed.length === 0) throw new Error('it has no sheet of cells');
  const book = {
    strings: sharedStrings(archive, pathOf('sharedStrings')),
    kinds: styleKinds(archive, pathOf('styles')),
    countsFrom1904,
    isUncomputed,
  };
  return listed.map(({ path, ...tab }) => readSheet(archive, tab, path, book));
}

function relationsOf(archive: Archive, part: string): { id?: string; type: string; path: string }[] {
  const folder = posix.dirname(part);
  const relations: ReturnType<typeof relationsOf> = [];
  archive.read(posix.join(folder, '_rels', `${posix.basename(part)}.rels`), {
    open(tag, attribute) {
      const path = posix.resolve('/', folder, attribute('Target') ?? '').slice(1);
      if (tag === 'Relationship') relations.push({ id: attribute('Id'), type: attribute('Type') ?? '', path });
    },
  });
  return relations;
}

/** Joins the runs of a text, without the hints on how to pronounce it. */
function textReader(container: string, onText: (text: string) => void): Required<XmlVisitor> {
  let [runs, isPhonetic] = ['', false];
  return {
    open(tag) {
      if (tag === container) runs = '';
      if (tag === 'rPh') isPhonetic = true;
    },
    close(tag, text) {
      if (tag === 'rPh') isPhonetic = false;
      if (tag === 't' && !isPhonetic) runs += text;
      if (tag === container) onText(unescaped(runs));
    },
  };
}

const unescaped = (text: string): string =>
  text.replace(/_x([0-9a-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

function sharedStrings(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  archive.read(
    path,
    textReader('si', (text) => strings.push(text)),
  );
  return strings;
}

function styleKinds(archive: Archive, path: string): NumberKind[] {
  const codes = new Map<string | undefined, string | undefined>();
  const kinds: NumberKind[] = [];
  let isCellStyle = false;
  archive.read(path, {
    open(tag, attribute) {
      const id = attribute('numFmtId');
      if (tag === 'numFmt') codes.set(id, attribute('formatCode'));
      if (tag === 'cellXfs') isCellStyle = true;
      if (tag === 'xf' && isCellStyle) kinds.push(kindOfFormat(Number(id), codes.get(id)));
    },
    close(tag) {
      if (tag === 'cellXfs') isCellStyle = false;
    },
  });
  return kinds;
}

/** Such as `AB12`. */
function placeOf(address: string): [row: number, column: number] {
  const [, letters = '', digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(address) ?? [];
  if (digits === undefined) throw new Error(`a cell has the address ${address.slice(0, 20)}`);
  return [Number(digits) - 1, [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0) - 1];
}

function readSheet(archive: Archive, tab: Pick<Sheet, 'title' | 'isHidden'>, path: string, book: Book): Sheet {
  const { strings, kinds, countsFrom1904 } = book;
  const sheet: Sheet = { ...tab, rows: new Map(), errors: new Map(), uncomputed: new Map(), merges: [] };
  let [row, column, type, kind, value, hasFormula] = [
    -1,
    -1,
    'n',
    'number' as NumberKind,
    undefined as string | undefined,
    false,
  ];
  const inline = textReader('is', (text) => {
    value = text;
  });
  const count = (tally: Map<number, number>): void => void tally.set(column, (tally.get(column) ?? 0) + 1);

  function textOf(stored: string): string {
    if (type === 's') return strings[Number(stored)] ?? '';
    if (type === 'b') return String(stored === '1' || stored === 'true');
    if (type === 'd') return isoText(stored);
    return type === 'n'
      ? numberText(Number(stored), kind, countsFrom1904)
      : type === 'str'
        ? unescaped(stored)
        : stored;
  }

  function typeOf(cell: string): CellType {
    if (type === 'b') return 'boolean';
    if (type !== 'n' && type !== 'd') return 'text';
    if (/^\d{4}-\d\d-/.test(cell)) return cell.includes('T') ? 'timestamp' : 'date';
    if (cell.includes(':')) return kind === 'time' ? 'time' : 'text';
    // Zeros in front make it a code, such as a postcode.
    return /^0\d/.test(cell) ? 'text' : (typeOfValue(Number(cell)) as CellType);
  }

  const isThere = archive.read(path, {
    open(tag, attribute) {
      inline.open(tag, attribute);
      const address = attribute('r');
      if (tag === 'row') [row, column] = [address === undefined ? row + 1 : placeOf(`A${address}`)[0], -1];
      if (tag === 'f') hasFormula = true;
      if (tag === 'c') {
        [row, column] = address === undefined ? [row, column + 1] : placeOf(address);
        [type, kind, value, hasFormula] = [
          attribute('t') ?? 'n',
          kinds[Number(attribute('s') ?? 0)] ?? 'number',
          undefined,
          false,
        ];
      }
      if (tag !== 'mergeCell') return;
      const corners = (attribute('ref') ?? 'A1').split(':').map(placeOf);
      const [[top, left], [bottom]] = [corners[0], corners[corners.length - 1]];
      if (bottom > top) sheet.merges.push({ column: left, top, bottom });
    },
    close(tag, text) {
      inline.close(tag, text);
      if (tag === 'v') value = text;
      if (tag !== 'c') return;
      const isStandIn = value === undefined || (value === '' && type !== 'str') || (value === '0' && book.isUncomputed);
      if (hasFormula && isStandIn) return count(sheet.uncomputed);
      if (type === 'e') count(sheet.errors);
      const cell = value ? textOf(value) : '';
      if (cell === '') return;
      if (!sheet.rows.has(row)) sheet.rows.set(row, []);
      sheet.rows.get(row)?.push(column, cell, typeOf(cell));
    },
  });
  if (!isThere) throw new Error(`the sheet ${tab.title} is missing`);
  return sheet;
}
