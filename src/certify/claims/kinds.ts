import type { FrozenClaim } from '../../data/journal/record.ts';
import type { ClaimKind } from '../../rule/certificate.ts';
import type { ClaimSetting, ClaimVariant, ReadyClaim } from './claim.ts';
import { gainClaim } from './gain.ts';
import { guessesClaim } from './guesses.ts';
import { matchesClaim } from './matches.ts';
import { bandClaim, operatingPointClaim, ruleClaim } from './rule.ts';
import { sharesClaim } from './shares.ts';
import { tableClaim } from './table.ts';

const VARIANTS: { [Kind in ClaimKind]: ClaimVariant<Kind> } = {
  rule: ruleClaim,
  'operating-point': operatingPointClaim,
  band: bandClaim,
  guesses: guessesClaim,
  table: tableClaim,
  shares: sharesClaim,
  gain: gainClaim,
  matches: matchesClaim,
};

export const readyClaim = (claim: FrozenClaim, setting: ClaimSetting): ReadyClaim =>
  (VARIANTS[claim.kind] as ClaimVariant<ClaimKind>)(claim, setting);
