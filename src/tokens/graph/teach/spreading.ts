import { softmaxRows } from '../../../math/dense.ts';
import { multiplySparse } from '../../../math/sparse.ts';
import { type Graph, isPhrase, nodeOf } from '../space/graph.ts';
import type { Examples } from './examples.ts';

/** As many rounds as the work allows, counted in links times classes. */
const ROUNDS = { least: 2, most: 8, work: 30_000_000 };
/** How many nodes' worth of the pool's own mix of classes each token starts with. */
const SMOOTHING = 1;
/** How much the teacher and the votes each count in a round. The teacher keeps the classes from drifting. */
const TEACHER_SAY = 0.8;
const VOTE_SAY = 1.5;
/** How much a phrase counts beside a word, since it repeats what its words say. */
const PHRASE_SAY = 0.5;
/** How many nodes a labelled one counts for. */
const LABEL_SAY = 3;

/**
 * Spreads the labels over the graph by naive Bayes and EM: nodes lend their classes to their tokens, and tokens vote
 * on their nodes. Returns the votes, as logits for each node. A node never counts towards the votes on itself.
 */
export function spreadLabels(graph: Graph, examples: Examples, teacherLogits: Float64Array): Float64Array {
  const classCount = examples.classes.length;
  const says = graph.degrees.map((_, token) => (examples.banned[token] ? 0 : isPhrase(graph, token) ? PHRASE_SAY : 1));
  const lengths = multiplySparse(graph.tokensOfNode, says, 1);
  const affordable = ROUNDS.work / (graph.tokensOfNode.columns.length * classCount);
  const rounds = Math.max(ROUNDS.least, Math.min(ROUNDS.most, affordable));
  const logits = teacherLogits.slice();
  let votes = teacherLogits;
  for (let round = 0; round < rounds; round++) {
    const beliefs = softmaxRows(logits, classCount);
    examples.groups.forEach((group, example) => {
      const node = nodeOf(graph, group);
      if (node === undefined) return;
      for (let k = 0; k < classCount; k++) {
        beliefs[node * classCount + k] = LABEL_SAY * examples.shares[example * classCount + k];
      }
    });
    votes = collectVotes(graph, beliefs, classShares(beliefs, lengths, classCount), says, lengths);
    for (let at = 0; at < logits.length; at++) logits[at] = VOTE_SAY * votes[at] + TEACHER_SAY * teacherLogits[at];
  }
  return votes;
}

/** Each class's share of the links. */
function classShares(beliefs: Float64Array, lengths: Float64Array, classCount: number): Float64Array {
  const masses = new Float64Array(classCount).fill(1);
  for (let node = 0; node < lengths.length; node++) {
    for (let k = 0; k < classCount; k++) masses[k] += beliefs[node * classCount + k] * lengths[node];
  }
  const total = masses.reduce((sum, mass) => sum + mass);
  return masses.map((mass) => mass / total);
}

function collectVotes(
  graph: Graph,
  beliefs: Float64Array,
  shares: Float64Array,
  says: Float64Array,
  lengths: Float64Array,
): Float64Array {
  const classCount = shares.length;
  const { starts, columns, rowCount } = graph.tokensOfNode;
  const counts = multiplySparse(graph.nodesOfToken, beliefs, classCount);
  const votes = new Float64Array(beliefs.length);
  for (let node = 0; node < rowCount; node++) {
    if (lengths[node] === 0) continue;
    // Tokens are far from independent, so their evidence grows only as the root of their number.
    const temper = lengths[node] ** -0.5;
    let mean = 0;
    for (let k = 0; k < classCount; k++) {
      const own = beliefs[node * classCount + k];
      const scale = 1 / shares[k];
      let vote = 0;
      for (let at = starts[node]; at < starts[node + 1]; at++) {
        const token = columns[at];
        vote += says[token] * Math.log((counts[token * classCount + k] - own) * scale + SMOOTHING);
      }
      votes[node * classCount + k] = vote * temper;
      mean += (vote * temper) / classCount;
    }
    for (let k = 0; k < classCount; k++) votes[node * classCount + k] -= mean;
  }
  return votes;
}
