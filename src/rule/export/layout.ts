// How exported programs are set out and how their strings are spelt.

import { withEscapes } from '../../base/wording.ts';

/** Leaves room for the indentation that is added later. */
const LINE_WIDTH = 96;

/** Characters that would act on a terminal, be lost in a file, or be hard to see. */
export const HIDDEN = /[\p{Cc}\p{Cs}\u00a0\u2028-\u202e\u2066-\u2069]|[\u0300-\u036f]|[\u3099\u309a]/gu;

export function hex(code: number, digits: number = 4): string {
  return code.toString(16).padStart(digits, '0');
}

export const escapeHidden = (text: string): string => withEscapes(text, HIDDEN);

/** A string as JSON, JavaScript and Python all read it. */
export function literal(text: string): string {
  return escapeHidden(JSON.stringify(text));
}

/** As many items on each line as fit. */
export function wrapped(items: readonly string[], gap: string): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + gap.length + item.length <= LINE_WIDTH) lines[last] += gap + item;
    else lines.push(item);
  }
  return lines;
}

/** Items parted by commas: on the line if they fit, or else on lines of their own. */
export function commaList(items: readonly string[], indent: string = '  '): string {
  const lines = wrapped(items, ', ');
  return lines.length > 1 ? `\n${indent}${lines.join(`,\n${indent}`)}\n` : lines.join('');
}

/**
 * A template that indents each inserted block as deep as the line it is on. Backslashes are kept as typed. A line end
 * inside a quoted name must be written as KEPT_LINE_END, or indenting would change the name.
 */
export function code(parts: TemplateStringsArray, ...blocks: readonly (string | number)[]): string {
  let text = parts.raw[0];
  blocks.forEach((block, at) => {
    const [indent] = /^ */.exec(text.slice(text.lastIndexOf('\n') + 1)) ?? [''];
    text += String(block).replace(/\n(?!\n)/g, `\n${indent}`) + parts.raw[at + 1];
  });
  return text.replace(/^\n/, '');
}

/** Half of a surrogate pair, which no exported query holds otherwise. */
export const KEPT_LINE_END = '\udfff\udfff';
