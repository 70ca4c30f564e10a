import type { JSX } from 'preact';
import type { Estimate } from '../../../learn/estimate.ts';

export function EstimateView({ estimate }: { estimate: Estimate }): JSX.Element {
  const { accuracy, lower, upper, commonestShare, gainsFromLabels } = estimate;
  return (
    <section class="estimate" aria-label="Estimated accuracy">
      <h3>
        About {Math.min(99, Math.round(100 * accuracy))}% right{' '}
        <span class="quiet">
          ({Math.floor(100 * lower)}% to {Math.ceil(100 * upper)}%). This is an estimate, and is not certified.
        </span>
      </h3>
      <p class="quiet">
        Always naming the commonest class would be {Math.round(100 * commonestShare)}% right. More answers are{' '}
        {gainsFromLabels ? 'likely to help' : 'unlikely to change much'}.
      </p>
    </section>
  );
}
