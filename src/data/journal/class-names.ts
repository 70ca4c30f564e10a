import { classKey, WHOLE_WITH_ZEROS } from '../../rule/class-spelling.ts';
import { type LabelScheme, ONE_CLASS } from '../../rule/label-scheme.ts';

/** Gives each class one spelling: the declared one, or else the commonest. Declared classes never merge. */
export class ClassNames {
  private readonly names = new Map<string, string>();
  /** Kept, since a long list of labels has few spellings. */
  private readonly keys = new Map<string, string>();
  /** Each spelling that was replaced, with its replacement. */
  readonly merged: (readonly [spelling: string, name: string])[] = [];

  private readonly declared: ReadonlySet<string>;

  constructor(
    declared: readonly string[],
    labels: Iterable<string | undefined>,
    readonly scheme: LabelScheme = ONE_CLASS,
  ) {
    this.declared = new Set(declared.flatMap(scheme.partsOf));
    const counts = new Map<string, number>();
    for (const label of labels)
      for (const name of label === undefined ? [] : scheme.partsOf(label))
        counts.set(name, (counts.get(name) ?? 0) + 1);
    const oddity = (label: string): number =>
      Number(WHOLE_WITH_ZEROS.test(label) || label.endsWith('.') || label !== label.normalize('NFKC'));
    const spellings = [...counts]
      .sort(([a, countA], [b, countB]) => oddity(a) - oddity(b) || countB - countA || (a < b ? 1 : -1))
      .map(([label]) => label);
    for (const spelling of [...this.declared, ...spellings]) {
      if (!this.names.has(classKey(spelling))) this.names.set(classKey(spelling), spelling);
      const name = this.nameOf(spelling);
      if (name !== spelling) this.merged.push([spelling, name]);
    }
  }

  /** The declared classes, then the others in alphabetical order. */
  get all(): string[] {
    return [...new Set([...this.declared, ...[...this.names.values()].sort()])];
  }

  nameOf(label: string): string {
    return this.scheme.mapped(label, (name) =>
      this.declared.has(name) ? name : (this.names.get(this.keyOf(name)) ?? name),
    );
  }

  private keyOf(label: string): string {
    const key = this.keys.get(label) ?? classKey(label);
    this.keys.set(label, key);
    return key;
  }
}

/** What a picker offers for some typed text. With `preferNew`, the text itself comes first, though it may begin a known name. */
export function classChoices(
  classes: readonly string[],
  query: string,
  preferNew: boolean,
  descriptions: Readonly<Record<string, string>> = {},
): string[] {
  const typed = query.trim();
  if (typed === '') return preferNew ? [] : [...classes];
  const parts = typed.toLowerCase().split(/\s+/);
  const holdsAll = (text: string): boolean => parts.every((part) => text.toLowerCase().includes(part));
  const described = classes.filter(
    (name) => Object.hasOwn(descriptions, name) && holdsAll(`${name} ${descriptions[name]}`),
  );
  const matches = [...classes.filter(holdsAll), ...described];
  const exact = classes.find((name) => classKey(name) === classKey(typed));
  return [...new Set(exact !== undefined || preferNew ? [exact ?? typed, ...matches] : [...matches, typed])];
}
