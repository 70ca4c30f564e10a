import { Hasher } from '../../../base/math/hash.ts';
import { Failure, InputError, option, templateOf } from '../../../base/messages.ts';
import { counted, quoted, wholeNumber } from '../../../base/wording.ts';
import type { Label } from '../../../interview/interview.ts';
import { Skip } from '../../../interview/skip.ts';
import { askCommand } from '../../../io/services/command.ts';
import { declaredClass } from '../../../rule/class-spelling.ts';
import { inputColumns, type Row } from '../../../rule/rule.ts';
import { type Source, sourceNamed, sourceOf } from '../../../rule/source.ts';
import type { ClientSource, Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import { currentVersion, filesNamedBy, shortHash } from './program-version.ts';
import { type AnswerSource, answerAll, type Labeller } from './source.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;

/** So many rechecks show a program that differs from itself on a tenth of the rows, 19 times in 20. */
const RECHECKS = 30;

interface Program {
  readonly base: Source;
  readonly fingerprint: Readonly<Record<string, string>>;
  /** Whether it is given the shown columns, beside the inputs. */
  readonly seesShownColumns: boolean;
  label(row: Row, index: number): Promise<string | Skip | undefined>;
}

function programSource(program: Program, options: AnsweringOptions, host: Host): AnswerSource {
  let columns: readonly string[] = [];
  const labeller: Labeller = async (row, { index }) => {
    const answer = await program
      .label(Object.fromEntries(columns.map((column) => [column, row[column]])), index)
      .catch((error) => {
        throw new Failure(
          `Row ${index + 1}: ${templateOf(error)}\nThe answers so far are saved. Run the same command to go on.`,
        );
      });
    if (answer instanceof Skip)
      host.note(`Skipped row ${index + 1}${answer.mayPass ? ' until the next run' : ''}, since ${answer.why}`);
    return answer;
  };
  return {
    rechecks: RECHECKS,
    async identify({ dataset, log, shownColumns, rowAt }, mayAudit) {
      columns = [...new Set([...inputColumns(dataset.input), ...(program.seesShownColumns ? shownColumns : [])])];
      const ask = (index: number): Promise<string | undefined> =>
        labeller(rowAt(index), { index }).then((answer) => (answer instanceof Skip ? undefined : answer));
      // Whoever names the source vouches for it, whatever its files.
      const { source: name, recheck = RECHECKS } = options;
      const [base, fingerprint] =
        name === undefined ? [program.base, program.fingerprint] : [sourceNamed(name), { name }];
      const source = await currentVersion(base, fingerprint, log, host, { rows: mayAudit ? recheck : 0, ask });
      // The files key the first draw only. From then on the journal tells the program's versions apart.
      const isFirst = log.attempts.every(({ record }) => record.source !== source.name);
      return { source, salt: isFirst ? shortHash(JSON.stringify(program.fingerprint)) : undefined };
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

function amongClasses(
  answer: string | undefined,
  classes: readonly string[] | undefined,
  gave: string,
): string | undefined {
  if (answer === undefined || classes === undefined || declaredClass(classes, answer) !== undefined) return answer;
  throw new Failure(`${gave} ${quoted(answer)}, which ${option('classes')} does not name.`);
}

/** A function of the program that runs the job. */
export function functionSource({ name, label }: ClientSource, options: AnsweringOptions, host: Host): AnswerSource {
  const program: Program = {
    base: sourceOf('function', name),
    fingerprint: {},
    seesShownColumns: true,
    label: async (row, index) =>
      amongClasses(await label(index, Object.keys(row)), options.classes, 'The function gave'),
  };
  return programSource(program, options, host);
}

export function commandSource(command: string, options: AnsweringOptions, host: Host): AnswerSource {
  const { classes, show, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const label = async (row: Row): Promise<string | undefined> =>
    amongClasses(await askCommand(command, row, timeout), classes, 'The command printed');
  // Only a hash is kept, since a command line may hold a secret. Shown other columns, it is another source.
  const base = sourceOf('command', new Hasher().text([command, ...(show?.toSorted() ?? [])].join('\0')).hex);
  return programSource({ base, fingerprint: filesNamedBy(command), seesShownColumns: true, label }, options, host);
}

export async function llmSource(
  model: string,
  classes: readonly string[],
  options: AnsweringOptions,
  host: Host,
): Promise<AnswerSource> {
  const { prompt, show, descriptions = {}, timeout: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  if (!prompt?.trim())
    throw new InputError(`${option('llm')} needs ${option('prompt', 'TEXT')}, which says how to label a row.`);
  if (classes.length < 2)
    throw new InputError(
      `${option('llm')} needs the classes to choose from. Name at least two with ${option('classes', ['A', 'B'])}.`,
    );
  if (options.budget === undefined && options.more === undefined)
    throw new InputError(`${option('llm')} costs money for each row, so it needs ${option('budget', 'N')}.`);
  const { Llm } = await import('../../../io/services/llm.ts');
  const llm = new Llm({
    model,
    prompt,
    classes: classes.map((name) => name.trim()),
    descriptions,
    timeoutSeconds,
    temperature: options.temperature,
    onNote: host.note,
  });
  const described = Object.entries(descriptions).sort();
  const base = sourceOf(
    'llm',
    `${model}:${new Hasher().text(JSON.stringify([prompt, classes.toSorted(), show?.toSorted(), ...described, ...(options.temperature ? [options.temperature] : [])])).hex}`,
  );
  const fingerprint = { address: shortHash((process.env.OPENAI_BASE_URL ?? '').replace(/\/+$/, '')) };
  const source = programSource(
    { base, fingerprint, seesShownColumns: show !== undefined, label: (row) => llm.label(row) },
    options,
    host,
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
