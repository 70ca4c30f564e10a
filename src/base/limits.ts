// Far above what people bring, and low enough that a damaged file is refused in a moment and not read to its end.
export const MOST_CELL_CHARACTERS = 10_000_000;
export const MOST_ROW_CHARACTERS = 30_000_000;
export const MOST_UNPACKED_WORKBOOK_BYTES = 400_000_000;
export const MOST_RULE_BYTES = 100_000_000;
export const MOST_COLUMNS = 100_000;
export const MOST_NESTING = 200;
export const MOST_SHEET_CELLS = 100_000_000;

/** Every row costs a cell for every key. So past so many keys, at least this share of the cells must be filled. */
export const SPARSE_KEYS = { most: 1000, leastFilled: 0.01 };

/** Matching holds both tables in memory, with an index of their words. */
export const MOST_MATCHED = { records: 2_000_000, characters: 400_000_000, columns: 100 };
