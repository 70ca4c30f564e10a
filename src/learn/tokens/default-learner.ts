// The default token learner, in three stages: features, teacher and student. docs/how-it-works/token-learner.md explains it.

import { sum } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import { randomStream } from '../../base/math/random.ts';
import { counted } from '../../base/wording.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { TokenPool } from '../../data/dataset/token-pool.ts';
import { PROBE, textsOfClass, type Vectors } from '../../data/dataset/vectors.ts';
import type { ClaimKind } from '../../rule/certificate.ts';
import { encoderOf, kindOf } from '../../rule/kinds.ts';
import type { Model, TokenRule } from '../../rule/rule.ts';
import { withPins } from '../../rule/tokens/edits.ts';
import { type Examination, examine, mayEstimate } from '../accuracy/examination.ts';
import type { Audited, Estimated } from '../estimate.ts';
import { leadsOf } from '../guesses/leads.ts';
import {
  classesSeen,
  type DoubtedLabel,
  type Evidence,
  type Learned,
  type Learner,
  type LearnerOptions,
  labelled,
} from '../learner.ts';
import { type Scaled, tokenBeliefs } from './beliefs.ts';
import { graphOf } from './features/graph.ts';
import { FeatureSpace } from './features/space.ts';
import { weighHints } from './hints/hints.ts';
import { inBlocks } from './questions/blocks.ts';
import { chooseQuestions } from './questions/questions.ts';
import { RULE } from './settings.ts';
import { type RuleWishes, ruleOf } from './student/student.ts';
import { examineeOf, type TeachersOpinion } from './teacher/examinee.ts';
import { classesKnown, collectExamples, labelledGroups } from './teacher/examples.ts';
import { guessedRows } from './teacher/guessed.ts';
import { modelOf } from './teacher/model.ts';
import { doubtedLabels } from './teacher/slips.ts';
import { type Teacher, teach } from './teacher/teacher.ts';

/** The space depends on the pool and its vectors alone, so learners share it. */
const [fullSpaces, plainSpaces] = [0, 1].map(() => new WeakMap<TokenPool | Vectors, FeatureSpace>());

export function createTokenLearner(pool: TokenPool, options: LearnerOptions): Learner {
  const { seed, maxTokens, vectors, form = 'rule', beliefsFor = 'rule', onStage } = options;

  function space(spreadsLabels: boolean = true): FeatureSpace {
    const [spaces, key] = [spreadsLabels ? fullSpaces : plainSpaces, vectors ?? pool];
    if (!spaces.has(key)) spaces.set(key, new FeatureSpace(graphOf(pool), vectors, spreadsLabels));
    return spaces.get(key) as FeatureSpace;
  }
  /**
   * Positions and votes carry the labels to the rows that have none. A model keeps only weights on tokens, so it gains
   * nothing from them once all of the sample has labels.
   */
  function spaceFor({ answers }: Evidence): FeatureSpace {
    const { groups } = graphOf(pool);
    if (form !== 'model' || answers.length < groups.length) return space();
    const known = new Set(labelled(answers).map(({ row }) => pool.groupOf(row)));
    return space(!groups.every((group) => known.has(group)));
  }
  function teachOn(evidence: Evidence, own: FeatureSpace = spaceFor(evidence)): Teacher {
    return teach(own, collectExamples(own, evidence, weighHints(pool, evidence)));
  }
  function examined(evidence: Evidence, teacher: Teacher): Examination<TeachersOpinion> | undefined {
    onStage?.('testing on held-out labels');
    return examine(examineeOf(evidence, teacher), evidence.guesses);
  }
  function distilled(teacher: Teacher, wishes: RuleWishes): { rule: TokenRule; warnings: string[] } {
    onStage?.('choosing the tokens');
    return ruleOf(teacher.space, teacher, wishes);
  }

  function modelFor(
    { pins = [] }: Evidence,
    teacher: Teacher,
    examination?: Examination<TeachersOpinion>,
  ): Scaled<Model> {
    const { model, scale } = modelOf(
      teacher,
      examination,
      pins.map(({ label }) => label),
    );
    return { rule: withPins(model, pins), logitsPerPoint: 1 / scale };
  }

  function classifier(rule: TokenRule | Model): (group: number) => string {
    const scorer = kindOf(rule).scorer(rule, pool.vocabulary);
    return (group) => {
      const vector = encoderOf(rule) && vectors?.ofGroup(group);
      return rule.classes[scorer.score(pool.termsOf(group), pool.numbersOf(group), undefined, vector) as number].name;
    };
  }

  function learn(evidence: Evidence): Learned {
    onStage?.('comparing the rows');
    const own = spaceFor(evidence);
    onStage?.('fitting the labels');
    const teacher = teachOn(evidence, own);
    const { examples } = teacher;
    const doubted = (): DoubtedLabel[] =>
      examples.classes.length > 1 ? doubtedLabels(pool, evidence.answers, examples, teacher.slips()) : [];
    const examination = memoised((taught: Teacher) => examined(evidence, taught));
    const { rule, warnings } =
      form === 'model'
        ? { ...modelFor(evidence, teacher, examination(teacher)), warnings: [] }
        : distilled(teacher, { pins: evidence.pins ?? [], maxTokens });
    function estimate({ rule: judged = rule, drawn }: Audited = {}): Estimated {
      if (judged.kind === 'cutoff' || !mayEstimate(labelled(evidence.answers), drawn)) return {};
      return examination(teacher)?.estimate(classifier(judged), drawn) ?? {};
    }
    function accuracyOnRest(drawn: ReadonlySet<number>): number | undefined {
      const chances = examination(teacher)?.chancesOfSample(drawn) ?? [];
      return chances.length > 0 ? sum(chances) / chances.length : undefined;
    }
    return { rule, warnings: [...examples.hints.warnings, ...warnings], doubted, estimate, accuracyOnRest };
  }

  /** A table is labelled by the model, since nobody reads what predicts its rows. Only a model that is saved needs calibrating. */
  function candidate(evidence: Evidence, claim: ClaimKind, isSaved: boolean): Scaled<TokenRule | Model> {
    const teacher = teachOn(evidence);
    if (claim === 'table' || form === 'model')
      return modelFor(evidence, teacher, isSaved ? examined(evidence, teacher) : undefined);
    return {
      ...distilled(teacher, { pins: evidence.pins ?? [], maxTokens, claim }),
      logitsPerPoint: RULE.logitsPerPoint,
    };
  }

  let kept: { key: string; guesses: Evidence['guesses']; scaled: Scaled<TokenRule | Model> } | undefined;
  /** An audit's answers leave the earlier rule as it was, so each review during one would fit it again. */
  function earlierCandidate(evidence: Evidence): Scaled<TokenRule | Model> {
    const { guesses, descriptions = [], ...rest } = evidence;
    const key = JSON.stringify([[...descriptions], rest]);
    if (kept?.key !== key || kept.guesses !== guesses)
      kept = { key, guesses, scaled: candidate(evidence, beliefsFor, false) };
    return kept.scaled;
  }

  return {
    next: inBlocks(
      (evidence, count) =>
        chooseQuestions(
          space(),
          evidence,
          count,
          randomStream(seed, 'graph', evidence.answers.length),
          options.beliefsFor === undefined,
        ),
      (row) => pool.groupOf(row),
    ),
    rule: learn,
    ranking(evidence) {
      const teacher = teachOn(evidence);
      const { classes } = teacher.examples;
      return (row) => {
        const logits = teacher.logitsOf(teacher.space.featuresOfGroups([pool.groupOf(row)]));
        return [...classes.keys()].sort((left, right) => logits[right] - logits[left]).map((k) => classes[k]);
      };
    },
    canStartFrom: (evidence) => classesKnown(spaceFor(evidence), evidence, weighHints(pool, evidence)).length > 1,
    vectorsWanted(evidence) {
      const guessed = evidence.guesses ? leadsOf(evidence.guesses).classes : [];
      const classes = [
        ...evidence.classes,
        ...classesSeen(evidence.answers),
        ...guessed,
        ...weighHints(pool, evidence).classes,
      ];
      const isModelAudited = options.beliefsFor !== undefined && (form === 'model' || beliefsFor === 'table');
      const shown = (): number[] => [
        ...evenRows({ pool, rowCount: options.rowCount ?? pool.rowCount }),
        ...evidence.answers.map(({ row }) => row),
      ];
      return {
        groups: [
          ...graphOf(pool).groups,
          ...labelledGroups(pool, evidence.answers),
          ...guessedRows(pool, evidence.guesses).map((row) => pool.groupOf(row)),
        ],
        rows: isModelAudited ? 'all' : form === 'model' ? shown() : [],
        texts: [
          ...classes.flatMap((name) => textsOfClass(name, evidence.descriptions)),
          ...(isModelAudited || form === 'model' ? [PROBE.text] : []),
        ],
      };
    },
    beliefs(evidence, positive) {
      const labels = labelled(evidence.answers);
      onStage?.(`weighing the first ${counted(labels.length, 'label')}`);
      // Randomly drawn rows teach little, so the earlier rule is the one from half of the rows that the learner chose.
      const chosen = labels.filter(({ reason }) => reason !== 'audit');
      const earlier = labels.slice(0, 1 + Math.max(0, labels.indexOf(chosen[(chosen.length - 1) >> 1])));
      const now = candidate({ ...evidence, answers: labels }, beliefsFor, beliefsFor !== 'table');
      return tokenBeliefs(pool, vectors, now, earlierCandidate({ ...evidence, answers: earlier }), positive);
    },
  };
}
