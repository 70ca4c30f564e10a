// When two spellings are one class.

export const WHOLE_WITH_ZEROS = /^(-?\d+)[.,]0{1,2}$|^(-?\d+)\.0+$/;

/** Equal for spellings of one class: `Spam`, `spam` and `spam.`; `1`, `1.0` and `TRUE`. */
export function classKey(label: string): string {
  return label
    .trim()
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=[\p{L}\d])\.$/u, '')
    .replace(WHOLE_WITH_ZEROS, '$1$2')
    .replace(/^(?:true|false)$/, (word) => String(Number(word === 'true')));
}

/** The classes of those declarations that keep apart two names which would otherwise be merged; undefined if none does. */
export function classesKeptApart(...declarations: (readonly string[] | undefined)[]): string[] | undefined {
  const kept = declarations
    .map((names = []) => [...new Set(names.map((name) => name.trim()))])
    .filter((names) => new Set(names.map(classKey)).size < names.length);
  return kept.length > 0 ? [...new Set(kept.flat())].sort() : undefined;
}

/** The declared class that some text spells. It is undefined if the text spells none. */
export function declaredClass(classes: readonly string[], text: string): string | undefined {
  return classes.find((name) => name === text) ?? classes.find((name) => classKey(name) === classKey(text));
}
