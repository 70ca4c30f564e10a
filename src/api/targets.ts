import { InputError, option } from '../base/messages.ts';
import { listed, quoted } from '../base/wording.ts';
import { METRICS, type Subject, type Target } from '../rule/certificate.ts';
import { declaredClass } from '../rule/class-spelling.ts';
import type { TargetOptions } from './options.ts';

/** A test of a share nearer to 1 than this would take tens of millions of labels. */
const FINEST_MARGIN = 1e-7;

export const OPTION_OF_METRIC = {
  accuracy: 'accuracy',
  precision: 'precision',
  recall: 'recall',
  'false-positive-rate': 'falsePositiveRate',
  f1: 'f1',
} as const;

export function refuseFineTarget(name: string, target: number): void {
  if (Math.min(target, 1 - target) < FINEST_MARGIN)
    throw new InputError(`${option(name)} ${target} is too fine for any sample to show. Ask for less.`);
}

/** The targets that the options set. Several are certified together or not at all. */
export function targetsFrom(options: TargetOptions): Target[] {
  return METRICS.flatMap((metric): Target[] => {
    const [name, positive] = [OPTION_OF_METRIC[metric], options.positive?.trim()];
    const target = options[name];
    if (target === undefined) return [];
    refuseFineTarget(name, target);
    const tags = options.tags && { tags: true as const };
    if (metric === 'accuracy' || (tags && !positive && metric !== 'false-positive-rate'))
      return [{ metric, target, ...tags }];
    if (!positive) throw new InputError(`${option(name)} is about one class. Name it with ${option('positive')}.`);
    return [{ metric, class: positive, target, ...tags }];
  });
}

const MEASURED = ['accuracy', 'precision', 'recall', 'false-positive-rate'] as const;

/** The targets of an audit. Without any, it only measures. */
export function auditTargets(classes: readonly string[], subject: Subject, options: TargetOptions): Target[] {
  const positive = options.positive === undefined ? undefined : classAmong(classes, subject, options.positive);
  const targets = targetsFrom({ ...options, positive });
  if (targets.length > 0) return targets;
  const tags = options.tags && { tags: true as const };
  if (tags && positive === undefined)
    return (['accuracy', 'precision', 'recall', 'f1'] as const).map((metric) => ({ metric, ...tags }));
  return MEASURED.flatMap((metric): Target[] =>
    metric === 'accuracy'
      ? [{ metric, ...tags }]
      : positive === undefined
        ? []
        : [{ metric, class: positive, ...tags }],
  );
}

/** A constant rule lacks the other class, so any name may be meant. */
function classAmong(classes: readonly string[], { declaredClasses = [] }: Subject, name: string): string {
  const spelt = declaredClass([...classes, ...declaredClasses], name.trim()) ?? name.trim();
  if (classes.includes(spelt) || classes.length === 1) return spelt;
  throw new InputError(
    `${option('positive')} names ${quoted(name)}, but the rule's classes are ${listed(classes.map(quoted))}. Name one of them.`,
  );
}
