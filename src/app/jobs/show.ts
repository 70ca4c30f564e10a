import { vectorSupplier } from '../../api/encoding.ts';
import { planFor } from '../../api/inputs.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import { predictPool } from '../../data/dataset/pool-predictions.ts';
import { readRule } from '../../io/files/rule-file.ts';
import type { Coverage } from '../../rule/coverage.ts';
import { describeRule } from '../../rule/describe.ts';
import { isEditedSinceAudit, otherTableNote } from '../../rule/describe-certificate.ts';
import { inputOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { encoderFor } from './encoder.ts';
import { type Host, noteOnTable, type Report } from './host.ts';
import { loadDataset } from './load.ts';
import type { JobOptions } from './schemas.ts';

export interface ShowResult {
  readonly rule: Rule;
  readonly coverage: Coverage | undefined;
  readonly editedSinceAudit: boolean;
  readonly warnings: readonly string[];
}

export async function run({ file, ...job }: JobOptions<'show'>, host: Host): Promise<Report<ShowResult>> {
  const rule = await readRule(job.rule);
  const { embed } = file === undefined ? {} : await encoderFor(rule, job, host);
  const loaded =
    file === undefined ? undefined : await loadDataset(inputOf(rule), { ...job, file }, host, planFor(rule));
  if (loaded) await vectorSupplier(loaded.dataset, embed)({ rows: evenRows(loaded.dataset) });
  if (loaded) noteOnTable(loaded.table, host);
  const coverage = loaded && predictPool(rule, loaded.dataset).coverage;
  const editedSinceAudit = isEditedSinceAudit(rule);
  const note =
    loaded && rule.certificate && !editedSinceAudit ? otherTableNote(rule.certificate, loaded.dataset) : undefined;
  const warnings = note ? [note] : [];
  return {
    result: { rule, coverage, editedSinceAudit, warnings },
    prose: [describeRule(rule, { coverage, width: host.width }), ...warnings].join('\n'),
  };
}
