// One logistic regression for each tag. The unlabeled rows then show which other tokens go with it, and it is fitted again.

import { dot, sum } from '../../base/math/dense.ts';
import { logitOf, sigmoid } from '../../base/math/logistic.ts';
import { multiplySparse } from '../../base/math/sparse.ts';
import { TAG_SETS } from '../../rule/label-scheme.ts';
import { type Evidence, labelled } from '../learner.ts';
import type { TagRows, TagSpace } from './features.ts';
import { namesakesOf, raritiesOf } from './priors.ts';
import { fitTag } from './regression.ts';
import { PRIOR, TAGS } from './settings.ts';

export interface TagFit {
  readonly tags: readonly string[];
  /** For each token, a weight for each tag. */
  readonly ofTokens: Float64Array;
  /** For each tag, the weights on the encoder's entries. */
  readonly ofMeanings: Float64Array[];
  readonly intercepts: Float64Array;
}

export function tagsKnown({ classes, answers, hints = [], pins = [] }: Evidence): string[] {
  const labels = [...answers, ...hints, ...pins].flatMap(({ label }) => TAG_SETS.partsOf(label ?? ''));
  return [...new Set([...classes, ...labels])].sort();
}

/** For each row, a logit for each tag. */
export function logitsOf(
  space: TagSpace,
  { tags, ofTokens, ofMeanings, intercepts }: TagFit,
  rows: TagRows,
): Float64Array {
  const [logits, width] = [space.sums(rows, ofTokens, tags.length), space.meaningWidth];
  for (let row = 0, at = 0; row < rows.scales.length; row++)
    for (let k = 0; k < tags.length; k++)
      logits[at++] += intercepts[k] + dot(rows.meanings, row * width, ofMeanings[k], 0, width);
  return logits;
}

export function fitTags(
  space: TagSpace,
  evidence: Evidence,
  tags: readonly string[] = tagsKnown(evidence),
  rounds: number = TAGS.rounds,
): TagFit {
  const { graph, meaningWidth, coordinates } = space;
  const [answers, tokenCount, count] = [labelled(evidence.answers), graph.tokens.size, tags.length];
  const sets = answers.map(({ label }) => TAG_SETS.partsOf(label));
  const usualShare = Math.min(0.5, (sets.flat().length + 1) / (answers.length + 1) / count);
  const [rarities, namesakes] = [raritiesOf(graph, evidence), tags.map((tag) => namesakesOf(space, evidence, tag))];
  const plain = rarities.map((rarity, token) => PRIOR.token * rarity * graph.values[token] ** 2);

  // The dense entries are the position, the meaning, the lead and 1, each times its prior's spread.
  const [ofPosition, ofMeaning, ofLead, ofIntercept] = [PRIOR.position, PRIOR.meaning, PRIOR.lead, PRIOR.intercept].map(
    Math.sqrt,
  );
  const [rows, width] = [
    space.rowsOf(answers.map(({ row }) => graph.pool.groupOf(row))),
    TAGS.width + meaningWidth + 2,
  ];
  const positions = space.sums(rows, coordinates, TAGS.width);
  const dense = new Float64Array(answers.length * width).map((_, at) => {
    const [row, k] = [Math.floor(at / width), at % width];
    if (k < TAGS.width) return ofPosition * positions[row * TAGS.width + k];
    return k < width - 2 ? ofMeaning * rows.meanings[row * meaningWidth + k - TAGS.width] : ofIntercept;
  });

  function refit(last: Float64Array, leads: Float64Array): TagFit {
    const fit: TagFit = {
      tags,
      ofTokens: new Float64Array(last.length),
      ofMeanings: [],
      intercepts: new Float64Array(count),
    };
    const [leadsOfRows, variances] = [space.sums(rows, leads, count), plain.slice()];
    tags.forEach((tag, k) => {
      const [outcomes, weights] = [
        Uint8Array.from(sets, (set) => Number(set.includes(tag))),
        new Float64Array(tokenCount + width),
      ];
      const ofDense = weights.subarray(tokenCount);
      for (let token = 0, at = k; token < tokenCount; token++, at += count) {
        const growth = PRIOR.growth.weight * Math.max(0, last[at]) ** 2 + PRIOR.growth.lead * leads[at] ** 2;
        variances[token] = rarities[token] && plain[token] + graph.values[token] * growth;
      }
      for (const [token, strength] of namesakes[k].tokens) {
        weights[token] = PRIOR.name.mean * strength * Math.min(1, rarities[token]);
        variances[token] += PRIOR.name.variance * Math.min(1, rarities[token]);
      }
      ofDense.set(
        namesakes[k].direction.map((entry) => (PRIOR.name.meaning * entry) / ofMeaning),
        TAGS.width,
      );
      ofDense[width - 1] = logitOf((sum(outcomes) + 1) / (answers.length + 1 / usualShare)) / ofIntercept;
      for (let row = 0; row < answers.length; row++)
        dense[(row + 1) * width - 2] = ofLead * leadsOfRows[row * count + k];
      fitTag({ ...rows, dense, width }, outcomes, variances, weights);
      for (let token = 0, at = k; token < tokenCount; token++, at += count)
        fit.ofTokens[at] =
          rarities[token] &&
          weights[token] +
            ofPosition * dot(coordinates, token * TAGS.width, weights, tokenCount, TAGS.width) +
            ofLead * ofDense[width - 2] * leads[at];
      fit.ofMeanings.push(ofDense.slice(TAGS.width, width - 2).map((weight) => ofMeaning * weight));
      fit.intercepts[k] = ofIntercept * ofDense[width - 1];
    });
    return fit;
  }
  const none = new Float64Array(tokenCount * count);
  let fit = refit(none, none);
  for (let round = 0; round < rounds; round++) fit = refit(fit.ofTokens, leadsInPool(space, fit));
  return fit;
}

/** For each token and tag: the squared log of how far the token raises the tag's odds among all the rows, if it does. */
function leadsInPool(space: TagSpace, fit: TagFit): Float64Array {
  const [{ degrees, values, groups }, count] = [space.graph, fit.tags.length];
  const [chances, means] = [logitsOf(space, fit, space.nodes), new Float64Array(count)];
  for (let at = 0; at < chances.length; at++) {
    chances[at] = sigmoid(chances[at]);
    means[at % count] += chances[at] / groups.length;
  }
  const [leads, usual] = [multiplySparse(space.nodesOfToken, chances, count), means.map(logitOf)];
  for (let token = 0, at = 0; token < degrees.length; token++) {
    for (let k = 0; k < count; k++, at++) {
      const chance = (leads[at] + TAGS.cushion * means[k]) / (degrees[token] + TAGS.cushion);
      leads[at] = chance > means[k] ? values[token] * (logitOf(chance) - usual[k]) ** 2 : 0;
    }
  }
  return leads;
}
