import type { Estimate } from '../../learn/estimate.ts';
import { FEWEST_LABELS } from '../../learn/estimate.ts';
import type { FileInterview } from '../person/file-interview.ts';
import type { Preview } from '../person/preview/preview.ts';

export interface TrendPoint extends Pick<Estimate, 'accuracy' | 'lower' | 'upper'> {
  readonly labels: number;
}

/** The shares of an earlier run's answers at which the estimate is worked out again, so that a restart keeps its course. */
const EARLIER = [0.25, 0.5, 0.75];

/** How the estimate of accuracy has moved as the answers grew. */
export class Trend {
  private readonly points = new Map<number, TrendPoint>();
  private readonly unfilled: number[];

  constructor(private readonly fileInterview: FileInterview) {
    const { length } = fileInterview.plan.log.entries;
    this.unfilled = EARLIER.map((share) => Math.round(share * length)).filter((answers) => answers >= FEWEST_LABELS);
  }

  note(preview: Preview | undefined): void {
    if (preview?.estimate === undefined) return;
    const [labels, { accuracy, lower, upper }] = [preview.labelsKnown, preview.estimate];
    this.points.set(labels, { labels, accuracy, lower, upper });
  }

  async all(): Promise<TrendPoint[]> {
    for (const answers of this.unfilled.splice(0)) this.note(await this.fileInterview.previewAfter(answers));
    const { labelsKnown } = this.fileInterview.interview.progress();
    return [...this.points.values()]
      .filter(({ labels }) => labels <= labelsKnown)
      .sort((left, right) => left.labels - right.labels);
  }
}
