import { encoderPlan, inputFrom } from '../../api/inputs.ts';
import { learningFrom } from '../../api/start.ts';
import { checkSomethingIsKnown, ruleOfLabels } from '../../interview/learned-result.ts';
import type { Rule } from '../../rule/rule.ts';
import { withEncoder } from '../jobs/encoder.ts';
import type { Host, Report } from '../jobs/host.ts';
import { loadDataset } from '../jobs/load.ts';
import type { JobOptions } from '../jobs/schemas.ts';

/** Learns the rule that `learn` does. An estimator is fitted many times and nobody reads its report, so none is made. */
export async function fitEstimator(job: JobOptions<'learn'>, host: Host): Promise<Report<{ rule: Rule }>> {
  const options = await withEncoder(job, host);
  const { dataset } = await loadDataset(inputFrom(job), job, host, encoderPlan(options));
  const onStage = (stage: string): void => host.progress(`Learning: ${stage}…`);
  const learning = learningFrom(dataset, { ...options, onStage });
  checkSomethingIsKnown(learning);
  await learning.fetchVectors();
  host.progress('Learning…', true);
  return { result: { rule: ruleOfLabels(learning) }, warnings: dataset.warnings };
}
