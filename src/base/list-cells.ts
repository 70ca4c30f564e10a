const ITEM = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|-?\d+(?:\.\d+)?|true|false/gi;

/** Each reviewer's decision, as Rayyan puts them among a record's notes. */
export const DECISIONS = /\{((?:\s*"[^"]*"\s*=>\s*"[^"]*",?)+)\}/;

/** The different items of a list as Python, JSON, R or a labelling tool writes it; undefined if the cell is none. */
export function itemsIn(cell: string): string[] | undefined {
  const decisions = DECISIONS.exec(cell)?.[1].replace(/"[^"]*"\s*=>/g, '');
  const [, inside, ofVector] = /^(?:\{\s*["']choices["']\s*:\s*)?\[(.*)\]\s*\}?$|^c\((.*)\)$/s.exec(cell) ?? [];
  const list = decisions ?? inside ?? ofVector;
  if (list === undefined || /[^\s,]/.test(list.replace(ITEM, ''))) return undefined;
  const items = Array.from(list.matchAll(ITEM), ([whole, double, single]) => (double ?? single ?? whole).trim());
  return [...new Set(items)].map((item) =>
    item.replace(
      /\\u([0-9a-f]{4})|\\(.)/gi,
      (_, code, character) => character ?? String.fromCharCode(Number.parseInt(code, 16)),
    ),
  );
}
