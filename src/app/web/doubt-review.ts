import type { Assessment, Doubt } from '../../interview/result.ts';
import type { FileSetting } from '../person/file-interview.ts';

/** An answer to look at again. */
export type OpenDoubt = Pick<Doubt, 'cells' | 'label' | 'likelier'> & { readonly index: number };

/**
 * The list of doubts that a person works through. Each correction changes the rule and so the doubts, but an answer that was
 * listed stays in its place until it is dealt with. Only an answer to a new question starts the list afresh.
 */
export class DoubtReview {
  private listed: OpenDoubt[] = [];

  constructor(private readonly plan: Pick<FileSetting, 'learning' | 'log'>) {}

  restart(): void {
    this.listed = [];
  }

  /** The list, with any new doubts at its end. */
  including({ doubts }: Pick<Assessment, 'doubts'>): OpenDoubt[] {
    const { learning, log } = this.plan;
    for (const { index, cells, label, likelier } of doubts)
      if (index !== undefined && !this.listed.some((one) => one.index === index && one.label === label))
        this.listed.push({ index, cells, label, likelier });
    const labels = new Map(learning?.evidence.answers.map(({ row, label }) => [row, label]));
    const classes = learning?.classNames.all ?? [];
    const secret = new Set(log.entries.filter((entry) => log.isSecret(entry)).map(({ row }) => row));
    return this.listed.filter(
      ({ index, label, likelier }) =>
        labels.get(index) === label && classes.includes(likelier) && !log.isKept(index, label) && !secret.has(index),
    );
  }
}
