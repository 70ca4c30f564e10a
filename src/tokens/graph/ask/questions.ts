import { classesSeen, type Evidence, type Request } from '../../../learner/learner.ts';
import { type Random, randomIndex } from '../../../math/random.ts';
import { labelledPartsOf } from '../../parts/labelled-parts.ts';
import { PartQuestions } from '../../parts/questions.ts';
import { weighHints } from '../hints/hints.ts';
import type { FeatureSpace } from '../space/features.ts';
import { Asked } from './asked.ts';
import { type Doubt, findDoubts, mostTypicalDoubt } from './boundary.ts';
import { inUnreachedComponent, leastReached, mostRemote } from './exploration.ts';
import { holdingHints } from './hinted-rows.ts';

/** The first questions only explore: this many, or so many for each class seen. */
const OPENING = 8;
const OPENING_PER_CLASS = 2;
/** After the opening, one question in this many explores. */
const EXPLORE_EVERY = 5;
/** A class that is missing after the opening is small, so this share of the search goes to the far corners. */
const REMOTE_SHARE = 0.5;

export function chooseQuestions(space: FeatureSpace, evidence: Evidence, count: number, random: Random): Request[] {
  const { pool, groups } = space.graph;
  const hints = weighHints(pool, evidence);
  const asked = new Asked(space, evidence.answers, hints);
  const { classes, taught } = asked.examples;
  const seen = classesSeen(evidence.answers);
  const unmet = taught.filter(({ label }) => !seen.includes(label));
  const classIsMissing = seen.length < 2 || [...evidence.classes, ...classes].some((name) => !seen.includes(name));
  const labelledParts = labelledPartsOf(pool, asked.examples);
  const partQuestions = labelledParts && new PartQuestions(labelledParts, asked.groups, random);
  let doubts: Doubt[] | undefined;

  function onBoundary(): number | undefined {
    const turn = asked.groups.size;
    if (classes.length < 2 || turn < Math.max(OPENING, OPENING_PER_CLASS * classes.length)) return undefined;
    if (turn % (classIsMissing ? 2 : EXPLORE_EVERY) === 0) return undefined;
    doubts ??= findDoubts(asked, random);
    return mostTypicalDoubt(asked, doubts);
  }

  function explore(): number | undefined {
    const seeks = classIsMissing && asked.groups.size >= OPENING && random() < REMOTE_SHARE;
    return seeks ? mostRemote(asked, random) : leastReached(asked, random);
  }

  function choose(): { group: number | undefined; reason: string } {
    const hinted = holdingHints(asked, unmet, random);
    if (hinted !== undefined) return { group: hinted, reason: 'hint' };
    const ofParts = partQuestions?.next();
    if (ofParts !== undefined) return ofParts;
    const unreached = inUnreachedComponent(asked, random);
    const doubted = unreached === undefined ? onBoundary() : undefined;
    const node = unreached ?? doubted ?? explore();
    const group = node === undefined ? asked.firstOpenGroup() : groups[node];
    return { group, reason: doubted === undefined ? 'explore' : 'boundary' };
  }

  const requests: Request[] = [];
  while (requests.length < count) {
    const { group, reason } = choose();
    if (group === undefined) break;
    asked.add(group);
    const rows = pool.rowsOf(group);
    requests.push({ row: rows[randomIndex(random, rows.length)], reason });
  }
  return requests;
}
