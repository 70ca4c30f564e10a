import { predictPool } from '../dataset/pool-predictions.ts';
import { readRule } from '../files/rule-file.ts';
import { describeRule } from '../rule/describe.ts';
import { isEditedSinceAudit, otherTableNote } from '../rule/describe-certificate.ts';
import { inputOf } from '../rule/kinds.ts';
import { type LoadFlags, loadDataset } from './load.ts';
import { print, printJson } from './output.ts';

export async function show(
  rulePath: string,
  file: string | undefined,
  flags: LoadFlags & { json?: boolean },
): Promise<void> {
  const rule = await readRule(rulePath);
  const loaded = file === undefined ? undefined : await loadDataset(file, inputOf(rule), flags);
  const coverage = loaded && predictPool(rule, loaded.dataset).coverage;
  const editedSinceAudit = isEditedSinceAudit(rule);
  const note =
    loaded && rule.certificate && !editedSinceAudit ? otherTableNote(rule.certificate, loaded.dataset) : undefined;
  if (flags.json) return printJson({ rule, coverage, editedSinceAudit, warnings: note ? [note] : [] });
  print(describeRule(rule, { coverage, width: Math.min(process.stdout.columns || 100, 120) }));
  if (note) print(note);
}
