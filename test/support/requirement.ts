/** Whether some tests can run. Without what they need they are skipped aloud, except where FEWLABEL_REQUIRE_ALL is set, as in CI. */
export function isAvailable(found, lack) {
  if (found) return true;
  if (process.env.FEWLABEL_REQUIRE_ALL) throw new Error(`${lack}, and FEWLABEL_REQUIRE_ALL is set.`);
  process.stderr.write(`Skipped some tests: ${lack}.\n`);
  return false;
}

/** `npm test` has to stay under ten minutes, so the slowest simulations and variants run only in `npm run test:long`. */
export const IS_LONG_RUN = process.env.npm_lifecycle_event === 'test:long';
