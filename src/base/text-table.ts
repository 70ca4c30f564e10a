/** Columns padded for a terminal. Those whose index is in `numeric` are aligned to the right. */
export function textTable(rows: readonly (readonly string[])[], numeric: readonly number[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    numeric.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((cells) => `  ${cells.map(pad).join('  ')}`.trimEnd()).join('\n');
}
