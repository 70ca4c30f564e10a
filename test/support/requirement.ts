/** Whether some tests can run. Without what they need they are skipped aloud, except where FEWLABEL_REQUIRE_ALL is set, as in CI. */
export function isAvailable(found, lack) {
  if (found) return true;
  if (process.env.FEWLABEL_REQUIRE_ALL) throw new Error(`${lack}, and FEWLABEL_REQUIRE_ALL is set.`);
  process.stderr.write(`Skipped some tests: ${lack}.\n`);
  return false;
}
