// Every cell is read as text. Where its file gave it a type, that is kept beside the text.

/** An `instant` is a timestamp in UTC. A decimal names its digits in all, and those after the point. */
export type ScalarType =
  | 'text'
  | 'boolean'
  | 'int16'
  | 'int32'
  | 'int64'
  | 'float'
  | 'double'
  | `decimal(${number},${number})`
  | 'date'
  | 'time'
  | 'timestamp'
  | 'instant'
  | 'uuid'
  | 'bytes';

/** The text of a list or of `json` is JSON. `[]` is a list with no item that shows a type. */
export type CellType = ScalarType | `${ScalarType}[]` | '[]' | 'json';

export const isNumeric = (type: CellType | undefined): boolean =>
  type !== undefined && /^(?:int\d+|float|double|decimal\(.*\))$/.test(type);

const isStructure = (type: CellType): boolean => type === 'json' || type.endsWith('[]');

/** It is undefined for a null. */
export function typeOfValue(value: unknown): CellType | undefined {
  if (value === null || value === undefined) return undefined;
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return 'int64';
  if (typeof value === 'number') return 'double';
  if (value instanceof Date) return 'instant';
  if (value instanceof Uint8Array) return 'bytes';
  if (!Array.isArray(value)) return 'json';
  const types = [...new Set(value.map(typeOfValue))];
  const item = types.reduce(commonType, undefined);
  if (item === undefined) return '[]';
  return isStructure(item) || (item === 'text' && types.filter(Boolean).length > 1)
    ? 'json'
    : (`${item}[]` as CellType);
}

export function digitsOf(type: CellType): { precision: number; scale: number } | undefined {
  const [, precision, scale] = /^decimal\((\d+),(\d+)\)$/.exec(type) ?? [];
  return precision === undefined ? undefined : { precision: Number(precision), scale: Number(scale) };
}

/** The narrowest type that holds cells of both. */
export function commonType(one: CellType | undefined, other: CellType | undefined): CellType | undefined {
  if (one === undefined || other === undefined || one === other) return one ?? other;
  const [first, second] = [digitsOf(one), digitsOf(other)];
  if (first && second) {
    const scale = Math.max(first.scale, second.scale);
    return `decimal(${scale + Math.max(first.precision - first.scale, second.precision - second.scale)},${scale})`;
  }
  if (isNumeric(one) && isNumeric(other)) return 'double';
  if ([one, other].every((type) => type === 'date' || type === 'timestamp')) return 'timestamp';
  if (!isStructure(one) || !isStructure(other)) return 'text';
  if (one === '[]' || other === '[]') return one === '[]' ? other : one;
  return [one, other].every((type) => isNumeric(type.slice(0, -2) as CellType)) ? 'double[]' : 'json';
}

const JSON_STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Rewrites each number in some JSON, which is the only way to keep digits that a parser would round. */
export const withNumbers = (json: string, rewrite: (number: string) => string): string =>
  json.replace(JSON_STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : rewrite(token)));

/** Any text without this holds only numbers that a double keeps. */
export const LONG_NUMBER = /[\d.]{16}|\de[+-]?\d{3}/i;

export const significantDigits = (number: string): string => number.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');

/** Whether a number is a double, as some program prints one: in the fewest digits, or in as many as 17. */
export function isDouble(text: string): boolean {
  if (!LONG_NUMBER.test(text)) return true;
  const [number, digits] = [Number(text), significantDigits(text)];
  if (digits === significantDigits(String(number))) return true;
  return digits.length <= 17 && digits === significantDigits(number.toPrecision(digits.length));
}

/** A cell as a value in JSON, with all its digits. */
export function jsonOfCell(cell: string, type: CellType | undefined): string {
  if (type === undefined || (cell === '' && type !== 'text')) return 'null';
  const isLiteral = type === 'boolean' || isStructure(type) || (isNumeric(type) && /\d$/.test(cell));
  // A line of JSON Lines holds no line end, and JSON has one only between its values.
  return isLiteral ? cell.replace(/[\r\n]\s*/g, '') : JSON.stringify(cell);
}

/** Bytes are written as PostgreSQL writes them. */
export const bytesAsText = (bytes: Uint8Array): string => `\\x${Buffer.from(bytes).toString('hex')}`;
