import { InputError, option } from '../../../base/messages.ts';
import type { Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import { columnSource } from './column.ts';
import { personSource } from './person.ts';
import { commandSource, functionSource, llmSource } from './programs.ts';
import type { AnswerSource } from './source.ts';

/** `ruleClasses` stand in for the declared classes in an audit. */
export async function chooseSource(
  options: AnsweringOptions,
  host: Host,
  ruleClasses: readonly string[] = [],
): Promise<AnswerSource> {
  const {
    web,
    answersFrom,
    answersCmd,
    llm,
    prompt,
    port,
    label,
    source,
    concurrency = 1,
    classes = ruleClasses,
  } = options;
  const named = Object.entries({ web, answersFrom, answersCmd, llm }).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : option(name),
  );
  const [fault] = [
    named.length > 1 && `${named.join(' and ')} each name a source of answers. Keep one.`,
    prompt !== undefined &&
      llm === undefined &&
      `${option('prompt')} is for an LLM. Name one with ${option('llm', 'MODEL')}.`,
    options.temperature !== undefined && llm === undefined && `${option('temperature')} goes with ${option('llm')}.`,
    port !== undefined && !web && `${option('port')} goes with ${option('web')}.`,
    concurrency > 1 &&
      (web || (named.length === 0 && !host.client?.source)) &&
      `A person answers one row at a time. Leave out ${option('concurrency')}.`,
    source?.trim() === '' && `${option('source')} is blank. Give a name, or leave it out.`,
    answersFrom !== undefined &&
      answersFrom === label &&
      `${option('label')} gives the learner the whole column, so nothing is left to ask. Keep ${option('answersFrom')} alone.`,
  ].filter(Boolean);
  if (fault) throw new InputError(fault);
  if (host.client?.source) return functionSource(host.client.source, options, host);
  if (answersFrom !== undefined) return columnSource(answersFrom, { ...options, classes }, host);
  if (answersCmd !== undefined) return commandSource(answersCmd, options, host);
  return llm === undefined ? personSource(options, host) : llmSource(llm, classes, options, host);
}
