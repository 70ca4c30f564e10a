// The default token learner. docs/token-learner.md explains it.
import type { TokenPool } from '../dataset/token-pool.ts';
import { type Evidence, type Learned, type Learner, type LearnerOptions, labelled } from '../learner/learner.ts';
import type { TokenRule } from '../rule/rule.ts';
import { tokenBeliefs } from './beliefs.ts';
import { createGraphLearner } from './graph/learner.ts';
import { partQuestions, partsRule } from './parts/learner.ts';

/** Hands over to the parts where a table comes apart and the labels bear that out. */
export function createTokenLearner(pool: TokenPool, options: LearnerOptions): Learner {
  const graph = createGraphLearner(pool, options, 'short');
  // An audit pays in labels for every error that a shorter rule would add.
  const forAudit =
    options.beliefsFor === 'table'
      ? createGraphLearner(pool, { ...options, maxTokens: undefined }, 'fine')
      : createGraphLearner(pool, options, 'full');

  function ruleBy(learner: Learner, evidence: Evidence): Learned {
    const byParts =
      options.maxTokens === undefined && !evidence.hints?.length && !evidence.pins?.length
        ? partsRule(pool, evidence)
        : undefined;
    return byParts ? { rule: byParts, warnings: [] } : learner.rule(evidence);
  }

  return {
    next(evidence, count) {
      const requests = evidence.hints?.some(({ label }) => label)
        ? []
        : partQuestions(pool, evidence, count, options.seed);
      if (requests.length === count) return requests;
      // To the graph, a row that is already in the batch is like one that was skipped.
      const answers = [...evidence.answers, ...requests.map((request) => ({ ...request, label: undefined }))];
      return [...requests, ...graph.next({ ...evidence, answers }, count - requests.length)];
    },
    rule: (evidence) => ruleBy(graph, evidence),
    vectorsWanted: graph.vectorsWanted,
    beliefs(evidence, positive) {
      const labels = labelled(evidence.answers);
      // Rows that an audit drew teach little, so the earlier rule goes without half of the chosen ones.
      const chosen = labels.filter(({ reason }) => reason !== 'audit');
      const earlier = labels.slice(0, 1 + Math.max(0, labels.indexOf(chosen[(chosen.length - 1) >> 1])));
      const [now, before] = [labels, earlier].map(
        (answers) => ruleBy(forAudit, { ...evidence, answers }).rule as TokenRule,
      );
      return tokenBeliefs(pool, now, before, positive);
    },
  };
}
