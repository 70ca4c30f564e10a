import { existsSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { templateOf } from '../../base/messages.ts';
import { isSameAttempt } from '../../certify/audit/attempt-register.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { WITHDRAWN } from '../../rule/describe-certificate.ts';
import { hashOfRule, metCertificate, withoutCertificate } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { formatRule, parseRule } from '../../rule/rule-json.ts';
import { mightLoseEdits } from '../../rule/tokens/edits.ts';
import { readRule, writeRule } from './rule-file.ts';

/** The rule that a run is to replace, if there is one. */
export async function ruleAt(path: string): Promise<Rule | undefined> {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readRule(path).catch(() => undefined) : undefined;
}

/** A free name beside a rule's, such as rule.certified.json or rule.certified-2.json. */
function pathBeside(path: string, tag: string): string {
  for (let number = 1; ; number++) {
    const other = `${path.replace(/\.json$/i, '')}.${tag}${number > 1 ? `-${number}` : ''}.json`;
    if (!existsSync(other)) return other;
  }
}

/** Saves rules to one path, and never loses a certificate that still stands, a person's edit or another run's rule. */
export class RuleSaver {
  /** What it had to do to that end. */
  warnings: string[] = [];
  private written: string | undefined;

  /** `withdrawn` gives the certificates that no longer stand. `kept` is the rule whose pins the run started from. */
  constructor(
    public path: string,
    private readonly withdrawn: () => readonly Certificate[] = () => [],
    private readonly kept?: Rule,
  ) {}

  async save(rule: Rule): Promise<void> {
    const present = await ruleAt(this.path);
    const met = present && metCertificate(present);
    // Undoing a correction restores the certificate that it withdrew.
    if (metCertificate(rule)) this.warnings = this.warnings.filter((warning) => warning !== WITHDRAWN);
    if (present === undefined) await this.keepUnreadable();
    else if (
      mightLoseEdits(present, rule, this.kept && formatRule(this.kept) === formatRule(present)) &&
      !(met && !this.isWithdrawn(met)) &&
      formatRule(present) !== this.written
    )
      await this.keepEdited();
    this.written = formatRule(parseRule(rule));
    if (!present || !met) return writeRule(this.path, rule);
    if (this.isWithdrawn(met)) {
      if (!metCertificate(rule)) this.warnings.push(WITHDRAWN);
      return writeRule(this.path, rule);
    }
    if (!rule.certificate && hashOfRule(rule) === met.ruleHash && !mightLoseEdits(present, rule))
      return writeRule(this.path, { ...rule, certificate: met });
    if (!rule.certificate || !isSameAttempt(rule.certificate, met)) {
      const copy = pathBeside(this.path, 'certified');
      await writeRule(copy, present);
      const advice = rule.certificate ? '' : ' The new rule has no certificate: audit it.';
      this.warnings.push(`${this.path} held a certified rule, which is kept in ${copy}.${advice}`);
    }
    await writeRule(this.path, rule);
  }

  /** Changes only the certificate of the file that the rule was read from, which may have changed during the audit. */
  async saveCertificateOf(audited: Rule): Promise<void> {
    const present = (await ruleAt(this.path)) ?? audited;
    const { certificate } = audited;
    if (hashOfRule(present) === hashOfRule(audited)) {
      const isToKeep = !certificate && !metCertificate(present);
      return isToKeep ? undefined : this.save({ ...withoutCertificate(present), ...(certificate && { certificate }) });
    }
    if (certificate === undefined) return;
    const other = pathBeside(this.path, 'audited');
    this.warnings.push(
      `${this.path} changed during the audit, and is left as it is. The rule that was audited is in ${other}.`,
    );
    this.path = other;
    await writeRule(other, audited);
  }

  private isWithdrawn(certificate: Certificate): boolean {
    return this.withdrawn().some((other) => isSameAttempt(other, certificate));
  }

  private async keepEdited(): Promise<void> {
    const copy = pathBeside(this.path, 'edited');
    await copyFile(this.path, copy);
    this.warnings.push(
      `${this.path} may hold edits that the new rule lacks, so it is kept in ${copy}. To keep a token's class and points from run to run, add "pinned": true to it.`,
    );
  }

  /** An edit may have broken it. */
  private async keepUnreadable(): Promise<void> {
    const file = statSync(this.path, { throwIfNoEntry: false });
    if (!file?.isFile() || file.size === 0) return;
    const fault = await readRule(this.path).then(() => '', templateOf);
    const copy = pathBeside(this.path, 'edited');
    await copyFile(this.path, copy);
    this.warnings.push(`${fault} It is kept in ${copy}, and its pins and notes are not in the new rule.`);
  }
}
