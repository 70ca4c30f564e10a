import { holdersOf } from '../hints/holders.ts';
import type { FeatureSpace } from '../space/features.ts';
import { type Graph, nodeOf } from '../space/graph.ts';
import type { Examples } from './examples.ts';
import { allowForSlips, findSlips } from './slips.ts';
import { spreadLabels } from './spreading.ts';
import { Teacher } from './teacher.ts';

/** How far the votes may be trusted, least first. */
const TRUSTS = [0.25, 0.5, 1, 1.5];

/**
 * Returns each node's logits, and each label's chance of being a slip. Spreading helps where classes are clusters and
 * misleads where they are not, so the teacher is fitted again on top of its votes, which are trusted only as far as
 * that makes the labels easier to explain.
 */
export function teachWithVotes(
  { graph, nodes }: FeatureSpace,
  answered: Examples,
): { logits: Float64Array; slips: Float64Array } {
  // Slips are sought twice: first so that they do not spread, then with the votes as witnesses.
  const screened = allowForSlips(answered, findSlips(answered));
  const plain = new Teacher(screened);
  const votes = spreadLabels(graph, screened, plain.scoreAll(nodes));
  const exampleVotes = votesOnExamples(graph, answered, votes);
  const slips = findSlips(answered, exampleVotes);
  const examples = allowForSlips(answered, slips);

  let best = { teacher: examples === screened ? plain : new Teacher(examples), trust: 0 };
  for (const trust of TRUSTS) {
    const teacher = new Teacher(
      examples,
      exampleVotes.map((vote) => trust * vote),
    );
    if (teacher.cost >= best.teacher.cost) break;
    best = { teacher, trust };
  }
  return { logits: best.teacher.scoreAll(nodes).map((logit, at) => logit + best.trust * votes[at]), slips };
}

function votesOnExamples(graph: Graph, examples: Examples, votes: Float64Array): Float64Array {
  const classCount = examples.classes.length;
  const exampleVotes = new Float64Array(examples.shares.length);
  examples.groups.forEach((group, example) => {
    const node = nodeOf(graph, group);
    if (node === undefined) return;
    exampleVotes.set(votes.subarray(node * classCount, (node + 1) * classCount), example * classCount);
  });
  examples.taught.forEach((classHint, at) => {
    const holders = holdersOf(graph.pool, classHint).flatMap((group) => nodeOf(graph, group) ?? []);
    const start = (examples.groups.length + at) * classCount;
    for (const node of holders) {
      for (let k = 0; k < classCount; k++) exampleVotes[start + k] += votes[node * classCount + k] / holders.length;
    }
  });
  return exampleVotes;
}
