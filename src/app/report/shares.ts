import * as Plot from '@observablehq/plot';
import { countSentence, shareRows } from '../../api/describe-measures.ts';
import { clipped } from '../../base/wording.ts';
import type { CountResult } from '../../interview/courses/count.ts';
import { svgOf } from './chart.ts';
import { escapeHtml, htmlPage, htmlTable } from './html.ts';

/** The table under the chart lists every class. */
const MOST_DRAWN = 40;
const [ROW_HEIGHT, LETTER_WIDTH, MOST_LETTERS] = [28, 7.5, 28];

export function sharesPage(result: CountResult, file: string): string {
  const shares = result.shares.slice(0, MOST_DRAWN).map((share, place) => ({ ...share, place }));
  const nameAt = (place: number): string => clipped(shares[place].class, MOST_LETTERS);
  const svg = svgOf({
    height: 60 + ROW_HEIGHT * shares.length,
    marginLeft: 20 + LETTER_WIDTH * Math.max(0, ...shares.map(({ place }) => nameAt(place).length)),
    marginRight: 24,
    ariaLabel: "Each class's share, with its range",
    x: { label: 'share of the rows, %', percent: true, grid: true, zero: true, nice: true },
    y: { type: 'band', label: null, tickSize: 0, tickFormat: nameAt, padding: 0.3 },
    marks: [
      Plot.barX(shares, { x: 'estimate', y: 'place', fill: '#9ecae9' }),
      Plot.ruleY(shares, { x1: 'lower', x2: 'upper', y: 'place', strokeWidth: 2, marker: 'tick' }),
    ],
  });
  const others = result.shares.length > shares.length ? ` The chart has the ${MOST_DRAWN} largest classes.` : '';
  return htmlPage(`The classes of ${file}`, [
    `<figure>${svg}<figcaption>A bar is the estimate, and its line is the range.${others}</figcaption></figure>`,
    htmlTable(shareRows(result.shares, result.rows)),
    ...[countSentence(result), ...result.warnings].map((sentence) => `<p>${escapeHtml(sentence)}</p>`),
  ]);
}
