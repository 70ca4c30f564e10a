import { textTable } from '../../base/text-table.ts';
import { writeAtomically } from '../../io/files/atomic-file.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { DISJUNCTION_EXPERIMENTS } from '../../papers/disjunctions/experiments.ts';
import { agrees } from '../../papers/experiment.ts';
import { THRESHOLD_EXPERIMENTS } from '../../papers/thresholds/experiments.ts';
import { checkRows, reproductionPage, type Section, verdictOn } from '../report/reproduction.ts';
import type { Host, Report } from './host.ts';
import type { JobOptions } from './schemas.ts';

export interface Reproduction {
  readonly agrees: boolean;
  readonly checks: readonly (Section['checks'][number] & { readonly agrees: boolean })[];
}

export async function run({ report, seed = 0 }: JobOptions<'reproduce'>, host: Host): Promise<Report<Reproduction>> {
  if (report !== undefined) checkOutput('report', report, {});
  const sections = [...THRESHOLD_EXPERIMENTS, ...DISJUNCTION_EXPERIMENTS].map(({ title, run: simulate }): Section => {
    host.progress(`${title}…`, true);
    return { title, ...simulate(seed) };
  });
  const tables = sections.flatMap(({ title, checks, legend }) =>
    checks.length > 0 ? `${title}\n${legend ? `${legend}\n` : ''}${textTable(checkRows(checks), [1, 3])}` : [],
  );
  const checks = sections.flatMap((one) => one.checks).map((check) => ({ ...check, agrees: agrees(check) }));
  const allAgree = checks.every((check) => check.agrees);
  if (report !== undefined) {
    await writeAtomically(report, await reproductionPage(sections, seed));
    host.note(`Saved the plots in ${report}.`);
  }
  return {
    result: { agrees: allAgree, checks },
    prose: [...tables, verdictOn(sections)].join('\n\n'),
    status: allAgree ? 'done' : 'failed',
  };
}
