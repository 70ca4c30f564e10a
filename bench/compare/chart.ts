import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

export interface Point {
  readonly task: string;
  readonly learner: string;
  readonly labels: number;
  readonly accuracy: number;
}

const COLOURS = ['#0072b2', '#56b4e9', '#d55e00'];

/** An SVG file with a panel for each task. It has a white ground, so that it can be read on a dark page too. */
export function accuracyChart(points: readonly Point[]): string {
  const distinct = <Key extends keyof Point>(key: Key): Point[Key][] => [...new Set(points.map((one) => one[key]))];
  const [tasks, learners] = [distinct('task'), distinct('learner')];
  const place = { fx: 'task', x: 'labels', y: 'accuracy' };
  const legend = learners.map((learner, at) => ({ learner, task: tasks.at(-1), labels: 30, accuracy: 0.3 - at / 13 }));
  const svg = Plot.plot({
    document: parseHTML('<html><body></body></html>').document,
    width: 820,
    height: 300,
    marginLeft: 52,
    marginTop: 44,
    marginBottom: 40,
    style: { fontSize: '13px', background: 'white', color: 'black' },
    fx: { domain: tasks, label: null, padding: 0.15 },
    x: { type: 'log', label: 'Labels', inset: 8 },
    y: { domain: [0, 1], label: 'Accuracy', tickFormat: '%', grid: true },
    color: { domain: learners, range: COLOURS },
    marks: [
      Plot.axisX({ ticks: distinct('labels'), text: String, label: 'Labels' }),
      Plot.line(points, { ...place, stroke: 'learner', strokeWidth: 2, marker: 'dot' }),
      Plot.text(legend, { ...place, text: 'learner', fill: 'learner', textAnchor: 'start', fontWeight: 'bold' }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return `${svg.outerHTML}\n`;
}
