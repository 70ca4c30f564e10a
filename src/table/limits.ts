// Far above what people bring, and low enough that a damaged file is refused in a moment and not read to its end.
export const MOST_CELL_CHARACTERS = 10_000_000;
export const MOST_ROW_CHARACTERS = 30_000_000;
export const MOST_UNPACKED_WORKBOOK_BYTES = 400_000_000;
export const MOST_RULE_BYTES = 100_000_000;
