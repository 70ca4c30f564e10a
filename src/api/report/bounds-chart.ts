// The bounds as the draws came in. Places are percentages, so that the text keeps its size on any width of page.

import { counted, wholeNumber } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { type Html, html } from './html.ts';

export interface Bounds {
  readonly lower: number;
  readonly upper: number;
}

export interface Curve {
  readonly title: string;
  readonly points: readonly (Bounds & { readonly draws: number })[];
  /** The level that the bounds have to clear. */
  readonly target?: number;
  /** It is `%` unless the bounds are a difference. */
  readonly unit?: string;
}

/** Each stage replays the tests, so there are only so many. */
const STAGES = 30;

/** The attempt as it stood at some stages of its draw, the last of which is the present. */
export function stagesOf(attempt: Attempt): Attempt[] {
  const [asked, final] = [attempt.ownEntries.length, attempt.sequence.drawn.length];
  const counts = new Set(Array.from({ length: STAGES }, (_, stage) => Math.floor((asked * stage) / STAGES)));
  const stages = new Map<number, Attempt>();
  for (const sequence of Array.from(counts, (count) => attempt.sequenceAfter(count))) {
    const labels = new Map([...attempt.settled, ...sequence.drawn].map((row) => [row, attempt.labels.get(row)]));
    const stage = Object.create(attempt, { sequence: { value: sequence }, labels: { value: labels } });
    if (sequence.drawn.length < final) stages.set(sequence.drawn.length, stage);
  }
  return [...[...stages].sort(([left], [right]) => left - right).map(([, stage]) => stage), attempt];
}

/** A round step that cuts a span into about five. */
function stepFor(span: number): number {
  const power = 10 ** Math.floor(Math.log10(span / 5));
  return power * ([1, 2, 5].find((factor) => factor * power >= span / 5.5) ?? 10);
}

const ticksOf = (from: number, to: number, step: number): number[] =>
  Array.from({ length: 1 + Math.floor((to - from) / step + 1e-9) }, (_, at) => Number((from + at * step).toFixed(6)));

export function boundsChart({ title, points, target, unit = '%' }: Curve, height: number): Html {
  const last = points[points.length - 1];
  // The first bounds are nearly the whole scale, so the chart shows the part in which they end.
  const ends = [last.lower, last.upper, target ?? last.lower].map((share) => 100 * share);
  const room = Math.max(4, Math.max(...ends) - Math.min(...ends));
  const [least, most] = [
    Math.max(unit === '%' ? 0 : -100, Math.min(100 * points[points.length >> 1].lower, Math.min(...ends) - 1.5 * room)),
    Math.min(100, Math.max(...ends) + 1.5 * room),
  ];
  const step = stepFor(most - least);
  const [low, high] = [step * Math.floor(least / step), step * Math.ceil(most / step)];
  const x = (draws: number): string => ((100 * draws) / last.draws).toFixed(2);
  const y = (value: number): string => ((100 * (high - value)) / (high - low)).toFixed(2);
  const edge = (side: keyof Bounds): string[] => points.map((point) => `${x(point.draws)},${y(100 * point[side])}`);
  const rule = (kind: string, value: number): Html =>
    html`<line class="${kind}" x2="100%" y1="${y(value)}%" y2="${y(value)}%"/>`;
  return html`<figure><figcaption>${title}</figcaption>
<svg height="${height}" role="img" aria-label="${title}: the lower and upper bounds, over ${counted(last.draws, 'drawn row')}">
${ticksOf(low, high, step).map((value) => html`${rule('grid', value)}<text x="-8" y="${y(value)}%" dy=".35em" text-anchor="end">${unit !== '%' && value > 0 && '+'}${value}${unit}</text>`)}
${ticksOf(0, last.draws, Math.max(1, stepFor(last.draws))).map((draws) => html`<text x="${x(draws)}%" y="100%" dy="1.5em" text-anchor="middle">${wholeNumber(draws)}</text>`)}
<text x="50%" y="100%" dy="3em" text-anchor="middle">rows drawn at random</text>
<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polygon class="area" points="${[...edge('lower'), ...edge('upper').reverse()].join(' ')}"/>
<polyline class="edge" points="${edge('lower').join(' ')}"/><polyline class="edge" points="${edge('upper').join(' ')}"/></svg>
${target !== undefined && rule('target', 100 * target)}</svg></figure>`;
}

/** A range on a scale from 0 to `most`, to stand beside its figures. */
export function rangeBar({ lower, upper }: Bounds, most: number): Html {
  const width = Math.max(1.5, (100 * (upper - lower)) / most);
  return html`<svg class="range" aria-hidden="true"><rect x="${Math.min(100 - width, (100 * lower) / most).toFixed(1)}%" width="${width.toFixed(1)}%" height="100%"/></svg>`;
}
