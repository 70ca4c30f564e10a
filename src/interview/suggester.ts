import { refitsAround, type Schedule } from '../base/math/schedule.ts';
import type { Learning } from './learning.ts';

const SUGGESTIONS = 5;

/** Fitting takes long with many classes, so it is not done for each answer. */
const REFITS: Schedule = { first: 0, growth: 1.1, leastWait: 1 };

/** The classes to offer first for a row. They follow from the journal alone, so a reload or a second tab shows the same. */
export class Suggester {
  private readonly rankings = new Map<string, ((row: number) => string[]) | undefined>();

  constructor(private readonly learning: Learning) {}

  /** The latest answer is left out, so that a fit can be made while a person reads the row before. */
  async classesFor(row: number): Promise<string[]> {
    const { learning } = this;
    await learning.setup.supplyVectors({ groups: [learning.dataset.pool.groupOf(row)], rows: [row] });
    const ranked = this.rankingAfter(learning.log.entries.length - 1)?.(row) ?? [];
    return ranked.slice(0, SUGGESTIONS).map((name) => learning.classNames.nameOf(name));
  }

  /** Makes the fit that the next question will need, if that is a new one. */
  prepare(): void {
    this.rankingAfter(this.learning.log.entries.length);
  }

  private rankingAfter(answers: number): ((row: number) => string[]) | undefined {
    const { learning, rankings } = this;
    const entries = learning.log.entries.slice(0, refitsAround(answers, REFITS)[0]);
    const key = String([
      learning.log.editPlaces.length,
      learning.log.tokenEdits.length,
      entries.length,
      entries.at(-1)?.at,
    ]);
    if (!rankings.has(key)) {
      for (const earlier of [...rankings.keys()].slice(0, -1)) rankings.delete(earlier);
      rankings.set(
        key,
        learning.consult(entries, (learner, evidence) =>
          learner.canStartFrom?.(evidence) ? learner.ranking?.(evidence) : undefined,
        ),
      );
    }
    return rankings.get(key);
  }
}
