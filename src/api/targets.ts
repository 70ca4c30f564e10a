import { classNamesFor } from '../audit/subject.ts';
import { InputError } from '../common/input-error.ts';
import { option } from '../common/option-names.ts';
import { listed, quoted } from '../common/wording.ts';
import type { Aim, Metric, Subject } from '../rule/certificate.ts';
import { METRICS } from '../rule/certificate.ts';
import { classesOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { checkShare } from './options.ts';

/** What a certificate is to say. Several targets are certified together or not at all. */
export interface TargetOptions {
  readonly accuracy?: number;
  readonly precision?: number;
  readonly recall?: number;
  /** The most that will do, where the others are the least. */
  readonly falsePositiveRate?: number;
  /** The class that precision, recall and the false-positive rate are about. */
  readonly positive?: string;
  /** Default: 0.95. */
  readonly confidence?: number;
}

export const DEFAULT_CONFIDENCE = 0.95;

/** A test of a share nearer to 1 than this would take tens of millions of labels. */
const FINEST_MARGIN = 1e-7;

/** The aims that have a target. */
export function targetsFrom(options: TargetOptions): Aim[] {
  const { accuracy, precision, recall, falsePositiveRate, positive, confidence } = options;
  checkShare('confidence', confidence);
  const targets: [Metric, number | undefined][] = [
    ['accuracy', accuracy],
    ['precision', precision],
    ['recall', recall],
    ['false-positive-rate', falsePositiveRate],
  ];
  return targets.flatMap(([metric, target]): Aim[] => {
    if (target === undefined) return [];
    const name = metric === 'false-positive-rate' ? 'falsePositiveRate' : metric;
    checkShare(name, target);
    if (Math.min(target, 1 - target) < FINEST_MARGIN)
      throw new InputError(`${option(name)} ${target} is too fine for any sample to show. Ask for less.`);
    if (metric === 'accuracy') return [{ metric, target }];
    if (!positive?.trim())
      throw new InputError(`${option(name)} is about one class. Name it with ${option('positive')}.`);
    return [{ metric, class: positive.trim(), target }];
  });
}

/** The targets of an audit. Without any, it measures every metric that it can. */
export function auditAims(rule: Rule, subject: Subject, options: TargetOptions): Aim[] {
  const positive = options.positive === undefined ? undefined : classOfRule(rule, subject, options.positive);
  const targets = targetsFrom({ ...options, positive });
  if (targets.length > 0) return targets;
  return METRICS.flatMap((metric): Aim[] =>
    metric === 'accuracy' ? [{ metric }] : positive === undefined ? [] : [{ metric, class: positive }],
  );
}

/** A constant rule lacks the other class, so any name may be meant. */
function classOfRule(rule: Rule, subject: Subject, name: string): string {
  const classes = classesOf(rule);
  const spelt = classNamesFor(rule, subject).nameOf(name.trim());
  if (classes.includes(spelt) || classes.length === 1) return spelt;
  throw new InputError(
    `${option('positive')} names ${quoted(name)}, but the rule's classes are ${listed(classes.map(quoted))}. Name one of them.`,
  );
}
