import { TABLE_BETS } from './betting.ts';

// What it will take to certify a labelled table, from a learner's beliefs. A poor forecast costs labels, and never validity.

/** An unanswered row of the sample, with its chances of counting for and against an aim. */
export interface Risk {
  readonly row: number;
  readonly hit: number;
  readonly miss: number;
}

/** Where one aim stands. */
export interface Standing {
  readonly target: number;
  /** Over the answered rows: the hits, less the target's share of the hits and misses. */
  readonly surplus: number;
  /** The rows that would be drawn from, the likeliest misses first. Each stands for `scale` rows. */
  readonly risks: readonly Risk[];
  readonly scale: number;
  /** What answering a miss adds to the surplus. */
  readonly mending: number;
}

export interface Forecast {
  /** The close calls to put to the source first, and the draws after that. */
  readonly reads: number;
  readonly draws: number;
  /** For an audit that starts now: how many of `risks` should be drawn more often. */
  readonly heavy: number;
}

/** How much likelier a close call is to be drawn. At 3, a miss among them costs little more than its due. */
export const HEAVY_WEIGHT = 3;

const FORECAST = {
  /** Beliefs miss some errors altogether, so this share of them is taken to lie anywhere. */
  unforeseen: 0.2,
  /** Beyond the rows that it mends, a token rule's errors fall as this power of its labels. */
  learningRate: 0.25,
  /** What the mixture of bets and the overshoot add to the evidence that is needed, in nats. */
  overhead: 0.5,
};

/**
 * The cheapest way to gain so many nats. `labels` is how many the learner has, or undefined if more will not improve it.
 * `surprise` is the multiple of its believed errors to plan for.
 */
export function forecastOf(standing: Standing, nats: number, labels: number | undefined, surprise: number): Forecast {
  const audit = auditCosts(standing, nats, surprise);
  const { risks, scale } = standing;
  let best = { reads: 0, ...audit(0, 1) };
  for (let reads = 5; reads < best.reads + best.draws; reads = Math.ceil(reads * 1.1)) {
    const gain = labels === undefined ? 1 : (1 + reads / labels) ** -FORECAST.learningRate;
    const { draws } = audit(Math.min(risks.length, Math.round(reads / scale)), gain);
    if (reads + draws < best.reads + best.draws) best = { ...best, reads, draws };
  }
  return best;
}

/** The draws that an audit takes once the first `read` risks are answered, if the rest have `gain` times their errors. */
export function auditCosts(
  { target, surplus, risks, scale, mending }: Standing,
  nats: number,
  surprise: number,
): (read: number, gain: number) => Omit<Forecast, 'reads'> {
  const count = risks.length;
  const believed = risks.reduce((total, { miss }) => total + miss, 0);
  // Errors beyond those believed lie half where the believed ones do, and half anywhere.
  const factor = Math.min(surprise, (1 + surprise) / 2);
  const missOf = ({ miss }: Risk): number => Math.min(1, factor * miss + ((surprise - factor) * believed) / count);
  const missesFrom = new Float64Array(count + 1);
  let whenAllRead = surplus;
  for (let at = count - 1; at >= 0; at--) {
    const [{ hit, miss }, likely] = [risks[at], missOf(risks[at])];
    missesFrom[at] = missesFrom[at + 1] + scale * likely;
    whenAllRead += scale * ((1 - target) * (hit > 0 ? hit + miss - likely : 0) + (mending - target) * likely);
  }
  return (read, gain) => {
    const rows = (count - read) * scale;
    const misses = gain * missesFrom[read];
    const allowed = misses + whenAllRead - mending * misses;
    let best = { draws: rows, heavy: 0 };
    for (let heavy = 0; heavy < (count - read) / 2; heavy = Math.ceil(1.5 * heavy + count / 100)) {
      const foreseen = gain * (missesFrom[read] - missesFrom[read + heavy]);
      const heavyMisses = foreseen + FORECAST.unforeseen * ((misses * heavy * scale) / rows - foreseen);
      const weight = rows + (HEAVY_WEIGHT - 1) * heavy * scale;
      for (const [stake] of TABLE_BETS) {
        const losses =
          (misses - heavyMisses) * Math.log(1 - stake) +
          HEAVY_WEIGHT * heavyMisses * Math.log(1 - stake / HEAVY_WEIGHT);
        const growth = (stake * allowed + losses) / weight;
        const endless = (Math.max(0, nats) + FORECAST.overhead) / growth;
        const draws = endless / (1 + endless / rows);
        if (growth > 0 && draws < best.draws) best = { draws, heavy };
      }
    }
    return best;
  };
}
