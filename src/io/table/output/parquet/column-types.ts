// How Parquet stores each type of cell.

import type { SchemaElement } from 'hyparquet';
import { type CellType, digitsOf, isDouble, LONG_NUMBER, type ScalarType, withNumbers } from '../../cell-types.ts';
import type { AddedCell, NewColumn } from '../writer.ts';
import type { ColumnSchema } from './assemble.ts';

interface Storage {
  readonly element: Omit<SchemaElement, 'name'>;
  /** The stored value for a cell's text. It is undefined if the type cannot hold it, as a date cannot hold "infinity". */
  value(cell: string): unknown;
}

const MOST_DIGITS = 38;
const MICROSECONDS_A_DAY = 86_400_000_000n;

function microseconds(cell: string): bigint | undefined {
  const [, day, clock = '00:00:00', fraction = ''] =
    /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?Z?)?$/.exec(cell) ?? [];
  const milliseconds = Date.parse(`${day}T${clock}Z`);
  return Number.isNaN(milliseconds) ? undefined : 1000n * BigInt(milliseconds) + BigInt(fraction.padEnd(6, '0'));
}

function days(cell: string): number | undefined {
  const time = microseconds(cell);
  return time === undefined ? undefined : Number(time / MICROSECONDS_A_DAY);
}

const timestamp = (isAdjustedToUTC: boolean): Storage => ({
  element: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC, unit: 'MICROS' } },
  value: microseconds,
});

function decimal(precision: number, scale: number): Storage {
  function value(cell: string): Uint8Array | undefined {
    const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d+))?$/.exec(cell) ?? [];
    if (whole === undefined || precision > MOST_DIGITS) return undefined;
    const units = BigInt.asUintN(128, BigInt(whole + fraction.padEnd(scale, '0')));
    return Buffer.from(units.toString(16).padStart(32, '0'), 'hex');
  }
  const annotation = {
    converted_type: 'DECIMAL',
    precision,
    scale,
    logical_type: { type: 'DECIMAL', precision, scale },
  } as const;
  return { element: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, ...annotation }, value };
}

const STORAGES: Record<Exclude<ScalarType, `decimal${string}`> | 'json', Storage> = {
  text: { element: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } }, value: String },
  json: { element: { type: 'BYTE_ARRAY', converted_type: 'JSON' }, value: (cell) => Buffer.from(cell) },
  boolean: { element: { type: 'BOOLEAN' }, value: (cell) => cell === 'true' },
  int16: { element: { type: 'INT32', converted_type: 'INT_16' }, value: Number },
  int32: { element: { type: 'INT32' }, value: Number },
  int64: { element: { type: 'INT64' }, value: (cell) => (/^-?\d+$/.test(cell) ? BigInt(cell) : undefined) },
  float: { element: { type: 'FLOAT' }, value: (cell) => Number(cell || Number.NaN) },
  double: { element: { type: 'DOUBLE' }, value: (cell) => (isDouble(cell) ? Number(cell || Number.NaN) : undefined) },
  date: { element: { type: 'INT32', converted_type: 'DATE' }, value: days },
  time: {
    element: { type: 'INT64', logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: 'MICROS' } },
    value: (cell) => microseconds(`1970-01-01T${cell}`),
  },
  timestamp: timestamp(false),
  instant: timestamp(true),
  uuid: {
    element: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } },
    value: (cell) => Buffer.from(cell.replaceAll('-', ''), 'hex'),
  },
  bytes: { element: { type: 'BYTE_ARRAY' }, value: (cell) => Buffer.from(cell.slice(2), 'hex') },
};

function storageOf(type: CellType): Storage {
  const digits = digitsOf(type);
  return digits ? decimal(digits.precision, digits.scale) : STORAGES[type as keyof typeof STORAGES];
}

export interface ColumnType {
  readonly schema: ColumnSchema;
  readonly value: Storage['value'];
}

export function columnType(name: string, type: CellType): ColumnType {
  const repetition_type = 'OPTIONAL';
  if (!type.endsWith('[]')) {
    const { element, value } = storageOf(type);
    return { schema: [{ name, repetition_type, ...element }], value };
  }
  const item = storageOf((type.slice(0, -2) || 'text') as CellType);
  function value(cell: string): unknown[] | undefined {
    const items = (JSON.parse(LONG_NUMBER.test(cell) ? withNumbers(cell, JSON.stringify) : cell) as unknown[]).map(
      (one) => (one === null ? null : typeof one === 'object' ? undefined : item.value(String(one))),
    );
    return items.includes(undefined) ? undefined : items;
  }
  const schema: ColumnSchema = [
    { name, repetition_type, converted_type: 'LIST', logical_type: { type: 'LIST' }, num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type, ...item.element },
  ];
  return { schema, value };
}

export const storedCell = ({ type }: NewColumn, cell: AddedCell): unknown =>
  cell === undefined ? null : type === 'int64' ? BigInt(cell) : cell;
