import { type Random, randomIndex, randomStream } from '../../base/math/random.ts';
import { InputError } from '../../base/messages.ts';
import type { Sign } from './methods/hypothesis.ts';

/** A two-sided disjunction with a known answer. Groups alternate in sign, from positive. */
export interface PlantedSetting {
  /** T: how many groups of indicators there are. Each row draws its indicators from one. */
  readonly groups: number;
  /** s: the indicators in each group. */
  readonly groupSize: number;
  /** ℓ: the indicators in each row. Default: 3. */
  readonly rowLength?: number;
  /** `dense` takes any of a group's indicators, and `path` consecutive ones. Default: `dense`. */
  readonly layout?: 'dense' | 'path';
  /** k. Default: 0. */
  readonly nonIndicators?: number;
  /**
   * In the dense layout, the chance that each non-indicator joins a positive and a negative row. Default: 0.1 each.
   * In the path layout, non-indicator j instead joins the last row of group j and the first of group j + 1.
   */
  readonly hubShares?: readonly [positive: number, negative: number];
  /** The chance that a row's label is flipped. Default: 0. */
  readonly noise?: number;
}

export interface PlantedRow {
  /** The indicators are numbered group by group, and the non-indicators after them. */
  readonly tokens: number[];
  readonly truth: Sign;
  /** The truth, unless it was flipped. */
  readonly sign: Sign;
}

export function plantedTokenCount({ groups, groupSize, nonIndicators = 0 }: PlantedSetting): number {
  return groups * groupSize + nonIndicators;
}

/** ε0: the share of rows that hold the rarest non-indicator, for an even number of groups. */
export function plantedRarestShare({
  groups,
  groupSize,
  rowLength = 3,
  layout,
  hubShares = [0.1, 0.1],
}: PlantedSetting): number {
  return layout === 'path' ? 2 / (groups * (groupSize - rowLength + 1)) : (hubShares[0] + hubShares[1]) / 2;
}

function plantedRow(setting: PlantedSetting, random: Random): PlantedRow {
  const { groups, groupSize, rowLength = 3, layout, nonIndicators = 0, hubShares = [0.1, 0.1], noise = 0 } = setting;
  if (!(groups >= 1 && rowLength >= 1 && rowLength <= groupSize)) {
    throw new InputError('A planted setting needs at least one group, and a rowLength from 1 to groupSize.');
  }
  const group = randomIndex(random, groups);
  const truth = group % 2 === 0 ? 1 : -1;
  const lastWindow = groupSize - rowLength;
  const window = layout === 'path' ? randomIndex(random, lastWindow + 1) : undefined;
  const tokens: number[] = [];
  while (tokens.length < rowLength) {
    const token = group * groupSize + (window === undefined ? randomIndex(random, groupSize) : window + tokens.length);
    if (!tokens.includes(token)) tokens.push(token);
  }
  for (let hub = 0; hub < nonIndicators; hub++) {
    const atEnd = (hub === group && window === lastWindow) || (hub + 1 === group && window === 0);
    if (window === undefined ? random() < hubShares[group % 2] : atEnd) tokens.push(groups * groupSize + hub);
  }
  return { tokens, truth, sign: (random() < noise ? -truth : truth) as Sign };
}

export function plantedRows(setting: PlantedSetting, count: number, random: Random): PlantedRow[] {
  return Array.from({ length: count }, () => plantedRow(setting, random));
}

/** A generated table for `learn` and `ask`. Indicators are spelt `t7` and non-indicators `z0`. */
export function plantedTable(
  setting: PlantedSetting,
  rows: number,
  seed: number = 0,
): { text: string; label: string; truth: string }[] {
  const indicators = setting.groups * setting.groupSize;
  const nameOf = (sign: Sign): string => (sign > 0 ? 'positive' : 'negative');
  return plantedRows(setting, rows, randomStream(seed, 'planted')).map(({ tokens, sign, truth }) => ({
    text: tokens.map((token) => (token < indicators ? `t${token}` : `z${token - indicators}`)).join(' '),
    label: nameOf(sign),
    truth: nameOf(truth),
  }));
}

/** The settings that the docs and `reproduce` measure. */
export const PLANTED = {
  A: { groups: 4, groupSize: 500 },
  B: { groups: 4, groupSize: 500, nonIndicators: 4 },
  C: { groups: 10, groupSize: 200, nonIndicators: 10, hubShares: [0.2, 0.002] },
  D: { groups: 4, groupSize: 500, nonIndicators: 3, layout: 'path' },
  noisy: { groups: 4, groupSize: 50, nonIndicators: 4, noise: 0.1 },
} as const satisfies Record<string, PlantedSetting>;
