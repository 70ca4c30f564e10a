// What the page says of the files that a job has saved.

import { templateOf } from '../../base/messages.ts';
import type { AnyOutcome, FileInterview, FileSetting } from '../person/file-interview.ts';

export function nounOf({ product = 'rule', learnerOptions }: FileSetting): string {
  return product === 'rule' ? (learnerOptions?.form ?? product) : product;
}

export function savedSentence(plan: FileSetting): string {
  const { product, savedIn, journalPath, learning } = plan;
  const [path, what] = [
    savedIn?.(),
    product === 'findings' ? 'report' : product === 'matches' ? 'table' : learning ? nounOf(plan) : 'outcome',
  ];
  return path === undefined
    ? `Your answers are in ${journalPath}.`
    : `Your answers are in ${journalPath}, and the ${what} is saved in ${path}.`;
}

/** Saves what there is, and says what that was. With `isOver`, no question was left. */
export async function saveAndTell({ interview, plan, earlierJob }: FileInterview, isOver: boolean): Promise<string> {
  if (earlierJob) return plan.phrase(`Nothing was changed. ${plan.otherJobRemedy}`);
  const { isAuditing, target } = interview.progress();
  const answers = plan.log.records.length > 0 ? ` Your answers are in ${plan.journalPath}.` : '';
  let outcome: AnyOutcome;
  try {
    await interview.finish();
    outcome = interview.result();
    await plan.save(outcome);
  } catch (error) {
    return `No ${plan.product === 'findings' ? 'result' : nounOf(plan)} was saved. ${plan.phrase(templateOf(error))}${answers}`;
  }
  const isCertified = 'certificate' in outcome && outcome.certificate?.verdict === 'met';
  const goOn = 'Start the same job again to go on.';
  if (!plan.learning && !plan.matches && !isOver) return `The audit is unfinished.${answers} ${goOn}`;
  const isOpen = !isOver && target !== undefined && plan.product !== 'findings' && !isCertified;
  const standing = isOpen
    ? ` ${isAuditing ? 'The audit is unfinished, so it' : 'It'} has no certificate. ${goOn}`
    : isCertified
      ? ' It is certified.'
      : '';
  return `Finished. ${savedSentence(plan)}${standing}`;
}
