// A team's agreement, for a person.

import { textTable } from '../base/text-table.ts';
import { clipped, counted, listed, percent, printable, quoted, wholeNumber } from '../base/wording.ts';
import type { Agreement } from '../data/team/agreement.ts';
import type { TeamSummary } from '../rule/certificate.ts';
import { teamSentences } from '../rule/describe-certificate.ts';

const CONFUSIONS_SHOWN = 5;

/** The first row is the header. */
export function memberRows({ members }: Agreement): string[][] {
  const rows = members.map(({ name, answers, compared, agreed, standsOut }) => [
    printable(name),
    wholeNumber(answers),
    compared === 0
      ? 'not compared'
      : `${wholeNumber(agreed)} of ${wholeNumber(compared)} (${percent(agreed / compared)})${standsOut ? ', which stands out' : ''}`,
  ]);
  return [['person', 'answers', 'same as the others'], ...rows];
}

export function confusionSentence({ confusions }: Agreement): string | undefined {
  const pairs = confusions
    .slice(0, CONFUSIONS_SHOWN)
    .map(
      ({ classes, count }) =>
        `${classes.map((name) => quoted(clipped(name, 40))).join(' with ')} (${counted(count, 'time')})`,
    );
  return pairs.length > 0 ? `They most often confuse ${listed(pairs)}.` : undefined;
}

/** `told` is what a certificate has said of the team already. */
export function describeAgreement(agreement: Agreement, told: TeamSummary | undefined): string {
  const sentences = teamSentences(agreement).filter((sentence) => !told || !teamSentences(told).includes(sentence));
  return [printable(sentences.join(' ')), textTable(memberRows(agreement), [1]), confusionSentence(agreement)]
    .filter(Boolean)
    .join('\n');
}
