import type { JSX } from 'preact';
import type { Estimate } from '../../../learn/estimate.ts';

export function EstimateView({ estimate }: { estimate: Estimate }): JSX.Element {
  const { accuracy, lower, upper } = estimate;
  return (
    <section class="estimate" aria-label="Estimated accuracy">
      <h2>
        About {Math.min(99, Math.round(100 * accuracy))}% right on new rows{' '}
        <span class="quiet">
          ({Math.floor(100 * lower + 1e-9)}% to {Math.ceil(100 * upper - 1e-9)}%). This is an estimate, and is not
          certified.
        </span>
      </h2>
    </section>
  );
}
