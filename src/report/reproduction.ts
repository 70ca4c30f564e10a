import { agrees, type Check, type Findings } from '../theory/experiment.ts';
import { escapeHtml, htmlPage, htmlTable } from './html.ts';

export type Section = Findings & { readonly title: string };

const RELATIONS = { equals: '=', 'at most': '≤', 'at least': '≥' };

export function checkRows(checks: readonly Check[]): string[][] {
  const figure = (value: number): string => String(Number(value.toPrecision(4)));
  const rows = checks.map((check) => [
    check.name,
    figure(check.simulated) + (check.standardError > 0 ? ` ± ${Number(check.standardError.toPrecision(1))}` : ''),
    RELATIONS[check.relation],
    figure(check.formula),
    agrees(check) ? 'agrees' : 'DISAGREES',
  ]);
  return [['', 'simulated', '', 'formula', ''], ...rows];
}

export function verdictOn(sections: readonly Section[]): string {
  const checks = sections.flatMap((section) => section.checks);
  const failed = checks.filter((check) => !agrees(check)).length;
  if (failed > 0) return `${failed} of ${checks.length} simulations disagree with their formulas.`;
  return `All ${checks.length} simulations agree with their formulas, within four standard errors.`;
}

export async function reproductionPage(sections: readonly Section[], seed: number): Promise<string> {
  const { chartFigure } = await import('./chart.ts');
  return htmlPage('Two papers, simulated', [
    '<p>The results of Helmbold and Long (2012) on thresholds, and of Balcan, Berlind, Ehrlich and Liang (2013) on',
    `two-sided disjunctions, as run by <code>fewlabel reproduce</code> with the seed ${seed}. ${verdictOn(sections)}</p>`,
    ...sections.flatMap(({ title, charts, checks }) => [
      `<h2>${escapeHtml(title)}</h2>`,
      ...charts.map(chartFigure),
      checks.length > 0 ? htmlTable(checkRows(checks)) : '',
    ]),
  ]);
}
