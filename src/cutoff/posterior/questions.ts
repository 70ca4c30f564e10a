import type { Random } from '../../math/random.ts';
import type { Curve } from './curve.ts';
import { distinctAscending, type Posterior, type Prior } from './posterior.ts';

const CURVES = 128;
const CUTS = 16;
const MODE = 0;
const SPREAD = 0.25;
const POWER = 1;
const SOFT = 0;

export function bestQuestion(
  prior: Prior,
  posterior: Posterior,
  random: Random,
  open: (rank: number) => number,
): number {
  const curves = posterior.curves(CURVES, random());
  const cuts = curves.map(({ cut }) => cut).sort((one, other) => one - other);
  const offset = random();
  const likely = Array.from({ length: CUTS }, (_, at) => cuts[Math.floor(((at + offset) / CUTS) * cuts.length)]);
  const edges = distinctAscending([...prior.edges(6), ...likely]);
  const ranks = edges.slice(1).map((end, at) => edges[at] + Math.floor(random() * (end - edges[at])));
  const middles = edges.slice(1).map((end, at) => (edges[at] + end) >>> 1);
  const E = edges.length;
  const regrets = curves.map((curve: Curve) => {
    const leads = new Float64Array(2 * E);
    for (let at = 1; at < E; at++)
      leads[at] = leads[at - 1] + (curve.chanceAt(middles[at - 1]) - 0.5) * (edges[at] - edges[at - 1]);
    const whole = leads[E - 1];
    let best = 0;
    for (let at = 0; at < E; at++) {
      leads[at] = whole - 2 * leads[at];
      leads[E + at] = -leads[at];
      best = Math.max(best, Math.abs(leads[at]));
    }
    for (let at = 0; at < 2 * E; at++) leads[at] = POWER === 1 ? best - leads[at] : Math.sqrt(best - leads[at]);
    return leads;
  });
  const total = new Float64Array(2 * E);
  for (const regret of regrets) for (let at = 0; at < 2 * E; at++) total[at] += regret[at];
  const least = Math.min(...total);
  const now = total.indexOf(least);
  let best = -Infinity;
  let chosen = ranks[0];
  const ifYes = new Float64Array(2 * E);
  for (const rank of distinctAscending(ranks.map(open))) {
    ifYes.fill(0);
    let mean = 0;
    let entropy = 0;
    for (let c = 0; c < curves.length; c++) {
      const chance = curves[c].chanceAt(rank);
      const regret = regrets[c];
      mean += chance / curves.length;
      entropy += (chance * chance) / curves.length;
      for (let at = 0; at < 2 * E; at++) ifYes[at] += chance * regret[at];
    }
    let gain = 0;
    if (MODE === 0) {
      let yes = Infinity;
      let no = Infinity;
      for (let at = 0; at < 2 * E; at++) {
        const shift = (ifYes[at] - mean * total[at]) * (1 + SOFT);
        yes = Math.min(yes, mean * total[at] + shift);
        no = Math.min(no, (1 - mean) * total[at] - shift);
      }
      gain = least - yes - no + 1e-6 * (entropy - mean * mean);
    } else {
      for (let at = 0; at < 2 * E; at++) {
        if (at === now) continue;
        const gap = total[at] - least;
        const shift = ifYes[at] - ifYes[now] - mean * gap;
        const sd = ((1 + SOFT) * Math.abs(shift)) / Math.sqrt(mean * (1 - mean)) + 1e-12;
        const value = sd * Math.exp((-1.25 * gap) / sd - 0.35 * (gap / sd) ** 2);
        gain = MODE === 1 ? Math.max(gain, value) : gain + value;
      }
      gain += 1e-6 * (entropy - mean * mean);
    }
    if (gain > best) [best, chosen] = [gain, rank];
  }
  return chosen + 0 * SPREAD;
}
