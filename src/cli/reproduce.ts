import { checkWholeNumber } from '../api/options.ts';
import { textTable } from '../common/text-table.ts';
import { writeAtomically } from '../files/atomic-file.ts';
import { checkRows, reproductionPage, type Section, verdictOn } from '../report/reproduction.ts';
import { DISJUNCTION_EXPERIMENTS } from '../theory/disjunctions/experiments.ts';
import { agrees } from '../theory/experiment.ts';
import { THRESHOLD_EXPERIMENTS } from '../theory/thresholds/experiments.ts';
import { EXIT } from './exit-status.ts';
import { print, printJson, showProgress, tell } from './output.ts';
import { checkOutput } from './paths.ts';

export async function reproduce({
  report,
  json,
  seed = 0,
}: {
  report?: string;
  json?: boolean;
  seed?: number;
}): Promise<void> {
  checkWholeNumber('seed', seed, 0);
  if (report !== undefined) checkOutput('--report', report, {});
  const sections: Section[] = [];
  for (const { title, run } of [...THRESHOLD_EXPERIMENTS, ...DISJUNCTION_EXPERIMENTS]) {
    showProgress(`${title}…`, true);
    const findings = run(seed);
    sections.push({ title, ...findings });
    if (!json && findings.checks.length > 0) print(`${title}\n${textTable(checkRows(findings.checks), [1, 3])}\n`);
  }
  const checks = sections.flatMap((section) => section.checks).map((check) => ({ ...check, agrees: agrees(check) }));
  const allAgree = checks.every((check) => check.agrees);
  if (json) printJson({ agrees: allAgree, checks });
  else print(verdictOn(sections));
  if (report !== undefined) {
    await writeAtomically(report, await reproductionPage(sections, seed));
    tell(`Saved the plots in ${report}.`);
  }
  if (!allAgree) process.exitCode = EXIT.failed;
}
