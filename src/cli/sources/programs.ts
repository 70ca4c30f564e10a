import { setImmediate as nextTurn } from 'node:timers/promises';
import { conduct } from '../../api/conduct.ts';
import { InputError } from '../../common/input-error.ts';
import { counted, quoted, wholeNumber } from '../../common/wording.ts';
import { labelInCell } from '../../dataset/label-cells.ts';
import type { Question } from '../../interview/interview.ts';
import { Skip } from '../../interview/skip.ts';
import { ClassNames } from '../../journal/class-names.ts';
import { Hasher } from '../../math/hash.ts';
import { inputColumns, type Row } from '../../rule/rule.ts';
import { askCommand } from '../../services/command.ts';
import type { FileInterview } from '../../sources/file-interview.ts';
import { showProgress, tell } from '../output.ts';
import { untilInterrupted } from '../signals.ts';
import type { Source, SourceFlags } from './source.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;

type Labeller = (row: Row, question: Pick<Question, 'index'>) => Promise<string | Skip | undefined>;

/** Asks until the interview ends or is interrupted. */
function askAll({ interview, plan }: FileInterview, labeller: Labeller, { concurrency }: SourceFlags): Promise<void> {
  return untilInterrupted(async (signal) => {
    const answerer: Labeller = async (row, question) => {
      showProgress(
        () =>
          `Asking about row ${wholeNumber(question.index + 1)}, after ${counted(interview.progress().asked, 'answer')}`,
      );
      plan.onQuestion?.();
      // A source that never waits would otherwise keep a Ctrl-C from being heard.
      await nextTurn();
      return labeller(row, question);
    };
    await conduct(interview, answerer, { concurrency, signal });
  });
}

async function askProgram(
  fileInterview: FileInterview,
  columns: readonly string[],
  flags: SourceFlags,
  label: (row: Row) => Promise<string | Skip | undefined>,
): Promise<undefined> {
  const { interview, plan } = fileInterview;
  const labeller: Labeller = async (row, { index }) => {
    const answer = await label(Object.fromEntries(columns.map((column) => [column, row[column]]))).catch(
      (error: Error) => {
        throw new Error(
          `Row ${index + 1}: ${error.message}\nThe answers so far are saved. Run the same command to go on.`,
        );
      },
    );
    if (answer instanceof Skip)
      tell(`Skipped row ${index + 1}${answer.mayPass ? ' until the next run' : ''}, since ${answer.why}`);
    return answer;
  };
  for (const index of interview.rowsToRetry()) {
    const answer = await labeller(plan.rowAt(index), { index });
    if (!(answer instanceof Skip && answer.mayPass)) await interview.label(index, answer);
  }
  await askAll(fileInterview, labeller, flags);
}

const inputsAnd = ({ plan }: FileInterview, others: readonly string[]): string[] => [
  ...new Set([...inputColumns(plan.dataset.input), ...others]),
];

export function columnSource(column: string, classes: readonly string[], flags: SourceFlags): Source {
  const labelOf = (row: Row): string | undefined =>
    labelInCell(String(row[column]), { classes, unlabelled: flags.unlabelled });
  return {
    name: `column:${column}`,
    async run(fileInterview) {
      const { interview, plan } = fileInterview;
      // Identical rows can trade numbers when a file grows. That is no edit, but an audit must still follow the cells.
      const edited = interview
        .history()
        .filter(
          ({ index, row, label }) =>
            labelOf(row) !== label && (plan.mayAudit || !plan.dataset.identities.hasTwin(index)),
        );
      for (const { index, row } of edited) await interview.label(index, labelOf(row));
      if (edited.length > 0)
        tell(`Corrected ${counted(edited.length, 'answer')} that the column now gives differently.`);
      await askAll(fileInterview, async (row) => labelOf(row), flags);
      return undefined;
    },
  };
}

export function commandSource(command: string, flags: SourceFlags): Source {
  const { classes, show, timeout = DEFAULT_TIMEOUT_SECONDS } = flags;
  async function label(row: Row): Promise<string | undefined> {
    const printed = await askCommand(command, row, timeout);
    if (printed === undefined || classes === undefined || classes.includes(new ClassNames(classes, []).nameOf(printed)))
      return printed;
    throw new Error(`The command printed ${quoted(printed)}, which --classes does not name.`);
  }
  // Only a hash is kept, since a command line may hold a secret. Shown other columns, it is another source.
  return {
    name: `command:${new Hasher().text([command, ...(show?.toSorted() ?? [])].join('\0')).hex}`,
    run: (fileInterview) =>
      askProgram(fileInterview, inputsAnd(fileInterview, fileInterview.plan.shownColumns), flags, label),
  };
}

export async function llmSource(model: string, classes: readonly string[], flags: SourceFlags): Promise<Source> {
  const { prompt, show, timeout: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = flags;
  if (!prompt?.trim()) throw new InputError('--llm needs --prompt TEXT, which says how to label a row.');
  if (classes.length < 2)
    throw new InputError('--llm needs the classes to choose from. Name at least two with --classes A,B.');
  if (flags.budget === undefined && flags.more === undefined)
    throw new InputError('--llm costs money for each row, so it needs --budget N.');
  const { Llm } = await import('../../services/llm.ts');
  const llm = new Llm({ model, prompt, classes: classes.map((name) => name.trim()), timeoutSeconds, onNote: tell });
  return {
    name: `llm:${model}:${new Hasher().text(JSON.stringify([prompt, classes.toSorted(), show?.toSorted()])).hex}`,
    async run(fileInterview) {
      try {
        await askProgram(
          fileInterview,
          inputsAnd(fileInterview, show ? fileInterview.plan.shownColumns : []),
          flags,
          (row) => llm.label(row),
        );
        return { llm: llm.usage };
      } finally {
        const { usage } = llm;
        tell(
          `The LLM took ${counted(usage.calls, 'call')}: ${wholeNumber(usage.promptTokens)} prompt and ${wholeNumber(usage.completionTokens)} completion tokens.`,
        );
      }
    },
  };
}
