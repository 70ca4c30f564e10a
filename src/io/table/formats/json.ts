import { randomUUID } from 'node:crypto';
import { SPARSE_KEYS } from '../../../base/limits.ts';
import { InputError } from '../../../base/messages.ts';
import { printable, wholeNumber } from '../../../base/wording.ts';
import { headerKey } from '../../../data/dataset/find-column.ts';
import { cellText } from '../../../rule/cells.ts';
import { type CellType, LONG_NUMBER, significantDigits, typeOfValue, withNumbers } from '../cell-types.ts';
import { type Batch, checkWidth, type Reading, type Table } from '../table.ts';
import { type JsonText, jsonObjects } from './json-objects.ts';
import { checkCellSizes } from './records.ts';

const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

/** Python writes NaN and Infinity bare, and a long identifier would lose digits as a number. They are read as text. */
function parseObject({ text, line }: JsonText, name: string): Record<string, unknown> {
  const asText = (token: string): string => (token.startsWith('"') ? token : token === 'NaN' ? 'null' : `"${token}"`);
  const exact = /\d{16}/.test(text) ? text.replace(STRING_OR_LONG_NUMBER, asText) : text;
  try {
    return JSON.parse(/NaN|Infinity/.test(exact) ? exact.replace(STRING_OR_NON_FINITE, asText) : exact);
  } catch (error) {
    throw new InputError(
      `${name}, line ${line}: this is not valid JSON (${printable((error as Error).message)}). Correct or delete the record.`,
    );
  }
}

/** While an object is parsed for its exact cells, a number that would change is held as text after this mark. */
const KEPT = randomUUID();
const KEPT_NUMBER = new RegExp(`"${KEPT}([^"]*)"`, 'g');

function withKeptNumbers({ text, line }: JsonText): JsonText {
  const changes = (number: string): boolean =>
    LONG_NUMBER.test(number) &&
    (/^-?\d+$/.test(number) || significantDigits(number) !== significantDigits(String(Number(number))));
  return { text: withNumbers(text, (number) => (changes(number) ? `"${KEPT}${number}"` : number)), line };
}

const exactText = (value: unknown): string =>
  typeof value === 'string' ? value.replace(KEPT, '') : cellText(value).replace(KEPT_NUMBER, '$1');

/** A number that had to be read as text is still a number. */
function typeIn({ text }: JsonText, value: unknown): CellType | undefined {
  if (typeof value !== 'string' || !/^-?(?:\d{16,}|Infinity)$/.test(value) || text.includes(`"${value}"`))
    return typeOfValue(value);
  if (value.endsWith('y')) return 'double';
  return BigInt.asIntN(64, BigInt(value)) === BigInt(value) ? 'int64' : `decimal(${value.length},0)`;
}

/** JSON Lines, or an array of objects. A key may first appear anywhere, so the text is read twice. */
export async function readJson(openText: () => Promise<AsyncIterable<string>>, reading: Reading): Promise<Table> {
  const { name, notes } = reading;
  const keys = new Set<string>();
  const seenTogether = new Set<string>();
  let [shape, rowCount, filled] = ['', 0, 0];
  for await (const objects of jsonObjects(await openText(), name)) {
    for (const object of objects) {
      const own = Object.keys(parseObject(object, name));
      rowCount++;
      filled += own.length;
      if (own.join() === shape) continue;
      shape = own.join();
      for (const key of own) keys.add(key);
      const inRow = new Set<string>();
      for (const key of own.map(headerKey)) (inRow.has(key) ? seenTogether : inRow).add(key);
    }
    checkWidth(name, keys.size);
  }
  if (keys.size > SPARSE_KEYS.most && filled < SPARSE_KEYS.leastFilled * keys.size * rowCount) {
    throw new InputError(
      `${name} has ${wholeNumber(keys.size)} different keys, each in few rows. The limit for such keys is ${wholeNumber(SPARSE_KEYS.most)}. Move them into one nested object.`,
    );
  }
  if (keys.size === 0) throw new InputError(`${name} is empty. It needs a JSON object for each row.`);

  // Keys that differ only in case or spacing are one column, unless some row has both.
  const columns: string[] = [];
  const positions = new Map<string, number>();
  const twins = new Map<string, number>();
  for (const key of keys) {
    const position =
      (seenTogether.has(headerKey(key)) ? undefined : twins.get(headerKey(key))) ?? columns.push(key) - 1;
    twins.set(headerKey(key), position);
    positions.set(key, position);
  }

  function valuesOf(object: JsonText): unknown[] {
    const row = columns.map((): unknown => undefined);
    for (const [key, value] of Object.entries(parseObject(object, name))) row[positions.get(key) as number] = value;
    return row;
  }

  async function* batches(): AsyncGenerator<Batch> {
    for await (const objects of jsonObjects(await openText(), name)) {
      const values = objects.map(valuesOf);
      const rows = values.map((row) => row.map(cellText));
      function exactOf(index: number): string[] {
        const kept = withKeptNumbers(objects[index]);
        return kept.text === objects[index].text ? rows[index] : valuesOf(kept).map(exactText);
      }
      const batch: Batch = {
        rows,
        exactOf: objects.some(({ text }) => LONG_NUMBER.test(text)) ? exactOf : undefined,
        placeOf: (index) => `line ${objects[index].line}`,
        typeOf: (index, position) => typeIn(objects[index], values[index][position]),
        jsonOf: (index) => objects[index].text.replace(/[\r\n]\s*/g, ''),
      };
      checkCellSizes(batch, name);
      yield batch;
    }
  }
  return { name, columns, batches: batches(), notes };
}
