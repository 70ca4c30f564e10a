import { escapeHtml } from '../../api/report/html.ts';
import type { Simulation } from '../../api/simulation.ts';
import { counted, percent } from '../../base/wording.ts';
import { htmlPage, htmlTable } from './html.ts';

export function simulationRows({ labels, curves, runs }: Simulation): string[][] {
  const cell = (error: number, spread: number): string =>
    `${(100 * error).toFixed(1)}%${runs > 1 ? ` ± ${(100 * spread).toFixed(1)}` : ''}`;
  return [
    ['labels', ...curves.map(({ name }) => name)],
    ...labels.map((count, at) => [
      String(count),
      ...curves.map(({ errors, standardErrors }) => cell(errors[at], standardErrors[at])),
    ]),
  ];
}

export function simulationMethod({ runs, poolRows, heldOutRows, constantError }: Simulation): string {
  return [
    `Error on ${counted(heldOutRows, 'held-out row')}, learning from a pool of ${counted(poolRows, 'row')}: the mean of ${counted(runs, 'run')}${runs > 1 ? ', ± its standard error' : ''}.`,
    '"random rows" is the default method on rows picked at random; "no unlabeled data" sees only those rows.',
    `Always naming the commonest class is wrong on ${percent(constantError)}.`,
  ].join('\n');
}

export async function simulationPage(simulation: Simulation, file: string): Promise<string> {
  const { chartFigure } = await import('./chart.ts');
  const { labels, curves } = simulation;
  const figure = chartFigure({
    title: 'Error against labels',
    caption: 'Lower is better. The gaps between the curves are what asking and the unlabeled rows save.',
    x: { label: 'labels', log: true },
    y: { label: 'error, %' },
    series: curves.map(({ name, errors }) => ({
      name,
      style: 'joined-dots',
      points: labels.map((count, at) => [count, 100 * errors[at]]),
    })),
  });
  return htmlPage(`What labels buy on ${file}`, [
    figure,
    htmlTable(simulationRows(simulation)),
    `<p>${escapeHtml(simulationMethod(simulation))}</p>`,
  ]);
}
