import { encoderPlan } from '../../api/inputs.ts';
import { askRun, type RunInputs } from '../../api/start.ts';
import { OPTION_OF_METRIC, targetsFrom } from '../../api/targets.ts';
import { jobCall, option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import type { Offer } from '../../certify/planning/offer.ts';
import type { Run } from '../../interview/question-loop.ts';
import type { Result } from '../../interview/result.ts';
import { describeTargets } from '../../rule/describe-certificate.ts';
import type { Row } from '../../rule/rule.ts';
import { changesOn } from './changes.ts';
import { withEncoder } from './encoder.ts';
import { startFileRun, withReissue } from './file-run.ts';
import type { Host, Report } from './host.ts';
import { findJournal, type JournalSearch, journalsOf, ruleToKeep } from './journal-choice.ts';
import { loadDataset } from './load.ts';
import { checkRuleFiles, DEFAULT_RULE_PATH, type SavedResult, savedRuleReport } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';
import { inputOrSuggestion } from './suggest-input.ts';

/** A person can quit, but a program would go on to label the whole table. Bisection stops by itself. */
const UNATTENDED_BUDGET = { learning: 200, withTarget: 2000 };

export async function run(job: JobOptions<'ask'>, host: Host): Promise<Report<SavedResult>> {
  const { file, out = DEFAULT_RULE_PATH } = job;
  const options = await withEncoder(job, host);
  const input = await inputOrSuggestion('ask', job);
  const hasTarget = targetsFrom(job).length > 0;
  const source = await chooseSource(job, host);
  const check: JournalSearch['check'] = (paths) => checkRuleFiles(file, paths, job.doubts);
  const load: JournalSearch['load'] = (journal) => {
    const claim = hasTarget ? 'file' : undefined;
    return loadDataset(input, job, host, { journal, forQuestions: true, claim, ...encoderPlan(options) });
  };
  // Asking for more is asking to go on with the journal, even on another table.
  const found = await findJournal({ pathsAt: journalsOf(out), startsAfresh: job.more === undefined, check, load }, job);
  const keep = await ruleToKeep(found);
  const isEndless = !source.isPerson && job.budget === undefined && job.more === undefined && job.method !== 'bisect';
  const budget = isEndless ? UNATTENDED_BUDGET[hasTarget ? 'withTarget' : 'learning'] : job.budget;
  if (isEndless) host.note(`No ${option('budget')} was given, so at most ${counted(budget ?? 0, 'row')} are asked.`);

  const start = (inputs: RunInputs<Row>): Run<Row, Result> =>
    askRun(inputs, { recheck: source.rechecks, ...options, keep, budget });
  const { interview, saverTo, conduct } = await startFileRun(
    { found, source, mayAudit: hasTarget, learnerOptions: options, start },
    host,
  );
  const saver = saverTo(out);
  const extras = await conduct({ save: () => saver.save(interview.result().rule), savedIn: () => saver.path });
  host.progress('Learning…', true);
  const result = interview.result();
  const changes = changesOn(found.dataset, keep, result.rule);
  const outcome = { ...result, ...withReissue(extras, result.certificate) };
  const report = await savedRuleReport(outcome, { ...job, journal: found.journalPath }, saver, host, changes);
  return result.offer ? { ...report, prose: `${report.prose}\n\n${describeOffer(result.offer, job)}` } : report;
}

function describeOffer({ labels, targets }: Offer, { budget, ...job }: JobOptions<'ask'>): string {
  const levels = targets?.map(({ metric, target }) => [OPTION_OF_METRIC[metric], target]);
  const command = jobCall('ask', {
    ...job,
    ...(job.classesFile && { classes: undefined }),
    ...Object.fromEntries(levels ?? []),
    more: labels,
  });
  const aim = targets ? `try for ${describeTargets(targets)}` : 'look for a better rule that meets the same target';
  return `To ${aim}, with up to ${counted(labels, 'more answer')}:\n\n  ${command}`;
}
