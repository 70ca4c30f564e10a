import { escapeHtml } from '../../api/report/html.ts';
import { agrees, type Check, type Findings } from '../../papers/experiment.ts';
import { htmlPage, htmlTable } from './html.ts';

export type Section = Findings & { readonly title: string };

const RELATIONS = { equals: '=', 'at most': '≤', 'at least': '≥' };

export function checkRows(checks: readonly Check[]): string[][] {
  const rows = checks.map((check) => {
    const { name, simulated, formula, relation, standardError } = check;
    const shown = (digits: number): number[] => [simulated, formula].map((value) => Number(value.toPrecision(digits)));
    // Enough digits that the figures, as they are shown, give the same verdict.
    const error = Number(standardError.toPrecision(2));
    const isTelling = (digits: number): boolean =>
      agrees({ ...check, simulated: shown(digits)[0], formula: shown(digits)[1], standardError: error }) ===
      agrees(check);
    const [left, right] = shown([4, 6, 9].find(isTelling) ?? 15);
    const holds = { equals: left === right, 'at most': left <= right, 'at least': left >= right }[relation];
    return [
      name,
      `${left}${error > 0 ? ` ± ${error}` : ''}`,
      RELATIONS[relation],
      String(right),
      !agrees(check) ? 'DISAGREES' : holds ? 'agrees' : 'agrees, within chance',
    ];
  });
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
    ...sections.flatMap(({ title, chart, checks, legend }) => [
      `<h2>${escapeHtml(title)}</h2>`,
      legend ? `<p>${escapeHtml(legend)}</p>` : '',
      ...(chart ? [chartFigure(chart)] : []),
      checks.length > 0 ? htmlTable(checkRows(checks)) : '',
    ]),
  ]);
}
