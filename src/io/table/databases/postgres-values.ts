// PostgreSQL sends every value as text. These give it the spelling that the other formats have.

import { type CellType, digitsOf, jsonOfCell, type ScalarType } from '../cell-types.ts';

const TYPES: Readonly<Record<string, ScalarType | 'json'>> = {
  bool: 'boolean',
  int2: 'int16',
  int4: 'int32',
  int8: 'int64',
  float4: 'float',
  float8: 'double',
  date: 'date',
  time: 'time',
  timestamp: 'timestamp',
  timestamptz: 'instant',
  uuid: 'uuid',
  bytea: 'bytes',
  json: 'json',
  jsonb: 'json',
};

/** With the session in UTC and dates in ISO style. */
function spelt(text: string, type: CellType): string {
  if (type === 'boolean') return String(text === 't');
  if (type === 'timestamp' || type === 'instant') return text.replace(' ', 'T').replace(/\+00$/, 'Z');
  return text;
}

export interface ColumnReader {
  /** It is undefined for a numeric with no fixed digits. */
  readonly declared: CellType | undefined;
  text(value: string): string;
  typeOf(cell: string): CellType;
}

/** `name` is that of the type, or of an array's items. `modifier` holds a numeric's digits, as the catalogue packs them. */
export function columnReader(name: string, modifier: number, parseArray?: (text: string) => unknown[]): ColumnReader {
  const [precision, scale] = [(modifier - 4) >> 16, (modifier - 4) & 0xffff];
  const isFree = name === 'numeric' && (modifier < 0 || scale > precision);
  const type: CellType = name === 'numeric' && !isFree ? `decimal(${precision},${scale})` : (TYPES[name] ?? 'text');
  if (parseArray) {
    const item = (value: unknown): string =>
      Array.isArray(value)
        ? `[${value.map(item).join(',')}]`
        : value === null
          ? 'null'
          : // A JSON reader would round a long number.
            jsonOfCell(
              spelt(value as string, type),
              (type === 'int64' && String(value).length > 15) || digitsOf(type) ? 'text' : type,
            );
    const list: CellType = type === 'json' ? 'json' : (`${type}[]` as CellType);
    return { declared: list, text: (value) => item(parseArray(value)), typeOf: () => list };
  }
  if (!isFree) return { declared: type, text: (value) => spelt(value, type), typeOf: () => type };
  function typeOf(cell: string): CellType {
    const [whole, fraction = ''] = cell.replace('-', '').split('.');
    return `decimal(${whole.length + fraction.length},${fraction.length})`;
  }
  return { declared: undefined, text: String, typeOf };
}
