// A workbook stores dates and times as numbers. Only their formats tell them apart.

/** A number stands for a format that pads with zeros to so many digits. */
export type NumberKind = 'number' | 'date' | 'time' | 'duration' | number;

const BUILT_IN: readonly (readonly [from: number, to: number, kind: NumberKind])[] = [
  [14, 17, 'date'],
  [18, 21, 'time'],
  [22, 22, 'date'],
  [32, 35, 'time'],
  [27, 36, 'date'],
  [46, 46, 'duration'],
  [45, 47, 'time'],
  [50, 58, 'date'],
];

export function kindOfFormat(id: number, code: string | undefined): NumberKind {
  if (code === undefined) return BUILT_IN.find(([from, to]) => id >= from && id <= to)?.[2] ?? 'number';
  if (/^0{2,}$/.test(code)) return code.length;
  if (/\[(?:h+|m+|s+)\]/i.test(code)) return 'duration';
  const letters = code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|General|AM\/PM/gi, '');
  if (/[dy]/i.test(letters)) return 'date';
  return /[hs]/i.test(letters) ? 'time' : /m/i.test(letters) ? 'date' : 'number';
}

const DAY = 86_400_000;

/** Dates and times are spelt as ISO 8601 has them, to the nearest millisecond. */
export function numberText(number: number, kind: NumberKind, countsFrom1904: boolean): string {
  if (kind === 'number' || number < 0) return String(number);
  if (typeof kind === 'number') return String(number).padStart(Number.isInteger(number) ? kind : 0, '0');
  const milliseconds = Math.round(number * DAY);
  if (kind === 'duration' || (kind === 'time' && number < 1)) {
    const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
    return (
      hours +
      new Date(milliseconds % 3_600_000)
        .toJSON()
        .slice(13)
        .replace(/(?:\.000)?Z$/, '')
    );
  }
  // Spreadsheets count a 29 February 1900.
  const start = countsFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, number < 60 ? 31 : 30);
  return isoText(new Date(start + milliseconds).toJSON() ?? String(number));
}

export function isoText(text: string): string {
  return text.replace(/T00:00:00(?:\.000)?Z?$|(?:\.000)?Z$/, '');
}
