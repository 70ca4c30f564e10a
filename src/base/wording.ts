// Small pieces of the prose that people read.

/** Control characters, and those that reorder text, could rewrite what a terminal shows. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** A user's text, made safe to show on one line. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => ('\t\n\r'.includes(character) ? ' ' : '\ufffd'));
}

/** Writes the code units that match as JSON, JavaScript and Python escape them. */
export function withEscapes(text: string, units: RegExp): string {
  return text.replace(units, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function clipped(text: string, length: number): string {
  const characters = [...text.slice(0, length * 2 + 1)];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

export function quoted(text: string): string {
  return `"${printable(clipped(text, 80))}"`;
}

export const capitalised = (text: string): string => text.replace(/^./, (letter) => letter.toUpperCase());

export function wholeNumber(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** `counted(1200, 'row')` is "1,200 rows". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${wholeNumber(count)} ${count === 1 ? noun : plural}`;
}

/** Never rounds a share to 0% or 100% unless it is. */
export function percent(share: number): string {
  if (share > 0 && share < 0.0005) return '<0.1%';
  if (share < 1 && share >= 0.9995) return '>99.9%';
  return `${(100 * share).toFixed(1)}%`;
}

export function rowsAndShare(rows: number, of: number): string {
  return `${counted(rows, 'row')} (${percent(of === 0 ? 0 : rows / of)})`;
}

/** `rowNumbers([4, 0])` is "2 rows: 1 and 5". */
export function rowNumbers(indices: readonly number[]): string {
  const numbers = indices.toSorted((a, b) => a - b).map((index) => String(index + 1));
  return `${counted(indices.length, 'row')}: ${listed(numbers, 8)}`;
}

/** "a, b and c", or the first few and how many more. */
export function listed(items: readonly string[], most: number = 12): string {
  if (items.length > most) return `${items.slice(0, most).join(', ')} and ${wholeNumber(items.length - most)} more`;
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

/** A name that ends in a digit is quoted, or it would run into its count. */
export function classWithCount(name: string, rows: number): string {
  return `${/\d$/.test(name) ? quoted(name) : name} ${wholeNumber(rows)}`;
}
