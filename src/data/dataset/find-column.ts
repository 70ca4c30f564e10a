import { InputError } from '../../base/messages.ts';
import { listed, quoted } from '../../base/wording.ts';

/** Equal for headers that differ only in case or spacing. */
export function headerKey(name: string): string {
  return name.trim().normalize('NFC').replace(/\s+/g, ' ').toLowerCase();
}

/** The columns that have exactly this name, or else those that have it up to case and spacing. */
export function positionsCalled(columns: readonly string[], name: string): number[] {
  const positionsWhere = (matches: (column: string) => boolean): number[] =>
    columns.flatMap((column, position) => (matches(column) ? [position] : []));
  const exact = positionsWhere((column) => column === name);
  return exact.length > 0 ? exact : positionsWhere((column) => headerKey(column) === headerKey(name));
}

/** The position of the one column that a name stands for. */
export function findColumn(columns: readonly string[], name: string, furtherAdvice?: string): number {
  const found = positionsCalled(columns, name);
  if (found.length === 1) return found[0];
  if (found.length === 0) throw missingColumn(columns, name, furtherAdvice);
  const numbers = listed(found.map((position) => String(position + 1)));
  throw new InputError(`Columns ${numbers} are each called ${quoted(name)}. Rename all but one.`);
}

export function missingColumn(columns: readonly string[], name: string, furtherAdvice?: string): InputError {
  const named = columns.filter((column) => column.trim() !== '');
  const [nearest] = named
    .map((column) => ({ column, distance: editDistance(headerKey(column).slice(0, 80), headerKey(name).slice(0, 80)) }))
    .filter(({ distance }) => distance <= name.length / 2.5)
    .sort((a, b) => a.distance - b.distance);
  const advice = nearest ? `Did you mean ${quoted(nearest.column)}? The columns are` : 'Use one of the columns:';
  return new InputError(
    `There is no column ${quoted(name)}. ${advice} ${listed(named.map(quoted), 30)}.${furtherAdvice && !nearest ? ` ${furtherAdvice}` : ''}`,
  );
}

function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, length) => length);
  for (let i = 0; i < a.length; i++) {
    const current = [i + 1];
    for (let j = 0; j < b.length; j++) {
      current.push(Math.min(previous[j + 1] + 1, current[j] + 1, previous[j] + Number(a[i] !== b[j])));
    }
    previous = current;
  }
  return previous[b.length];
}
