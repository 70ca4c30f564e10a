// What a run believes after each count of answers. It all follows from the journal, so a resumed run believes as an unbroken one.

import { positiveOf } from '../certify/audit/metrics.ts';
import { beliefsBesideGuesses } from '../certify/planning/guess-beliefs.ts';
import { Review, reviewsAround } from '../certify/planning/review.ts';
import { type RowBeliefs, rowBeliefsOf, withUnseenClass } from '../certify/planning/row-beliefs.ts';
import { PLANNING } from '../certify/planning/settings.ts';
import { tagBeliefsOf } from '../certify/planning/tag-beliefs.ts';
import type { Entry } from '../data/journal/answer-log.ts';
import { guessModelOf } from '../learn/guesses/guess-model.ts';
import type { Checked } from '../learn/guesses/trust.ts';
import { classesSeen, type Evidence, labelled } from '../learn/learner.ts';
import { hasColumns } from '../rule/rule.ts';
import type { Certification } from './certification.ts';

export class Reviews {
  private revision = -1;
  /** The answers and the count of edits that what is kept was worked out from. */
  private basis = { entries: [] as readonly Entry[], edits: 0 };
  private last: { readonly answers: number; readonly review: Review | undefined } | undefined;
  /** The learner's own beliefs at some counts of answers, and what it believed of each later answer's guess. */
  private readonly learned = new Map<number, RowBeliefs | undefined>();
  private readonly believed = new Map<number, number | undefined>();

  constructor(private readonly certification: Certification) {}

  /** The count of answers at the first review. */
  get first(): number {
    return Math.max(0, PLANNING.firstReview - this.certification.learning.dataset.given.size);
  }

  at(answers: number): Review | undefined {
    const { setup, goal, learning } = this.certification;
    if (this.revision !== learning.log.revision) this.forgetWhatChanged();
    if (this.last?.answers === answers) return this.last.review;
    const entries = learning.entries.slice(0, answers);
    const beliefs = this.beliefsAt(answers, learning.knowledge(entries).evidence);
    const review =
      beliefs && new Review(setup.kind, beliefs, goal.targets, learning.dataset, this.certification.answers(entries));
    this.last = { answers, review };
    if (answers > this.basis.entries.length) this.basis.entries = entries;
    return review;
  }

  /** The labels of the answers for rows that have an input, and the classes that those name. */
  classesIn({ answers, classes }: Evidence): string[] {
    const { dataset, log } = this.certification.learning;
    const labels = classesSeen(answers.filter(({ row }) => dataset.pool.hashOfInput(row) !== undefined));
    const named = labels.flatMap(log.scheme.partsOf);
    // Nothing can be learned until some class is known.
    return named.length + classes.length === 0 ? [] : [...new Set([...labels, ...named])];
  }

  /** A correction comes after the answers that a review rests on, so on a large table it need not cost a new one. */
  private forgetWhatChanged(): void {
    const { log, entries } = this.certification.learning;
    const edits = log.editPlaces.length + log.tokenEdits.length;
    const changed = edits === this.basis.edits ? this.basis.entries.findIndex((entry, at) => entry !== entries[at]) : 0;
    const isStale = (answers: number): boolean => changed === 0 || (changed > 0 && answers > changed);
    if (this.last && isStale(this.last.answers)) this.last = undefined;
    for (const answers of this.learned.keys()) if (isStale(answers)) this.learned.delete(answers);
    this.believed.clear();
    [this.revision, this.basis] = [
      log.revision,
      { edits, entries: changed < 0 ? this.basis.entries : entries.slice(0, changed) },
    ];
  }

  private beliefsAt(answers: number, evidence: Evidence): RowBeliefs | undefined {
    const { holdsAnswers, goal, learning } = this.certification;
    const [seen, positive] = [this.classesIn(evidence), positiveOf(goal.targets)];
    const model = holdsAnswers ? guessModelOf(evidence) : undefined;
    if (model && evidence.guesses && (model.isInformative || !hasColumns(learning.dataset.input))) {
      const checked = this.checkedAmong(answers, evidence);
      const own = this.learnedAt(this.refitBefore(answers));
      const beliefs = own ? beliefsBesideGuesses(own, model, evidence.guesses, checked) : model;
      if (beliefs.classes.length > 0) return beliefs;
    }
    const isKnown = positive === undefined || seen.includes(positive);
    const beliefs = this.learnedAt(answers);
    if (beliefs && isKnown) return beliefs;
    if (seen.length === 0 || !holdsAnswers) return undefined;
    const sofar = beliefs ?? {
      ...(hasColumns(learning.dataset.input)
        ? { rule: learning.setup.method.learner.rule(evidence).rule }
        : { classOf: () => seen[0] }),
      classes: seen,
      chanceOf: (_: number, name: string) => Number(seen.includes(name)) / seen.length,
    };
    return withUnseenClass(sofar, isKnown ? '' : positive, labelled(evidence.answers).length);
  }

  private learnedAt(answers: number): RowBeliefs | undefined {
    const { learning, goal } = this.certification;
    if (!this.learned.has(answers)) {
      const beliefs = learning.consult(learning.entries.slice(0, answers), (learner, evidence) => {
        const seen = this.classesIn(evidence);
        return seen.length > 1
          ? learner.beliefs?.(
              evidence,
              seen.find((name) => name === positiveOf(goal.targets)),
            )
          : undefined;
      });
      // A learner's beliefs are large, and only the latest two are asked for again.
      for (const earlier of [...this.learned.keys()].slice(0, -1)) this.learned.delete(earlier);
      this.learned.set(answers, beliefs && (learning.log.scheme.isExclusive ? rowBeliefsOf : tagBeliefsOf)(beliefs));
    }
    return this.learned.get(answers);
  }

  /** A learner that has guesses changes slowly and takes long to fit, so it is fitted less often than the guesses are weighed. */
  private refitBefore(answers: number): number {
    return Math.min(answers, reviewsAround(answers, this.first, PLANNING.refitGrowth)[0]);
  }

  /** A learner agrees with the answers that taught it. So each answer is set beside the learner's last beliefs before it. */
  private checkedAmong(answers: number, evidence: Evidence): Checked[] {
    const { leads } = guessModelOf(evidence) as NonNullable<ReturnType<typeof guessModelOf>>;
    const { first, believed } = this;
    this.certification.learning.entries.slice(0, answers).forEach(({ row }, at) => {
      const lead = leads.classOf(row);
      if (at >= first && lead !== undefined && !believed.has(row))
        believed.set(row, this.learnedAt(this.refitBefore(at))?.chanceOf(row, lead));
    });
    const guessed = labelled(evidence.answers).filter(({ row }) => leads.classOf(row) !== undefined);
    return guessed.flatMap(({ row, label }) =>
      believed.get(row) === undefined ? [] : { row, label, believed: believed.get(row) },
    );
  }
}
