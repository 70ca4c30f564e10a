import { checkOptions } from '../../api/option-schema.ts';
import type { Spelling } from '../../base/messages.ts';
import { InputError, option, spell, withSpeltWarnings } from '../../base/messages.ts';
import { listed, quoted } from '../../base/wording.ts';
import { hidingPasswords } from '../../io/table/databases/address.ts';
import { ON_WAIT } from '../../io/table/table.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { RunFields } from './file-run.ts';
import type { Host, Report } from './host.ts';
import { JOBS, type JobName, type JobOptions } from './schemas.ts';

/** A job's code is loaded only when it runs, which keeps the help quick. */
const LOADERS = {
  open: () => import('./open.ts'),
  learn: () => import('./learn.ts'),
  ask: () => import('./ask.ts'),
  label: () => import('./label.ts'),
  match: () => import('./match.ts'),
  audit: () => import('./audit.ts'),
  count: () => import('./count.ts'),
  apply: () => import('./apply.ts'),
  show: () => import('./show.ts'),
  check: () => import('./check.ts'),
  diff: () => import('./diff.ts'),
  verify: () => import('./verify.ts'),
  export: () => import('./export.ts'),
  simulate: () => import('./simulate.ts'),
  sample: () => import('./sample.ts'),
  plan: () => import('./plan.ts'),
  reproduce: () => import('./reproduce.ts'),
} satisfies Record<JobName, unknown>;

/** The object that the command line prints as JSON. */
export type JobResult<Name extends JobName> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof LOADERS)[Name]>>['run']>
>['result'];

export async function execute(name: JobName, given: object, host: Host): Promise<Report<object>> {
  if (!Object.hasOwn(JOBS, name))
    throw new InputError(`There is no job ${quoted(name)}. The jobs are ${listed(Object.keys(JOBS), Infinity)}.`);
  const options = hidingPasswords(given, (shown) => checkOptions(JOBS[name].options, shown));
  const described =
    'classesFile' in options && (await (await import('./classes-file.ts')).readClassesFile(options as never, host));
  return executeChecked(name, { ...options, ...described }, host);
}

export async function executeChecked(name: JobName, options: object, host: Host): Promise<Report<object>> {
  const report: Report<object> = await (await LOADERS[name]()).run({ ...options, [ON_WAIT]: host.note } as never, host);
  const { agreement, certificate } = report.result as Partial<RunFields & { certificate: Certificate }>;
  if (agreement === undefined) return report;
  const { describeAgreement } = await import('../../api/describe-agreement.ts');
  return { ...report, prose: `${report.prose}\n\n${describeAgreement(agreement, certificate?.team)}` };
}

/** Each warning is given once in a run. */
export function warner(say: (sentence: string) => void, spelling?: Spelling): Host['warn'] {
  const warned = new Set<string>();
  return (warnings) => {
    for (const warning of warnings.map((one) => spell(one, spelling)))
      if (warned.size < warned.add(warning).size) say(`Warning: ${warning}`);
  };
}

export interface JobHooks {
  /** Gets each note and warning that the command line would print, such as the address of the page. */
  readonly onNote?: (sentence: string) => void;
  readonly onProgress?: (sentence: string) => void;
  /** Ends an interview early, with what it has saved. */
  readonly signal?: AbortSignal;
}

/** Runs a job of the command line on files. Its options are the command's arguments and flags, in camel case. */
export async function runJob<Name extends JobName>(
  name: Name,
  options: JobOptions<Name>,
  hooks: JobHooks = {},
): Promise<JobResult<Name>> {
  const { onNote, onProgress, signal = new AbortController().signal } = hooks;
  const host: Host = {
    note: (message) => onNote?.(spell(message)),
    warn: warner((sentence) => onNote?.(sentence)),
    progress: (message) => onProgress?.(typeof message === 'string' ? message : message()),
    write: () => Promise.reject(new InputError(`Name the file to write with ${option('out')}.`)),
    untilInterrupted: (work) => work(signal),
    withCleanUp: (work) => work(),
  };
  const { result, warnings = [] } = await execute(name, options, host);
  host.warn(warnings);
  return withSpeltWarnings(result) as JobResult<Name>;
}
