// The paper's algorithms as learners: from a pool and class names to a graph and signs, and back.

import { randomStream } from '../../../base/math/random.ts';
import { option } from '../../../base/messages.ts';
import { counted, percent, wholeNumber } from '../../../base/wording.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { type Answer, type Evidence, type Learned, type Learner, labelled } from '../../../learn/learner.ts';
import {
  BrokenAssumption,
  type Dialogue,
  negativeAndPositive,
  type PaperOptions,
  STOPPING_RULE,
  scriptedLearner,
} from '../../paper-method.ts';
import { Bisection } from './bisect.ts';
import { findCover } from './cover.ts';
import {
  BrokenPromise,
  decidingToken,
  disjunction,
  type Example,
  type Hypothesis,
  hypothesisSoFar,
  type Sign,
} from './hypothesis.ts';
import { learnByNeighbour, type PassiveRun, warmUpLength } from './neighbour.ts';
import { NoisyBisection } from './noisy-bisect.ts';
import { learnByNoisyCover } from './noisy-cover.ts';
import { learnByNoisyNeighbour } from './noisy-neighbour.ts';
import type { Reply } from './oracle.ts';
import { PoolGraph } from './pool-graph.ts';
import type { RowGraph } from './row-graph.ts';

/** A search node costs a pass over the table, so the default limit is some seconds' worth of token visits. */
const SEARCH_WORK = 4e8;

const PROMISE = 'every row must hold a token that occurs in its class only, but these rows rule that out';

/** The proof that no disjunction fits is restated in the pool's rows, with answered ones preferred. */
function inPoolRows(error: unknown, view: PoolGraph, answers: readonly Answer[]): unknown {
  if (!(error instanceof BrokenPromise)) return error;
  const rows = error.rows.flatMap((node) => {
    const answered = labelled(answers).filter(({ row }) => view.nodes[row] === node);
    const onePerLabel = new Map(answered.map(({ label, row }) => [label, row]));
    return onePerLabel.size > 0 ? [...onePerLabel.values()] : [view.poolRowOf(node, () => 0)];
  });
  return new BrokenAssumption(PROMISE, [...new Set(rows)]);
}

function guessWarnings(
  { graph, nodes }: PoolGraph,
  hypothesis: Hypothesis,
  [negative, positive]: [string, string],
): string[] {
  const isGuess = new Uint8Array(graph.rowCount).map((_, row) =>
    Number(decidingToken(hypothesis, graph.tokensOf(row)) === undefined),
  );
  const guesses = nodes.reduce((sum, node) => sum + isGuess[node], 0);
  if (guesses === 0 || negative === positive) return [];
  return [
    `No label reaches ${counted(guesses, 'row')}. Their class, ${negative}, is a guess; predicting with ${option('abstain')} leaves them blank.`,
  ];
}

type PassiveAlgorithm = (
  graph: RowGraph,
  examples: readonly Example[],
) => Partial<PassiveRun> & { hypothesis: Hypothesis };

function passiveLearner(pool: TokenPool, options: PaperOptions, algorithm: PassiveAlgorithm): Learner {
  return {
    next: () => [],
    rule(evidence: Evidence): Learned {
      const view = new PoolGraph(pool, options.noise === undefined);
      const classes = negativeAndPositive(evidence, options.positive);
      const examples = labelled(evidence.answers).map(
        ({ row, label }): Example => ({ row: view.nodes[row], sign: label === classes[1] ? 1 : -1 }),
      );
      try {
        const { hypothesis, labelsRead, labelsLacking } = algorithm(view.graph, examples);
        const warnings = guessWarnings(view, hypothesis, classes);
        if (labelsLacking)
          warnings.push(`The stopping rule has not passed: it lacks at least ${counted(labelsLacking, 'more label')}.`);
        const stopReason = labelsLacking === 0 ? STOPPING_RULE : undefined;
        return { rule: view.ruleFrom(hypothesis, classes), warnings, stopReason, labelsRead, labelsLacking };
      } catch (error) {
        throw inPoolRows(error, view, evidence.answers);
      }
    },
  };
}

export function createCoverLearner(pool: TokenPool, options: PaperOptions): Learner {
  return passiveLearner(pool, options, (graph, examples) => {
    const { noise, searchLimit: nodeLimit = Math.ceil(SEARCH_WORK / (graph.links.columns.length + 1000)) } = options;
    const gaveUp = new Error(
      `The search gave up at its limit of ${wholeNumber(nodeLimit)} nodes. A rule may still exist: ` +
        `add labels, raise ${option('searchLimit')}, or leave out ${option('method')} to use the default.`,
    );
    if (noise !== undefined) {
      const run = learnByNoisyCover(graph, examples, { ...options, noise, nodeLimit });
      if (run === undefined) throw gaveUp;
      return run;
    }
    const amongMarked = findCover(graph, examples, { nodeLimit });
    const result =
      amongMarked.outcome === 'none' ? findCover(graph, examples, { nodeLimit, complete: true }) : amongMarked;
    if (result.outcome === 'found') return { hypothesis: disjunction(result.signs) };
    throw result.outcome === 'none' ? new BrokenPromise(result.proof) : gaveUp;
  });
}

export function createNeighbourLearner(pool: TokenPool, options: PaperOptions): Learner {
  const { noise, nonIndicators, rarestShare, delta } = options;
  const warmUp =
    nonIndicators === undefined || rarestShare === undefined ? 0 : warmUpLength(nonIndicators, rarestShare, delta);
  return passiveLearner(pool, options, (graph, examples) =>
    noise === undefined
      ? learnByNeighbour(graph, examples, { ...options, warmUp })
      : learnByNoisyNeighbour(graph, examples, { ...options, noise }),
  );
}

export function createBisectLearner(pool: TokenPool, options: PaperOptions): Learner {
  const { noise, seed } = options;
  let built: PoolGraph | undefined;
  return scriptedLearner((given) => {
    built ??= new PoolGraph(pool, noise === undefined);
    const view = built;
    const answers: Answer[] = [];
    // The other class's name is not known yet, so the first label stands for +1 until the rule is written.
    let firstLabel: string | undefined;
    const replyFrom = (answer: Answer): Reply => {
      answers.push(answer);
      firstLabel ??= answer.label;
      const sign: Sign = answer.label === firstLabel ? 1 : -1;
      return { row: view.nodes[answer.row], sign: answer.label === undefined ? undefined : sign };
    };
    const random = randomStream(seed, 'bisect');
    const settings = { ...options, random, drawRow: () => view.drawNode(random), known: given.map(replyFrom) };
    const run =
      noise === undefined
        ? new Bisection(view.graph, settings)
        : new NoisyBisection(view.graph, { ...settings, noise });

    function* dialogue(): Dialogue {
      try {
        for (let step = run.asking.next(); !step.done; ) {
          const row = view.poolRowOf(step.value.row, randomStream(seed, 'row', answers.length));
          step = run.asking.next(replyFrom(yield { row, reason: step.value.reason }));
        }
      } catch (error) {
        throw inPoolRows(error, view, answers);
      }
    }

    function rule(evidence: Evidence): Learned {
      const classes = negativeAndPositive(evidence, options.positive);
      const hypothesis = hypothesisSoFar(
        view.graph,
        run.marks().map((mark) => (firstLabel === classes[1] ? mark : -mark)),
      );
      const warnings = guessWarnings(view, hypothesis, classes);
      const setAside = view.nodes.reduce((sum, node) => sum + view.graph.setAside[node], 0) / pool.rowCount;
      if (setAside > 0) {
        const why = noise === undefined ? 'were skipped' : 'were skipped, or hold tokens or pairs too rare to vote on';
        warnings.push(`${percent(setAside)} of the rows ${why}. The stopping rule does not cover them.`);
      }
      return { rule: view.ruleFrom(hypothesis, classes), warnings, stopReason: run.passed ? STOPPING_RULE : undefined };
    }
    return { dialogue: dialogue(), rule };
  });
}
