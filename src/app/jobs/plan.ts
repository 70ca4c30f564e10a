import { plan as makePlan, type Plan } from '../../api/plan.ts';
import { textTable } from '../../base/text-table.ts';
import { wholeNumber } from '../../base/wording.ts';
import type { Requirement } from '../../papers/requirement.ts';
import type { Report } from './host.ts';
import type { JobOptions } from './schemas.ts';

function tableOf(requirements: readonly Requirement[]): string {
  const rows = requirements.map(({ method, basis, labels, unlabeled, promise }) => [
    method,
    wholeNumber(labels),
    unlabeled === undefined ? '' : wholeNumber(unlabeled),
    `${basis}: ${promise}`,
  ]);
  return textTable([['', 'labels', 'unlabeled', ''], ...rows], [1, 2]);
}

export async function run(job: JobOptions<'plan'>): Promise<Report<Plan>> {
  const planned = makePlan(job);
  const { epsilon, delta, tokens, nonIndicators, components, rarestShare, noise } = planned.given;
  const sizes = `n = ${tokens}, k = ${nonIndicators}, T = ${components}, ε0 = ${rarestShare}${noise === undefined ? '' : `, α = ${noise}`}`;
  const parts = [
    `A cut-off on a score that separates the classes, with ε = ${epsilon}:`,
    tableOf(planned.thresholds),
    `A two-sided disjunction, with ε = ${epsilon}, δ = ${delta}, ${sizes}:`,
    tableOf(planned.disjunctions),
    'These are worst cases for tables that meet the assumptions. Runs usually need far fewer labels.',
  ];
  return { result: planned, prose: planned.audit?.sentence ?? parts.join('\n\n') };
}
