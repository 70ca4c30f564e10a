import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { escapeHtml } from '../../api/report/html.ts';
import type { Axis, Chart, Series } from '../../papers/experiment.ts';

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#555555'];

/** Earlier curves are drawn thicker, so that a later one on top of them hides none. `later` counts those. */
function marksOf({ style, points }: Series, colour: string, later: number): Plot.Markish[] {
  const line = Plot.line(points, {
    stroke: colour,
    strokeWidth: style === 'dashed' ? 1.2 : 1.6 + Math.min(2, later) * 1.2,
    strokeDasharray: style === 'dashed' ? '5 4' : undefined,
  });
  const dots = Plot.dot(points, { fill: colour, r: 2.6 + Math.min(2, later) * 1.3 });
  return style === 'dots' ? [dots] : style === 'joined-dots' ? [line, dots] : [line];
}

function scaleOf({ label, log }: Axis, values: readonly number[]): Plot.ScaleOptions {
  if (!log) return { label, grid: true, zero: true, nice: true };
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const steps = most / least > 2000 ? [1] : [1, 2, 5];
  const ticks = Array.from({ length: 20 }, (_, power) => steps.map((step) => step * 10 ** (power - 6))).flat();
  const domain = [ticks.findLast((tick) => tick <= least) ?? least, ticks.find((tick) => tick >= most) ?? most];
  return {
    label,
    grid: true,
    type: 'log',
    domain,
    ticks: ticks.filter((tick) => tick >= domain[0] && tick <= domain[1]),
  };
}

/** Given as the ticks' text, since a log scale's own format leaves some of them blank. */
const compact = (tick: number): string => tick.toLocaleString('en', { notation: 'compact' });

export function svgOf(options: Plot.PlotOptions): string {
  const { document } = parseHTML('<html><body></body></html>');
  return Plot.plot({ document, width: 680, marginBottom: 42, style: { fontSize: '13px' }, ...options }).outerHTML;
}

export function chartFigure({ title, caption, x, y, series }: Chart): string {
  const names = [...new Set(series.map(({ name }) => name))];
  const colourOf = (name: string): string => COLOURS[names.indexOf(name) % COLOURS.length];
  const points = series.flatMap((one) => one.points).filter((point) => point.every(Number.isFinite));
  const [xScale, yScale] = [x, y].map((axis, at) =>
    scaleOf(
      axis,
      points.map((point) => point[at]),
    ),
  );
  const svg = svgOf({
    height: 360,
    marginLeft: 56,
    marginTop: 32,
    ariaLabel: title,
    x: xScale,
    y: yScale,
    marks: [
      x.log ? Plot.axisX({ ticks: xScale.ticks, text: compact }) : null,
      y.log ? Plot.axisY({ ticks: yScale.ticks, text: compact }) : null,
      ...series.flatMap((one, at) =>
        marksOf(one, colourOf(one.name), series.slice(at + 1).filter(({ style }) => style === one.style).length),
      ),
    ],
  });
  const legend = names.map((name) => `<span><i style="background:${colourOf(name)}"></i>${escapeHtml(name)}</span>`);
  return `<figure><h3>${escapeHtml(title)}</h3><p class="legend">${legend.join('')}</p>${svg}
<figcaption>${escapeHtml(caption)}</figcaption></figure>`;
}
