// Lists with an item for each row of a large table.

/** As `filter`, which on a typed array first collects its result in a list that is several times as large. */
export function filtered(items: Int32Array, holds: (item: number) => boolean): Int32Array {
  const kept = new Int32Array(items.length);
  let count = 0;
  for (let at = 0; at < items.length; at++) if (holds(items[at])) kept[count++] = items[at];
  return kept.subarray(0, count);
}

/** A value for each of many rows, as its place among the distinct values. That takes half the memory of a list of them. */
export function encoded<Value>(count: number, read: (row: number) => Value): { places: Int32Array; values: Value[] } {
  const known = new Map<Value, number>();
  const places = new Int32Array(count);
  for (let row = 0; row < count; row++) {
    const value = read(row);
    if (!known.has(value)) known.set(value, known.size);
    places[row] = known.get(value) as number;
  }
  return { places, values: [...known.keys()] };
}
