// What the page says while a certificate is withdrawn.

import { listed } from '../../base/wording.ts';
import type { Withdrawal } from '../../certify/audit/attempt-register.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import type { PageState } from './protocol.ts';

const CAUSES_LISTED = 5;

export function withdrawalAlert({ rows, corrections }: Withdrawal, log: AnswerLog): PageState['alert'] {
  const causes = corrections.map(
    ({ row, record: { by = 'you', reason } }) =>
      `${by} ${reason === 'decision' ? 'decided' : 'corrected'} ${log.nameOf(row)}`,
  );
  if (causes.length > 0)
    return {
      text: `The certificate is withdrawn, because ${listed([...new Set(causes)], CAUSES_LISTED)} after the audit. If that was a slip, undoing it restores the certificate.`,
      canUndo: true,
    };
  const names = rows.map((row) => log.nameOf(row));
  const changed =
    names.length > 0 ? `the answer has changed for ${listed(names, CAUSES_LISTED)}` : 'answers have changed';
  return {
    text: `The certificate is withdrawn, because ${changed} since the audit. It is restored if the answers are put back as they were.`,
    canUndo: false,
  };
}
