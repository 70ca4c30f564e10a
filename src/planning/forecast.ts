// The cheapest mix of further learning and auditing, on a learner's beliefs.

import { scoreOf } from '../audit/betting.ts';
import { levelOf } from '../audit/metrics.ts';
import type { AttemptRecord } from '../journal/record.ts';
import type { Target } from '../rule/certificate.ts';
import { STEADY_BETS } from './bets.ts';
import { drawsToPass } from './cost.ts';
import { PLANNING } from './settings.ts';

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
  /** For an audit that starts now: its draws, and how many of the risks should be drawn more often. */
  readonly drawsNow: number;
  readonly closeCalls: number;
  /** The cheapest course is to ask so many more questions first, and then takes so many labels in all. */
  readonly questions: number;
  readonly labels: number;
}

/** The search for the cheapest course has to end somewhere, even if no audit could pass. */
const MOST_QUESTIONS = 100_000;

/** The forecast for the target that costs most, which decides what is asked. */
export function forecastOf(profiles: readonly RiskProfile[], assumptions: Assumptions): Forecast {
  const forecasts = profiles.map((profile) => forecastOne(profile, assumptions));
  return forecasts.reduce((worst, other) => (other.labels > worst.labels ? other : worst));
}

function forecastOne(profile: RiskProfile, { delta, labels, errorFactor }: Assumptions): Forecast {
  const { risks, scale, surplus } = profile;
  const auditAfter = auditCosts(profile, delta, errorFactor);
  const { draws: drawsNow, closeCalls } = auditAfter(0, 1);
  let best = { questions: 0, labels: drawsNow };
  for (let questions = 5; questions < Math.min(best.labels, MOST_QUESTIONS); questions = Math.ceil(1.1 * questions)) {
    const learned = labels === undefined ? 1 : (1 + questions / labels) ** -PLANNING.learningRate;
    // A table also takes the answers to its likeliest misses as they are.
    const { draws } = auditAfter(
      surplus === undefined ? 0 : Math.min(risks.length, Math.round(questions / scale)),
      learned,
    );
    if (questions + draws < best.labels) best = { questions, labels: questions + draws };
  }
  const [hits, misses] = (['hit', 'miss'] as const).map((part) => risks.reduce((total, risk) => total + risk[part], 0));
  return { profile, missRate: misses / (hits + misses) || 0, drawsNow, closeCalls, ...best };
}

/** The draws that an audit takes once the first `answered` risks are settled, if the rest have `learned` times their errors. */
function auditCosts(
  { target, risks, scale, surplus }: RiskProfile,
  delta: number,
  errorFactor: number,
): (answered: number, learned: number) => { draws: number; closeCalls: number } {
  const [level, count] = [levelOf(target), risks.length];
  const { closeCallWeight: weight, mostCloseCalls } = PLANNING;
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
    let best = { draws: surplus === undefined ? Infinity : rows, closeCalls: 0 };
    for (let close = 0; close < (count - answered) * mostCloseCalls; close = Math.ceil(1.5 * close + count / 100)) {
      const closeMisses = misses * (1 - missesFrom[answered + close] / missesFrom[answered] || 0);
      const total = rows + (weight - 1) * close * scale;
      const shortfalls = [
        [(misses - closeMisses) / total, scoreOf('miss', level, 1)],
        [(weight * closeMisses) / total, scoreOf('miss', level, weight)],
        [neutrals / total, scoreOf('neutral', level, 1)],
      ] as const;
      const draws = drawsToPass({ bets: STEADY_BETS, delta, nullMean: 1 - allowed / total, shortfalls, rows });
      if (draws < best.draws) best = { draws, closeCalls: close };
    }
    return best;
  };
}

/** The margin up to which rows count as close calls. Rows that tie at the edge come in unless they would double the number. */
export function closeCallsOf(
  { profile, closeCalls }: Forecast,
  marginOf: (row: number) => number,
): AttemptRecord['closeCalls'] {
  if (closeCalls === 0) return undefined;
  const margins = Float64Array.from(profile.risks, ({ row }) => marginOf(row)).sort();
  const margin = margins.findLast((one) => one <= margins[closeCalls - 1] && one < margins[2 * closeCalls]);
  return margin === undefined ? undefined : { margin, weight: PLANNING.closeCallWeight };
}
