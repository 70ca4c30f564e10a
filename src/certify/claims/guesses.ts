import { type ClaimVariant, candidateOf, packedClaim } from './claim.ts';

/** A claim about the labels that a table came with. */
export const guessesClaim: ClaimVariant<'guesses'> = ({ predictions }, setting) => ({
  about: 'guesses',
  ...packedClaim(predictions, setting.dataset, (guesses) => candidateOf(guesses, setting)),
});
