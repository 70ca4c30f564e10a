import type { Dataset } from '../dataset/dataset.ts';
import type { AnswerLog } from '../journal/answer-log.ts';
import { hashOfRule } from '../rule/certificate.ts';
import { InputError } from '../rule/input-error.ts';
import type { Rule } from '../rule/rule.ts';

/** A sample speaks for its population only if the rule owes nothing to it. */
export function refuseSeenTable(rule: Rule, dataset: Dataset, log: AnswerLog): void {
  const ruleHash = hashOfRule(rule);
  const { inputsHash } = dataset;
  const wasTried = log.attempts.some(
    ({ record }) => record.inputsHash === inputsHash && hashOfRule(record.rule) !== ruleHash,
  );
  // Rows with twins, such as round scores, recur by chance in any sample.
  const taught = dataset.journal.filter(
    (record) => record.type === 'answer' && record.attempt === undefined && record.reason !== 'correction',
  );
  const isHere = (row: number = Infinity): boolean => row < dataset.rowCount && !dataset.identities.hasTwin(row);
  const overlap = taught.filter((record) => isHere(dataset.rowOfRecord.get(record))).length;
  if (rule.learnedOn !== inputsHash && !wasTried && overlap <= Math.max(2, (2 * taught.length) / 3)) return;
  const why = wasTried
    ? 'another rule was already audited on this table, so this one may owe something to it'
    : 'the rule was learned on this table, or on most of its rows';
  throw new InputError(
    `\`population\` needs a fresh sample, but ${why}. Draw a new sample, or leave out \`population\`.`,
  );
}
