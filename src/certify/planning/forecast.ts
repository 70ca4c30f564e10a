// The cheapest mix of further learning and auditing, on a learner's beliefs.

import { firstWhere } from '../../base/math/order.ts';
import type { Target } from '../../rule/certificate.ts';
import type { Bets } from '../audit/betting.ts';
import { levelOf } from '../audit/metrics.ts';
import { BOLD_BETS, betsAround, STEADY_BETS } from './bets.ts';
import { auditCost, type Stratum } from './cost.ts';
import { PLANNING } from './settings.ts';
import { leastMissFor, WEIGHTS, type Weighting } from './weights.ts';

/** A row, with its chances of counting for and against a target. */
export interface Risk {
  readonly row: number;
  readonly hit: number;
  readonly miss: number;
}

/** What is believed of the rows that an audit of one target would draw from. */
export interface RiskProfile {
  readonly target: Target;
  /** The likeliest misses come first, and each stands for `scale` rows. */
  readonly risks: readonly Risk[];
  readonly scale: number;
  /** It is set for a labelled table: the hits among the answered rows, less the target's share of their hits and misses. */
  readonly surplus?: number;
  /** The weights of a draw grow as this power of the chance of a miss. The default is 1. */
  readonly weightPower?: number;
}

export interface Assumptions {
  readonly delta: number;
  /** The labels that the learner has. It is undefined if more will not improve its rule. */
  readonly labels: number | undefined;
  /** The multiple of the believed errors to plan for. */
  readonly errorFactor: number;
}

export interface Forecast {
  readonly profile: RiskProfile;
  /** The believed share of misses among the rows that count. */
  readonly missRate: number;
  /** The draws of an audit that starts now. */
  readonly drawsNow: number;
  /** The cheapest course is to ask so many more questions first, and then takes so many labels in all. */
  readonly questions: number;
  readonly labels: number;
  /** How an audit that starts now should draw and bet. */
  readonly weighting: Weighting;
  readonly bets: Bets;
}

/** The search for the cheapest course has to end somewhere, even if no audit could pass. */
const MOST_QUESTIONS = 100_000;

/** The units of weight that are tried, as multiples of the mean chance of a miss. */
const UNITS = [Infinity, 4, 2.8, 2, 1.4, 1, 0.7, 0.5, 0.35, 0.25];

/** The forecast for the target that costs most, which decides what is asked. */
export function forecastOf(profiles: readonly RiskProfile[], assumptions: Assumptions): Forecast {
  const forecasts = profiles.map((profile) => forecastOne(profile, assumptions));
  return forecasts.reduce((worst, other) => (other.labels > worst.labels ? other : worst));
}

function forecastOne(profile: RiskProfile, { delta, labels, errorFactor }: Assumptions): Forecast {
  const { risks, scale, surplus } = profile;
  const auditAfter = auditCosts(profile, delta, errorFactor);
  const { draws: drawsNow, ...now } = auditAfter(0, 1);
  let best = { questions: 0, labels: drawsNow };
  for (let questions = 5; questions < Math.min(best.labels, MOST_QUESTIONS); questions = Math.ceil(1.2 * questions)) {
    const learned = labels === undefined ? 1 : (1 + questions / labels) ** -PLANNING.learningRate;
    // A table also takes the answers to its likeliest misses as they are.
    const { draws } = auditAfter(
      surplus === undefined ? 0 : Math.min(risks.length, Math.round(questions / scale)),
      learned,
    );
    if (questions + draws < best.labels) best = { questions, labels: questions + draws };
  }
  const [hits, misses] = (['hit', 'miss'] as const).map((part) => risks.reduce((total, risk) => total + risk[part], 0));
  return { profile, missRate: misses / (hits + misses) || 0, drawsNow, ...now, ...best };
}

/** The draws that an audit takes once the first `answered` risks are settled, if the rest have `learned` times their errors. */
function auditCosts(
  { target, risks, scale, surplus, weightPower: power = 1 }: RiskProfile,
  delta: number,
  errorFactor: number,
): (answered: number, learned: number) => Pick<Forecast, 'weighting' | 'bets'> & { draws: number } {
  const [level, count] = [levelOf(target), risks.length];
  const [missesFrom, neutralsFrom] = [new Float64Array(count + 1), new Float64Array(count + 1)];
  // Errors beyond those that are believed may lie anywhere.
  const foreseen = Math.min(1, errorFactor);
  const anywhere = ((errorFactor - foreseen) * risks.reduce((total, { miss }) => total + miss, 0)) / count;
  for (let at = count - 1; at >= 0; at--) {
    const { hit, miss } = risks[at];
    const likely = Math.min(hit > 0 ? hit + miss : 1, foreseen * miss + anywhere);
    missesFrom[at] = missesFrom[at + 1] + scale * likely;
    neutralsFrom[at] = neutralsFrom[at + 1] + scale * (1 - (hit > 0 ? hit + miss : likely));
  }
  return (answered, learned) => {
    const [rows, misses, neutrals] = [
      (count - answered) * scale,
      learned * missesFrom[answered],
      neutralsFrom[answered],
    ];
    // A settled row is a hit unless it is neutral. For precision, a miss that is put right leaves the metric too.
    const leaving = target.metric === 'precision' ? missesFrom[0] - missesFrom[answered] : neutralsFrom[0] - neutrals;
    const allowed = (surplus ?? 0) + (1 - level) * (count * scale - leaving);
    const [mends, slack] = [surplus !== undefined, allowed - misses - (1 - level) * neutrals];
    function strataUnder(weighting: Weighting): Stratum[] {
      let from = answered;
      return WEIGHTS.flatMap((weight) => {
        const [start, least] = [from, leastMissFor(weight, weighting)];
        from = Math.max(
          start,
          firstWhere(count, (at) => risks[at].miss < least),
        );
        const [misses, neutrals] = [
          learned * (missesFrom[start] - missesFrom[from]),
          neutralsFrom[start] - neutralsFrom[from],
        ];
        return from > start ? { weight, rows: (from - start) * scale, misses, neutrals } : [];
      });
    }
    let best = { draws: mends ? rows : Infinity, weighting: { unit: Infinity, power }, bets: BOLD_BETS };
    for (const multiple of rows > 0 ? UNITS : []) {
      const weighting = { unit: (multiple * missesFrom[answered]) / errorFactor / rows || Infinity, power };
      const cost = auditCost({
        bets: mends ? betsAround : STEADY_BETS,
        delta,
        level,
        strata: strataUnder(weighting),
        slack,
        mends,
      });
      if (cost.draws < best.draws) best = { ...cost, weighting };
    }
    return best;
  };
}
