import { type Answerer, conduct } from '../../api/conduct.ts';
import { ClassNames, labelInCell } from '../../dataset/class-names.ts';
import { Hasher } from '../../math/hash.ts';
import { InputError } from '../../rule/input-error.ts';
import { inputColumns, type Row } from '../../rule/rule.ts';
import { counted, quoted, wholeNumber } from '../../rule/wording.ts';
import { askCommand } from '../../sources/command.ts';
import type { FileInterview } from '../../sources/file-interview.ts';
import { showProgress, tell } from '../output.ts';
import { type Source, type SourceFlags, untilInterrupted } from './source.ts';

const DEFAULT_TIMEOUT_SECONDS = 60;

function withProgress({ interview }: FileInterview, answerer: Answerer<Row>): Answerer<Row> {
  return (row, question) => {
    showProgress(() => `Asked ${counted(interview.progress().asked, 'row')}`);
    return answerer(row, question);
  };
}

async function askProgram(
  fileInterview: FileInterview,
  columns: readonly string[],
  { concurrency }: SourceFlags,
  label: (row: Row) => Promise<string | undefined>,
): Promise<undefined> {
  const answerer: Answerer<Row> = (row, { index }) =>
    label(Object.fromEntries(columns.map((column) => [column, row[column]]))).catch((error: Error) => {
      throw new Error(
        `Row ${index + 1}: ${error.message}\nThe answers so far are saved. Run the same command to go on.`,
      );
    });
  await untilInterrupted((signal) =>
    conduct(fileInterview.interview, withProgress(fileInterview, answerer), { concurrency, signal }),
  );
}

const inputsAnd = ({ plan }: FileInterview, others: readonly string[]): string[] => [
  ...new Set([...inputColumns(plan.dataset.input), ...others]),
];

export function columnSource(column: string, classes: readonly string[], { concurrency }: SourceFlags): Source {
  const labelOf = (row: Row): string | undefined => labelInCell(String(row[column]), classes);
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
      await conduct(interview, withProgress(fileInterview, labelOf), { concurrency });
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
  const { Llm } = await import('../../sources/llm.ts');
  const llm = new Llm({ model, prompt, classes: classes.map((name) => name.trim()), timeoutSeconds });
  return {
    name: `llm:${model}:${new Hasher().text(JSON.stringify([prompt, classes.toSorted(), show?.toSorted()])).hex}`,
    async run(fileInterview) {
      const { usage } = llm;
      try {
        await askProgram(
          fileInterview,
          inputsAnd(fileInterview, show ? fileInterview.plan.shownColumns : []),
          flags,
          (row) => llm.label(row),
        );
        return { llm: usage };
      } finally {
        tell(
          `The LLM took ${counted(usage.calls, 'call')}: ${wholeNumber(usage.promptTokens)} prompt and ${wholeNumber(usage.completionTokens)} completion tokens.`,
        );
      }
    },
  };
}
