// Puts measured tables into the docs.

import type { Table } from './suite.ts';

function markdown(table: Table): string {
  const widths = table[0].map((_, column) => Math.max(3, ...table.map((cells) => cells[column].length)));
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`;
  return [table[0], widths.map((width) => '-'.repeat(width)), ...table.slice(1)].map(line).join('\n');
}

const cellsOf = (line: string): string[] =>
  line
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim());

/** A table's place is a comment with its name, and then the table as it was last written. */
function replaced(page: string, name: string, change: (old: Table) => Table): string {
  return page.replace(new RegExp(`(?<=<!--${name}-->\\n\\n)(?:\\|.*\\n)*`), (old) => {
    const [header, , ...lines] = old.trimEnd().split('\n').map(cellsOf);
    return `${markdown(change([header, ...lines]))}\n`;
  });
}

export const hasPlaceFor = (page: string, name: string): boolean => page.includes(`<!--${name}-->\n\n`);

export const withTable = (page: string, name: string, table: Table): string => replaced(page, name, () => table);

/** Several suites share a table of headlines, so each replaces only the lines that start as its own do. */
export const withLines = (page: string, name: string, lines: Table): string =>
  replaced(page, name, (old) => {
    const added = lines.filter(([first]) => !old.some(([other]) => other === first));
    return [...old.map((line) => lines.find(([first]) => first === line[0]) ?? line), ...added];
  });
