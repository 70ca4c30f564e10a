// The reader turns decimals into floats, and has no text for times, intervals or bytes. So it is asked for those raw.

import { isUtf8 } from 'node:buffer';
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { cellText, shortFloat } from '../../../rule/cells.ts';
import { bytesAsText, type CellType, LONG_NUMBER } from '../cell-types.ts';

type Spell = (value: never) => unknown;

const UTF8 = new TextDecoder();
const UNITS_PER_SECOND = { MILLIS: 1000n, MICROS: 1_000_000n, NANOS: 1_000_000_000n };

function fractionOf(units: bigint, perSecond: bigint): string {
  return String(perSecond + (((units % perSecond) + perSecond) % perSecond)).slice(1);
}

function decimalText(value: number | bigint | Uint8Array, scale: number): string {
  const whole =
    value instanceof Uint8Array
      ? BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString('hex')}`))
      : BigInt(value);
  const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, '0');
  return `${whole < 0 ? '-' : ''}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

function timeText(value: number | bigint, perSecond: bigint): string {
  const seconds = Number(BigInt(value) / perSecond);
  const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) =>
    String(Math.floor(part)).padStart(2, '0'),
  );
  return `${clock.join(':')}${`.${fractionOf(BigInt(value), perSecond)}`.replace(/\.?0*$/, '')}`;
}

function intervalText(bytes: Uint8Array): string {
  const [months, days, milliseconds] = [0, 4, 8].map((at) => Buffer.from(bytes).readUInt32LE(at));
  return `P${months}M${days}DT${milliseconds / 1000}S`;
}

/** Old writers leave text unmarked. */
function bytesText(bytes: Uint8Array): string {
  return isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(bytes).toString() : bytesAsText(bytes);
}

/** A value that JavaScript cannot hold, as it is read and as it is written. */
export class Lossy {
  constructor(
    readonly read: unknown,
    readonly exact: string,
    readonly type: CellType,
  ) {}

  toJSON(): unknown {
    return this.read instanceof Date ? this.read.toJSON() : this.read;
  }
}

/** Infinity is stored as the largest count, which is far beyond any date. */
const orInfinite = (time: Date | string, count: bigint | number): unknown =>
  time === '' || Number.isNaN(time.valueOf()) ? new Lossy(time, count < 0 ? '-infinity' : 'infinity', 'text') : time;

function jsonFromBytes(bytes: Uint8Array | undefined): unknown {
  if (!bytes) return bytes;
  const text = UTF8.decode(bytes);
  const value = JSON.parse(text);
  return typeof value !== 'string' && LONG_NUMBER.test(text) ? new Lossy(value, text, 'json') : value;
}

/** A timestamp keeps the digits that a Date would drop. */
function timestampParser(perSecond: bigint): (units: bigint) => unknown {
  return (units) => {
    const perMillisecond = perSecond / 1000n;
    const rest = ((units % perMillisecond) + perMillisecond) % perMillisecond;
    const date = new Date(Number((units - rest) / perMillisecond));
    const time = rest === 0n ? date : (date.toJSON()?.replace(/\d{3}Z$/, `${fractionOf(units, perSecond)}Z`) ?? '');
    return orInfinite(time, units);
  };
}

export const PARSERS = {
  jsonFromBytes,
  timestampFromMilliseconds: timestampParser(UNITS_PER_SECOND.MILLIS),
  timestampFromMicroseconds: timestampParser(UNITS_PER_SECOND.MICROS),
  timestampFromNanoseconds: timestampParser(UNITS_PER_SECOND.NANOS),
  dateFromDays: (days: number): unknown => orInfinite(new Date(days * 86_400_000).toJSON()?.split('T')[0] ?? '', days),
};

/** How a leaf's raw values are spelt, if they need it. It takes the annotation off the element, so that they come raw. */
function leafSpelling(element: SchemaElement): Spell | undefined {
  const { type, converted_type: converted, logical_type: logical } = element;
  if (converted === 'DECIMAL' || converted === 'INTERVAL' || converted === 'BSON') element.converted_type = undefined;
  if (converted === 'DECIMAL' || logical?.type === 'DECIMAL')
    return (value) => decimalText(value, logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0));
  if (converted === 'INTERVAL') return intervalText;
  const unit =
    logical?.type === 'TIME'
      ? logical.unit
      : converted === 'TIME_MILLIS'
        ? 'MILLIS'
        : converted === 'TIME_MICROS'
          ? 'MICROS'
          : undefined;
  if (unit !== undefined) return (value) => timeText(value, UNITS_PER_SECOND[unit]);
  return type?.endsWith('BYTE_ARRAY') && converted !== 'UTF8'
    ? (value: unknown) => (value instanceof Uint8Array ? bytesText(value) : value)
    : undefined;
}

/** The type of a leaf whose values do not show it. */
export function leafType({
  type,
  converted_type: converted,
  logical_type: logical,
}: SchemaElement): CellType | undefined {
  if (logical?.type === 'TIMESTAMP') return logical.isAdjustedToUTC ? 'instant' : 'timestamp';
  if (type === 'INT96' || converted?.startsWith('TIMESTAMP')) return 'instant';
  return type === 'FLOAT' ? 'float' : undefined;
}

/** How a leaf's values, once read, are written. It is as PostgreSQL's are, so that a value has one spelling. */
export function exactSpelling(element: SchemaElement): Spell | undefined {
  const type = leafType(element);
  if (type === 'float') return shortFloat;
  if (type === undefined && element.converted_type !== 'DATE' && element.converted_type !== 'JSON') return undefined;
  return (value: unknown) => {
    if (value instanceof Lossy) return value.exact;
    return type ? cellText(value).replace(/\.?0*Z$/, type === 'instant' ? 'Z' : '') : value;
  };
}

/** Inside a list or an object, a 64-bit integer is read as text. It is written as a number, unless a reader of JSON might round it. */
export function exactSpellingInside(element: SchemaElement): Spell | undefined {
  const asNumber = (value: unknown): unknown =>
    typeof value === 'bigint' && String(value).length <= 15 ? Number(value) : value;
  return exactSpelling(element) ?? (element.type === 'INT64' ? asNumber : undefined);
}

/** How a column's values are spelt, through any lists, maps and structs; undefined if they are fine as they come. */
export function spellingOf(
  { element, children }: SchemaTree,
  ofLeaf: typeof leafSpelling = leafSpelling,
): ((value: unknown) => unknown) | undefined {
  if (element.logical_type?.type === 'VARIANT') return undefined;
  const spellings = children.length === 0 ? [ofLeaf(element)] : children.map((child) => spellingOf(child, ofLeaf));
  if (spellings.every((spell) => spell === undefined)) return undefined;
  const byName = new Map(children.map((child, at) => [child.element.name, spellings[at]]));
  const isMap = element.repetition_type === 'REPEATED' && byName.has('key') && byName.has('value');
  // The reader leaves out the groups that only wrap a list or a map.
  const isWrapper =
    children.length === 1 && [element, children[0].element].some((one) => one.repetition_type === 'REPEATED');
  const spell = (value: unknown): unknown => {
    if (value === null || value === undefined) return value;
    if (Array.isArray(value) && !isWrapper) return value.map(spell);
    if (children.length === 0 || isWrapper) return spellings[0]?.(value as never);
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, byName.get(isMap ? 'value' : key)?.(field as never) ?? field]),
    );
  };
  return spell;
}
