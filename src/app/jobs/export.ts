import { writeAtomically } from '../../io/files/atomic-file.ts';
import { checkExportOutput } from '../../io/files/paths.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { exportRule } from '../../rule/export/export-rule.ts';
import type { Host, Report } from './host.ts';
import type { JobOptions } from './schemas.ts';

export async function run(job: JobOptions<'export'>, host: Host): Promise<Report<{ readonly program: string }>> {
  const { rule, out } = job;
  if (out !== undefined) checkExportOutput(out, job.to, rule);
  const program = exportRule(await readRule(rule), job);
  if (out === undefined) return { result: { program }, prose: program.trimEnd() };
  await writeAtomically(out, program);
  host.note(`Wrote ${out}.`);
  return { result: { program } };
}
