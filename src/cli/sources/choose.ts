import { checkWholeNumber } from '../../api/options.ts';
import { InputError } from '../../common/input-error.ts';
import { personSource } from './person.ts';
import { columnSource, commandSource, llmSource } from './programs.ts';
import type { Source, SourceFlags } from './source.ts';

const LONGEST_TIMEOUT_SECONDS = 86_400;

/** `ruleClasses` stand in for --classes in an audit. */
export async function chooseSource(flags: SourceFlags, ruleClasses: readonly string[] = []): Promise<Source> {
  checkSourceFlags(flags);
  const { answersFrom, answersCmd, llm, classes = ruleClasses } = flags;
  if (answersFrom !== undefined) return columnSource(answersFrom, classes, flags);
  if (answersCmd !== undefined) return commandSource(answersCmd, flags);
  if (llm !== undefined) return llmSource(llm, classes, flags);
  return personSource(flags);
}

function checkSourceFlags({
  web,
  answersFrom,
  answersCmd,
  llm,
  prompt,
  port,
  label,
  concurrency,
  timeout,
}: SourceFlags): void {
  const sources = Object.entries({
    '--web': web,
    '--answers-from': answersFrom,
    '--answers-cmd': answersCmd,
    '--llm': llm,
  });
  const named = sources.filter(([, value]) => value !== undefined).map(([flag]) => flag);
  if (named.length > 1) throw new InputError(`${named.join(' and ')} each name a source of answers. Keep one.`);
  if (prompt !== undefined && llm === undefined)
    throw new InputError('--prompt is for an LLM. Name one with --llm MODEL.');
  if (port !== undefined && !(web && Number.isInteger(port) && port >= 0 && port < 65_536))
    throw new InputError('--port goes with --web, and is a whole number up to 65535.');
  checkWholeNumber('concurrency', concurrency, 1);
  if ((concurrency ?? 1) > 1 && (web || named.length === 0))
    throw new InputError('A person answers one row at a time. Leave out --concurrency.');
  if (timeout !== undefined && !(timeout > 0 && timeout <= LONGEST_TIMEOUT_SECONDS))
    throw new InputError(`--timeout is in seconds, over 0 and up to ${LONGEST_TIMEOUT_SECONDS}.`);
  if (answersFrom !== undefined && answersFrom === label) {
    throw new InputError(
      '--label gives the learner the whole column, so nothing is left to ask. Keep --answers-from alone.',
    );
  }
}
