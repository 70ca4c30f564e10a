import { textTable } from '../common/text-table.ts';
import { wholeNumber } from '../common/wording.ts';
import { plan as makePlan, type PlanOptions } from '../theory/plan.ts';
import type { Requirement } from '../theory/requirement.ts';
import { print, printJson } from './output.ts';

function tableOf(requirements: readonly Requirement[]): string {
  const rows = requirements.map(({ method, basis, labels, unlabeled, promise }) => [
    method,
    wholeNumber(labels),
    unlabeled === undefined ? '' : wholeNumber(unlabeled),
    `${basis}: ${promise}`,
  ]);
  return textTable([['', 'labels', 'unlabeled', ''], ...rows], [1, 2]);
}

export function plan(flags: PlanOptions & { json?: boolean }): void {
  const planned = makePlan(flags);
  const { epsilon, delta, tokens, nonIndicators, components, rarestShare, noise } = planned.given;
  const sizes = `n = ${tokens}, k = ${nonIndicators}, T = ${components}, ε0 = ${rarestShare}${noise === undefined ? '' : `, α = ${noise}`}`;
  const parts = [
    `A cut-off on a score that separates the classes, with ε = ${epsilon}:`,
    tableOf(planned.thresholds),
    `A two-sided disjunction, with ε = ${epsilon}, δ = ${delta}, ${sizes}:`,
    tableOf(planned.disjunctions),
    'These are worst cases for tables that meet the assumptions. Runs usually need far fewer labels.',
  ];
  if (flags.json) printJson(planned);
  else print(planned.audit?.sentence ?? parts.join('\n\n'));
}
