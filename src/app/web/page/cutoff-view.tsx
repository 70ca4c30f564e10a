import type { JSX } from 'preact';
import { rowsAndShare } from '../../../base/wording.ts';
import type { CutoffRule } from '../../../rule/rule.ts';
import type { Histogram } from '../../person/preview/preview.ts';
import type { Preview } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';

const WIDTH = 480;
const MARGIN = 8;
const BARS_HEIGHT = 130;
const LANE_HEIGHT = 18;

export function CutoffView({ rule, preview }: { rule: CutoffRule; preview: Preview }): JSX.Element {
  const classes = usePage().state.keys;
  const { coverage, histogram } = preview;
  const isConstant = rule.above === rule.below;
  return (
    <>
      {coverage.classes.map(({ name, rows }, side) => (
        <h2 key={name} class={`rule-class ${colourOf(classes, name)}`}>
          {isConstant ? 'Every row' : `${rule.column} ${side === 0 ? '≥' : '<'} ${rule.cutoff}`} → <bdi>{name}</bdi>{' '}
          <span class="quiet">{rowsAndShare(rows, coverage.rows)}</span>
        </h2>
      ))}
      {histogram && <ScoreChart rule={rule} histogram={histogram} classes={classes} />}
      <p class="quiet">Bars show all rows. Dots are labelled rows.</p>
    </>
  );
}

interface ChartProps {
  readonly rule: CutoffRule;
  readonly histogram: Histogram;
  readonly classes: readonly (string | null)[];
}

function ScoreChart({ rule, histogram: { from, to, counts, labelled }, classes }: ChartProps): JSX.Element {
  const xOf = (score: number): number =>
    MARGIN + (WIDTH - 2 * MARGIN) * Math.max(0, Math.min(1, (score - from) / (to - from)));
  const step = (to - from) / counts.length;
  const lanes = classes.filter((name) => labelled.some(({ label }) => label === name));
  const bottom = BARS_HEIGHT + 6 + lanes.length * LANE_HEIGHT;
  const tallest = Math.max(...counts);
  const bars = counts.map((count, bin) => ({
    start: from + bin * step,
    height: (BARS_HEIGHT - 6) * (count === 0 ? 0 : (1 + Math.log(count)) / (1 + Math.log(tallest))),
  }));
  const decimals = Math.max(0, Math.min(100, 2 - Math.floor(Math.log10(to - from))));
  return (
    <svg
      viewBox={`-16 -18 ${WIDTH + 16} ${bottom + 54}`}
      role="img"
      aria-label={`Histogram of ${rule.column}, with the labelled rows and the cut-off`}
    >
      {bars.map(({ start, height }) => (
        <rect
          key={start}
          class={`bar ${colourOf(classes, start + step / 2 >= rule.cutoff ? rule.above : rule.below)}`}
          x={xOf(start)}
          width={(WIDTH - 2 * MARGIN) / counts.length - 1}
          y={BARS_HEIGHT - height}
          height={height}
        />
      ))}
      {labelled.map(({ score, label }, at) => (
        <circle
          key={at}
          class={`dot ${colourOf(classes, label)}`}
          cx={xOf(score)}
          cy={BARS_HEIGHT + 13 + lanes.indexOf(label) * LANE_HEIGHT}
          r={4.5}
        />
      ))}
      {rule.above !== rule.below && <line class="cut" x1={xOf(rule.cutoff)} x2={xOf(rule.cutoff)} y1={0} y2={bottom} />}
      {rule.above !== rule.below && (
        <text
          class="cut-value"
          x={xOf(rule.cutoff)}
          y={-5}
          text-anchor={xOf(rule.cutoff) < WIDTH / 2 ? 'start' : 'end'}
        >
          cut-off {rule.cutoff}
        </text>
      )}
      {(['start', 'middle', 'end'] as const).map((anchor, at) => (
        <text key={anchor} x={xOf(from + (at * (to - from)) / 2)} y={bottom + 14} text-anchor={anchor}>
          {Number((from + (at * (to - from)) / 2).toFixed(decimals))}
        </text>
      ))}
      <text x={WIDTH / 2} y={bottom + 32} text-anchor="middle">
        {rule.column}
      </text>
      <text transform={`translate(-4 ${BARS_HEIGHT / 2}) rotate(-90)`} text-anchor="middle">
        rows, log scale
      </text>
    </svg>
  );
}
