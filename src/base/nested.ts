/**
 * The value at a dotted path, such as `data.text`, in an object. A key may itself hold dots, and a path through a
 * list gives the list of all that it finds. Undefined if there is none.
 */
export function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  if (Object.hasOwn(value, path)) return Reflect.get(value, path) ?? null;
  for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
    const key = path.slice(0, dot);
    const inner = Object.hasOwn(value, key) ? valueAt(Reflect.get(value, key), path.slice(dot + 1)) : undefined;
    if (inner !== undefined) return inner;
  }
  const found = Array.isArray(value) ? value.map((item) => valueAt(item, path)).filter((one) => one !== undefined) : [];
  return found.length > 0 ? found.flat() : undefined;
}

/** The object or list in a cell; undefined if it holds anything else. */
export function structureIn(cell: string): object | undefined {
  try {
    return /^\s*[[{]/.test(cell) ? JSON.parse(cell) : undefined;
  } catch {
    return undefined;
  }
}

/** The dotted paths of an object's fields, to a small depth. */
export function pathsIn(value: unknown, prefix: string, depth: number = 6): string[] {
  if (typeof value !== 'object' || value === null || depth === 0) return [prefix];
  if (Array.isArray(value)) return [...new Set(value.slice(0, 20).flatMap((item) => pathsIn(item, prefix, depth - 1)))];
  return Object.entries(value).flatMap(([key, field]) => pathsIn(field, `${prefix}.${key}`, depth - 1));
}
