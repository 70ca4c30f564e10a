/** The value at a dotted path, such as `data.text`, in an object. A key may itself hold dots. Undefined if there is none. */
export function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  if (Object.hasOwn(value, path)) return Reflect.get(value, path) ?? null;
  for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
    const key = path.slice(0, dot);
    const inner = Object.hasOwn(value, key) ? valueAt(Reflect.get(value, key), path.slice(dot + 1)) : undefined;
    if (inner !== undefined) return inner;
  }
  return undefined;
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
export function pathsIn(value: unknown, prefix: string, depth: number = 3): string[] {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || depth === 0) return [prefix];
  return Object.entries(value).flatMap(([key, field]) => pathsIn(field, `${prefix}.${key}`, depth - 1));
}
