import { InputError, option } from '../../../base/messages.ts';
import { sourceOf } from '../../../rule/source.ts';
import type { Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import { columnSource } from './column.ts';
import { classForm, type QuestionForm } from './forms.ts';
import { pairsFileSource } from './pairs-file.ts';
import { personSource } from './person.ts';
import { commandSource, functionSource, llmSource } from './programs.ts';
import type { AnswerSource } from './source.ts';

export const namedSources = ({ web, answersFrom, answersFile, answersCmd, llm }: AnsweringOptions): string[] =>
  Object.entries({ web, answersFrom, answersFile, answersCmd, llm }).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : option(name),
  );

/** For a run that asks nothing, and takes whatever answers the journal has. */
export const NO_SOURCE: AnswerSource = {
  rechecks: 0,
  shows: () => [],
  identify: async (open) => open({ source: sourceOf('person'), shown: undefined }),
  answer: async () => undefined,
};

export async function chooseSource(
  options: AnsweringOptions,
  host: Host,
  form: QuestionForm = classForm(options),
): Promise<AnswerSource> {
  const { web, answersFrom, answersFile, answersCmd, llm, prompt, label, source, concurrency = 1 } = options;
  const [named, asking] = [namedSources(options), { form, options, host }];
  const [fault] = [
    named.length > 1 && `${named.join(' and ')} each name a source of answers. Keep one.`,
    prompt !== undefined &&
      llm === undefined &&
      `${option('prompt')} is for an LLM. Name one with ${option('llm', 'MODEL')}.`,
    options.temperature !== undefined && llm === undefined && `${option('temperature')} goes with ${option('llm')}.`,
    ...(['port', 'host', 'people'] as const).map(
      (name) => options[name] !== undefined && !web && `${option(name)} goes with ${option('web')}.`,
    ),
    options.overlap !== undefined && !options.people && `${option('overlap')} goes with ${option('people')}.`,
    concurrency > 1 &&
      (web || (named.length === 0 && !host.client?.source)) &&
      `A person answers one row at a time. Leave out ${option('concurrency')}.`,
    source?.trim() === '' && `${option('source')} is blank. Give a name, or leave it out.`,
    answersFrom !== undefined &&
      answersFrom === label &&
      `${option('label')} gives the learner the whole column, so nothing is left to ask. Keep ${option('answersFrom')} alone.`,
  ].filter(Boolean);
  if (fault) throw new InputError(fault);
  if (host.client?.source) return functionSource(host.client.source, asking);
  if (answersFrom !== undefined) return columnSource(answersFrom, { ...options, classes: form.classes }, host);
  if (answersFile !== undefined) return pairsFileSource(answersFile, options, host);
  if (answersCmd !== undefined) return commandSource(answersCmd, asking);
  return llm === undefined ? personSource(options, form.standIn, host) : llmSource(llm, asking);
}
