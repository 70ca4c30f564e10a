import type { JSX } from 'preact';
import type { Estimate } from '../../../learn/estimate.ts';
import type { TrendPoint } from '../trend.ts';
import { useReply } from './connection.ts';

const [WIDTH, HEIGHT, LEFT, TOP] = [480, 64, 40, 8];

export function EstimateView({ estimate, labelsKnown }: { estimate: Estimate; labelsKnown: number }): JSX.Element {
  const { reply: points = [] } = useReply<TrendPoint[]>('estimates', labelsKnown);
  const { accuracy, lower, upper, commonestShare, gainsFromLabels } = estimate;
  return (
    <section class="estimate" aria-label="Estimated accuracy">
      <h3>
        About {Math.min(99, Math.round(100 * accuracy))}% right{' '}
        <span class="quiet">
          ({Math.floor(100 * lower)}% to {Math.ceil(100 * upper)}%). This is an estimate, and is not certified.
        </span>
      </h3>
      {points.length > 1 && <TrendChart points={points} />}
      <p class="quiet">
        Always naming the commonest class would be {Math.round(100 * commonestShare)}% right. More answers are{' '}
        {gainsFromLabels ? 'likely to help' : 'unlikely to change much'}.
      </p>
    </section>
  );
}

function TrendChart({ points }: { points: readonly TrendPoint[] }): JSX.Element {
  const [first, last] = [points[0], points[points.length - 1]];
  const floor = Math.min(0.9, Math.floor(10 * Math.min(...points.map(({ lower }) => lower))) / 10);
  const xOf = (labels: number): number =>
    LEFT + ((WIDTH - LEFT) * (labels - first.labels)) / (last.labels - first.labels);
  const yOf = (share: number): number => TOP + (HEIGHT * (1 - share)) / (1 - floor);
  const along = (field: 'accuracy' | 'lower' | 'upper'): string[] =>
    points.map((point) => `${xOf(point.labels)},${yOf(point[field])}`);
  const moved = `The estimate was ${Math.round(100 * first.accuracy)}% after ${first.labels} labels, and is ${Math.round(100 * last.accuracy)}% after ${last.labels}.`;
  return (
    <svg viewBox={`0 0 ${WIDTH} ${TOP + HEIGHT + 18}`} role="img" aria-label={moved}>
      <polygon class="range" points={[...along('upper'), ...along('lower').reverse()].join(' ')} />
      <polyline class="cut" fill="none" points={along('accuracy').join(' ')} />
      {[1, floor].map((share) => (
        <text key={share} x={LEFT - 4} y={yOf(share) + 4} text-anchor="end">
          {Math.round(100 * share)}%
        </text>
      ))}
      {[first, last].map(({ labels }, at) => (
        <text key={labels} x={xOf(labels)} y={TOP + HEIGHT + 16} text-anchor={at === 0 ? 'start' : 'end'}>
          {labels} labels
        </text>
      ))}
    </svg>
  );
}
