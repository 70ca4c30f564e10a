// The operations on a rule of any kind.

import { Hasher } from '../base/math/hash.ts';
import type { Certificate } from './certificate.ts';
import { CUTOFF_KIND } from './cutoff/kind.ts';
import type { RuleKind } from './kind.ts';
import { type LabelScheme, ONE_CLASS } from './label-scheme.ts';
import { MODEL_KIND } from './model/kind.ts';
import type { Input, ModelEncoder, Rule } from './rule.ts';
import { withTags } from './tags/kind.ts';
import { TOKEN_KIND } from './tokens/kind.ts';

const KINDS: { [Name in Rule['kind']]: RuleKind<Extract<Rule, { kind: Name }>> } = {
  cutoff: CUTOFF_KIND,
  tokens: TOKEN_KIND,
  model: MODEL_KIND,
};

const FOR_TAGS = { ...KINDS, tokens: withTags(TOKEN_KIND), model: withTags(MODEL_KIND) };

export const hasTags = (rule: Rule): boolean => rule.kind !== 'cutoff' && rule.combine === 'each';
export const kindOf = (rule: Rule): RuleKind<Rule> => (hasTags(rule) ? FOR_TAGS : KINDS)[rule.kind];
export const schemeOf = (rule: Rule): LabelScheme => kindOf(rule).scheme ?? ONE_CLASS;
export const inputOf = (rule: Rule): Input => kindOf(rule).input(rule);
export const classesOf = (rule: Rule): string[] => kindOf(rule).classes(rule);

/** Where a model's vectors come from, if it reads any. */
export const encoderOf = (rule: Rule): ModelEncoder | undefined => (rule.kind === 'model' ? rule.encoder : undefined);

/** A margin of 0 is no band. */
export function withBand(rule: Rule, abstainBelow: number): Rule {
  return abstainBelow > 0 ? { ...rule, abstainBelow } : rule;
}

/** The hash covers all that decides a prediction, and neither layout nor notes. */
export function hashOfRule(rule: Rule): string {
  const band = rule.abstainBelow ? [{ abstainBelow: rule.abstainBelow }] : [];
  return new Hasher().text(JSON.stringify([...kindOf(rule).decisiveValues(rule), ...band])).hex;
}

export function withoutCertificate(rule: Rule): Rule {
  const { certificate: _, ...bare } = rule;
  return bare;
}

/** Unless it is told otherwise, a rule does what it was certified doing. */
export const abstainsByDefault = (rule: Rule): boolean => metCertificate(rule)?.coverage !== undefined;

/** The rule's certificate, if it says that the rule as it now stands met its targets. */
export function metCertificate(rule: Rule): Certificate | undefined {
  const { certificate } = rule;
  return certificate?.verdict === 'met' && certificate.ruleHash === hashOfRule(rule) ? certificate : undefined;
}
