// What is believed of each tag's weights before any answer: its name, its description and its hints start it off.

import { addScaled, unit } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import { textsOfClass } from '../../data/dataset/vectors.ts';
import { splitWords } from '../../rule/tokeniser.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import type { Evidence } from '../learner.ts';
import type { Graph } from '../tokens/features/graph.ts';
import { isBanned, weighHints } from '../tokens/hints/hints.ts';
import type { TagSpace } from './features.ts';

/** A name says "cancel" where a row says "cancelled". A wrong match costs little, since the answers overrule it. */
const stemOf = (word: string): string => word.replace(/(?<=.{3})(?:ations?|ments?|ing|ed|es|al|e|s)$/, '');

const tokensByStem = memoised(({ tokens, pool, wordsOfNode }: Graph) => {
  const stems = new Map<string, number[]>();
  for (let token = 0; token < wordsOfNode.columnCount; token++) {
    const word = tokens.seconds.items[token] === BREAK && pool.vocabulary.token(tokens.firsts.items[token]);
    if (word && 'text' in word) stems.set(stemOf(word.text), [...(stems.get(stemOf(word.text)) ?? []), token]);
  }
  return stems;
});

/** About 1 for a token that one row in fifty holds, and 0 for one that is banned. */
export function raritiesOf({ pool, tokens, degrees, groups }: Graph, evidence: Evidence): Float64Array {
  const { bans } = weighHints(pool, { ...evidence, answers: [] });
  return degrees.map((degree, token) =>
    isBanned(bans, tokens.firsts.items[token], tokens.seconds.items[token])
      ? 0
      : Math.log(1 + groups.length / degree) / 4,
  );
}

/** The tokens that speak for a tag, each with a strength of at most 1, and the direction of its texts' vectors. */
export function namesakesOf(
  { graph, meaning, meaningWidth }: TagSpace,
  evidence: Evidence,
  tag: string,
): { tokens: Map<number, number>; direction: Float64Array } {
  const texts = textsOfClass(tag, evidence.descriptions);
  const stems = new Set(texts.flatMap(splitWords).map(stemOf));
  const tokens = new Map(
    [...stems].flatMap((stem) => tokensByStem(graph).get(stem) ?? []).map((token) => [token, stems.size ** -0.3]),
  );
  for (const { token } of evidence.hints?.filter(({ label }) => label === tag) ?? []) {
    const [first, second = BREAK] = graph.pool.vocabulary.termsOf(token);
    const hinted = graph.tokens.find(first, second);
    if (hinted !== undefined) tokens.set(hinted, 1);
  }
  const [entries, total] = [0, 1].map(() => new Float64Array(meaningWidth));
  for (const text of texts) {
    meaning?.write(meaning.vectors.ofText(text), entries, 0);
    addScaled(total, 0, entries, 0, meaningWidth, 1);
  }
  return { tokens, direction: unit(total) };
}
