import { type Random, randomIndex } from '../../../base/math/random.ts';
import { classesSeen, type Evidence, type RowRequest } from '../../learner.ts';
import type { FeatureSpace } from '../features/space.ts';
import { weighHints } from '../hints/hints.ts';
import { QUESTIONS } from '../settings.ts';
import { Asked } from './asked.ts';
import { type CloseCall, findCloseCalls, mostTypicalCloseCall } from './boundary.ts';
import { drawnNode } from './draw.ts';
import { leastReached } from './exploration.ts';
import { holdingHints } from './hinted-rows.ts';

/** With `draws`, random rows take the turns of the questions that explore, so that an estimate has something to rest on. */
export function chooseQuestions(
  space: FeatureSpace,
  evidence: Evidence,
  count: number,
  random: Random,
  draws: boolean,
): RowRequest[] {
  const { pool, groups } = space.graph;
  const asked = new Asked(space, evidence, weighHints(pool, evidence));
  const { classes, taught } = asked.examples;
  const seen = classesSeen(evidence.answers);
  const unmet = taught.filter(({ label }) => !seen.includes(label));
  const isLocated = (name: string): boolean => seen.includes(name) || asked.examples.described.includes(name);
  const classIsLost = ![...evidence.classes, ...classes].every(isLocated);
  // While classes have under two labels each, there are probably more to find, unless all have been declared.
  const opening = Math.max(QUESTIONS.exploreEvery, evidence.classes.length > 1 && !classIsLost ? 0 : 2 * seen.length);
  let calls: CloseCall[] | undefined;

  function onBoundary(): number | undefined {
    const turn = asked.groups.size;
    if (classes.length < 2 || turn < opening || turn % (classIsLost ? 2 : QUESTIONS.exploreEvery) === 0)
      return undefined;
    calls ??= findCloseCalls(asked, random);
    // Some questions go to the rows that seem to be of a class with no label yet.
    const sought =
      turn % QUESTIONS.seekEvery === 1 ? calls.filter(({ leader }) => !seen.includes(classes[leader])) : [];
    return mostTypicalCloseCall(asked, sought) ?? mostTypicalCloseCall(asked, calls);
  }

  function choose(): { group: number | undefined; reason: string } {
    const hinted = holdingHints(asked, unmet, random);
    if (hinted !== undefined) return { group: hinted, reason: 'hint' };
    const turn = asked.groups.size;
    const isDrawn = draws && classes.length > 1 && turn > 0 && turn % QUESTIONS.exploreEvery === 0;
    const drawn = isDrawn ? drawnNode(asked, random) : undefined;
    if (drawn !== undefined) return { group: groups[drawn], reason: 'random' };
    const doubted = onBoundary();
    const node = doubted ?? leastReached(asked, random);
    const group = node === undefined ? asked.firstOpenGroup() : groups[node];
    return { group, reason: doubted === undefined ? 'explore' : 'boundary' };
  }

  const requests: RowRequest[] = [];
  while (requests.length < count) {
    const { group, reason } = choose();
    if (group === undefined) break;
    asked.add(group);
    const rows = pool.rowsOf(group);
    requests.push({ row: rows[randomIndex(random, rows.length)], reason });
  }
  return requests;
}
