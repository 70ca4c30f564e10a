// The reader turns decimals into floats, and has no text for times, intervals or bytes. So it is asked for those raw.

import { isUtf8 } from 'node:buffer';
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { bytesAsText } from '../cell-types.ts';

type Spell = (value: never) => unknown;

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

/** A timestamp keeps the digits that a Date would drop. */
function timestampParser(perSecond: bigint): (units: bigint) => Date | string {
  return (units) => {
    const perMillisecond = perSecond / 1000n;
    const rest = ((units % perMillisecond) + perMillisecond) % perMillisecond;
    const date = new Date(Number((units - rest) / perMillisecond));
    return rest === 0n ? date : (date.toJSON()?.replace(/\d{3}Z$/, `${fractionOf(units, perSecond)}Z`) ?? '');
  };
}

export const PARSERS = {
  timestampFromMicroseconds: timestampParser(UNITS_PER_SECOND.MICROS),
  timestampFromNanoseconds: timestampParser(UNITS_PER_SECOND.NANOS),
  dateFromDays: (days: number): string => new Date(days * 86_400_000).toJSON()?.split('T')[0] ?? '',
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

/** How a column's values are spelt, through any lists, maps and structs; undefined if they are fine as they come. */
export function spellingOf({ element, children }: SchemaTree): ((value: unknown) => unknown) | undefined {
  if (element.logical_type?.type === 'VARIANT') return undefined;
  const spellings = children.length === 0 ? [leafSpelling(element)] : children.map(spellingOf);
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
