// Another keyboard or encoding can spell the same words with other characters, which may look just alike.

import { listed, quoted } from '../../base/wording.ts';

export interface Respelling {
  readonly before: string;
  readonly now: string;
  /** A word as it is now spelt. */
  readonly example: string;
}

/** Two words may differ in one character by chance, but three pairs do not differ in the same one. */
const FEWEST_WORDS = 3;
const MOST_COMPARED = 200;

/** `words` have moved, from a share of the rows `before` to one `now`. */
export function respellings(words: readonly { what: string; before: number; now: number }[]): Respelling[] {
  const single = words.filter(({ what }) => !what.includes(' ')).slice(0, MOST_COMPARED);
  const found = new Map<string, Respelling & { readonly words: Set<string> }>();
  for (const gone of single.filter(({ before, now }) => now < before / 2)) {
    for (const { what: example } of single.filter(({ before, now }) => now > 2 * before)) {
      const [old, next] = [[...gone.what], [...example]];
      const swaps = new Set(old.flatMap((character, at) => (character === next[at] ? [] : character + next[at])));
      if (old.length !== next.length || old.length < 3 || swaps.size > Math.min(2, old.length / 2)) continue;
      for (const swap of swaps) {
        const [before, now] = swap;
        found.set(swap, found.get(swap) ?? { before, now, example, words: new Set() });
        found.get(swap)?.words.add(example);
      }
    }
  }
  return [...found.values()]
    .filter(({ words }) => words.size >= FEWEST_WORDS)
    .map(({ words: _, ...respelling }) => respelling);
}

export function describeRespellings(all: readonly Respelling[]): string {
  const named = (character: string): string =>
    `${quoted(character)} (U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')})`;
  const swaps = all.map(
    ({ before, now, example }) => `${named(now)} where it had ${named(before)}, as in ${quoted(example)}`,
  );
  return `The same words are spelt with other characters. The table now has ${listed(swaps, 4)}. Replace those before you apply the rule.`;
}
