import { createHash } from 'node:crypto';
import { binomialAtLeast } from '../../../base/math/binomial.ts';
import { Hasher } from '../../../base/math/hash.ts';
import { Failure, InputError, option, templateOf } from '../../../base/messages.ts';
import { capitalised, counted, wholeNumber } from '../../../base/wording.ts';
import { type AnswerLog, nameOfQuestion } from '../../../data/journal/answer-log.ts';
import { unnamedSource, versionOf } from '../../../data/journal/answer-policy.ts';
import { consistencyOf, rowsToRecheck } from '../../../data/journal/rechecks.ts';
import type { Label } from '../../../interview/interview.ts';
import { Skip } from '../../../interview/skip.ts';
import { askCommand } from '../../../io/services/command.ts';
import { classKey } from '../../../rule/class-spelling.ts';
import type { Row } from '../../../rule/rule.ts';
import { type Source, sourceNamed, sourceOf } from '../../../rule/source.ts';
import type { Asked, ClientSource, Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import type { QuestionForm, Reply, Respondent } from './forms.ts';
import { type AnswerSource, answerAll, type Labeller, PROGRAM_RECHECKS } from './source.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;

/** A program has changed if it would differ from itself so often with less than this chance. */
const SIGNIFICANCE = 0.02;

interface Program extends Pick<AnswerSource, 'shows'>, Pick<Respondent, 'gave'> {
  readonly base: Source;
  /** Whether its earlier answers count without the user's naming it. */
  readonly isKnown: boolean;
  /** What its answers depend on, so that they do not count under any name once that has changed. */
  readonly setup?: string;
  send(message: Row, asked: Asked, columns: readonly string[]): Promise<Reply>;
}

/** What a job gives each kind of program. */
export interface Asking {
  readonly form: QuestionForm;
  readonly options: AnsweringOptions;
  readonly host: Host;
}

const inputsAndShown: NonNullable<Program['shows']> = (onShow, inputs) => [...new Set([...inputs, ...onShow])];

/** Some programs do not always agree with themselves, so the test is against the rate that this one has shown so far. */
async function changeInAnswers(
  log: AnswerLog,
  rows: number,
  ask: (row: number) => ReturnType<Labeller>,
): Promise<string | undefined> {
  const source = log.terms.source as Source;
  const [answers, before] = [log.answersOf(source), consistencyOf(log, source)];
  const replies = new Map<number, string>();
  let differing = 0;
  for (const row of rowsToRecheck(log, source, 2 * rows)) {
    // The second half is asked only to tell a slip from a change.
    if (replies.size === rows && differing === 0) break;
    const reply = await ask(row);
    if (typeof reply !== 'string') continue;
    replies.set(row, reply);
    if (classKey(reply) !== classKey(answers.get(row)?.record.label ?? '')) differing++;
  }
  // Before any recheck, a program is taken to differ from itself on one row in fifty.
  const rate = (before.rows - before.agreed + 0.5) / (before.rows + 25);
  if (binomialAtLeast(differing, replies.size, rate) < SIGNIFICANCE)
    return `Asked again about ${counted(replies.size, 'row')}, the source gave another answer for ${differing}, so it has changed. Its earlier answers still teach, but a claim asks their rows again.`;
  for (const [row, reply] of replies) await log.addRecheck(row, reply, source);
  return undefined;
}

/** What a claim will not take from the earlier runs of a program that nobody has named. */
function unnamedNotes(log: AnswerLog, base: Source): string[] {
  // Of two runs with as many answers, the earlier may be from before an edit.
  const [fullest] = log.sourceNames
    .toReversed()
    .filter((name) => name.startsWith(base.name))
    .sort((left, right) => log.spentBy(right) - log.spentBy(left));
  if (fullest === undefined) return [];
  return [
    `Nothing says that the command still answers as it did, so its ${counted(log.spentBy(fullest), 'earlier answer')} only teach, and a claim asks those rows again. If it does, stop and add ${option('source', fullest)} to keep them.`,
  ];
}

function programSource(program: Program, { form, options, host }: Asking): AnswerSource {
  let columns: readonly string[] = [];
  let nameOf: AnswerLog['nameOf'];
  const labeller: Labeller = async (row, { index }) => {
    const answer = await form
      .labelFrom(
        { gave: program.gave, send: (message, records) => program.send(message, { index, records }, columns) },
        Object.fromEntries(columns.map((column) => [column, row[column]])),
        index,
      )
      .catch((error) => {
        throw new Failure(
          `${capitalised(nameOf(index))}: ${templateOf(error)}\nThe answers so far are saved. Run the same command to go on.`,
        );
      });
    if (answer instanceof Skip)
      host.note(`Skipped ${nameOf(index)}${answer.mayPass ? ' until the next run' : ''}, since ${answer.why}`);
    return answer;
  };
  return {
    rechecks: PROGRAM_RECHECKS,
    shows: program.shows,
    async identify(open, { dataset, rowAt }, mayAudit) {
      const { journal, shown = [] } = dataset;
      [columns, nameOf] = [shown, (index) => nameOfQuestion(dataset, index)];
      const [{ source: name, recheck = PROGRAM_RECHECKS }, { setup }] = [options, program];
      if (name === undefined && !program.isKnown) {
        const { log, staleNotes } = open({ source: unnamedSource(journal, program.base, mayAudit) });
        return { log, staleNotes: mayAudit ? unnamedNotes(log, program.base) : staleNotes };
      }
      const base = name === undefined ? program.base : sourceNamed(name);
      const opened = open({ source: versionOf(journal, base), setup });
      const change = await changeInAnswers(opened.log, mayAudit ? recheck : 0, (index) =>
        labeller(rowAt(index), { index }),
      );
      return change ? { ...open({ source: versionOf(journal, base, true), setup }), staleNotes: [change] } : opened;
    },
    async answer(fileInterview, { source, register: { log } }) {
      for (const [index, { record }] of log.answersOf(source)) {
        if (!record.skip?.mayPass) continue;
        const answer = await labeller(fileInterview.plan.rowAt(index), { index });
        if (!(answer instanceof Skip && answer.mayPass)) await fileInterview.interview.label(index, answer as Label);
      }
      await answerAll(fileInterview, labeller, options.concurrency, host);
      return undefined;
    },
  };
}

/** A function of the program that runs the job. That program begins a new journal unless its user vouches for an old one. */
export function functionSource({ name, label }: ClientSource, asking: Asking): AnswerSource {
  const send: Program['send'] = (_, asked, columns) => label(asked, columns);
  const base = sourceOf('function', name);
  return programSource({ base, isKnown: true, shows: inputsAndShown, gave: 'The function gave', send }, asking);
}

export function commandSource(command: string, asking: Asking): AnswerSource {
  const { show, timeout = DEFAULT_TIMEOUT_SECONDS } = asking.options;
  const send: Program['send'] = (message) => askCommand(command, message, timeout);
  // Only a hash is kept, since a command line may hold a secret. Shown other columns, it is another source.
  const base = sourceOf('command', new Hasher().text([command, ...(show?.toSorted() ?? [])].join('\0')).hex);
  return programSource({ base, isKnown: false, shows: inputsAndShown, gave: 'The command printed', send }, asking);
}

export async function llmSource(model: string, asking: Asking): Promise<AnswerSource> {
  const { form, options, host } = asking;
  const { show, descriptions = {}, temperature, timeout: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  const { prompt, format, key } = form.forLlm();
  if (options.budget === undefined && options.more === undefined)
    throw new InputError(`${option('llm')} costs money for each row, so it needs ${option('budget', 'N')}.`);
  const { Llm } = await import('../../../io/services/llm.ts');
  const llm = new Llm({ model, prompt, format, timeoutSeconds, temperature, onNote: host.note });
  const described = Object.entries(descriptions).sort();
  const base = sourceOf(
    'llm',
    `${model}:${new Hasher().text(JSON.stringify([prompt, key, show?.toSorted(), ...described, ...(temperature ? [temperature] : [])])).hex}`,
  );
  const address = (process.env.OPENAI_BASE_URL ?? '').replace(/\/+$/, '');
  const setup = createHash('sha256')
    .update(address + (options.source === undefined ? '' : base.name))
    .digest('hex')
    .slice(0, 16);
  // A service gets only the columns that the user has named.
  const shows: Program['shows'] = (onShow, inputs) => inputsAndShown(show ? onShow : [], inputs);
  const source = programSource(
    { base, isKnown: true, setup, shows, gave: 'The LLM gave', send: (message) => llm.label(message) },
    asking,
  );
  return {
    ...source,
    async answer(fileInterview, run) {
      try {
        await source.answer(fileInterview, run);
        return { llm: llm.usage };
      } finally {
        const { calls, promptTokens, completionTokens } = llm.usage;
        host.note(
          `The LLM took ${counted(calls, 'call')}: ${wholeNumber(promptTokens)} prompt and ${wholeNumber(completionTokens)} completion tokens.`,
        );
      }
    },
  };
}
