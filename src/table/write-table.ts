/** One line of CSV or TSV, quoted only where it has to be. */
export function delimitedLine(delimiter: ',' | '\t'): (cells: readonly string[]) => string {
  const needsQuotes = delimiter === ',' ? /[",\n\r]/ : /["\t\n\r]/;
  return (cells) => {
    let line = '';
    for (let position = 0; position < cells.length; position++) {
      const cell = cells[position];
      line += (position > 0 ? delimiter : '') + (needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    }
    return `${line}\n`;
  };
}
