import { type ExportOptions, exportRule } from '../export/export-rule.ts';
import { writeAtomically } from '../files/atomic-file.ts';
import { readRule } from '../files/rule-file.ts';
import { print, tell } from './output.ts';
import { checkOutput } from './paths.ts';

export async function exportCommand(rulePath: string, flags: ExportOptions & { out?: string }): Promise<void> {
  if (flags.out !== undefined) checkOutput('--out', flags.out, { rule: rulePath });
  const program = exportRule(await readRule(rulePath), flags);
  if (flags.out === undefined) return print(program.trimEnd());
  await writeAtomically(flags.out, program);
  tell(`Wrote ${flags.out}.`);
}
