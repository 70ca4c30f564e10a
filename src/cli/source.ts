import { type Answerer, conduct } from '../interview/conduct.ts';
import { checkWholeNumber } from '../interview/options.ts';
import { ClassNames, labelInCell } from '../learner/class-names.ts';
import { Hasher } from '../math/hash.ts';
import { InputError } from '../rule/input-error.ts';
import { inputColumns, type Row } from '../rule/rule.ts';
import { counted, quoted, wholeNumber } from '../rule/wording.ts';
import { askCommand } from '../sources/command.ts';
import type { Sitting } from '../sources/sitting.ts';
import { askAtTerminal } from '../sources/terminal/terminal.ts';
import type { LoadFlags } from './load.ts';
import { clearProgress, showProgress, tell } from './output.ts';

export interface SourceFlags extends LoadFlags {
  readonly web?: boolean;
  readonly port?: number;
  readonly answersCmd?: string;
  readonly llm?: string;
  readonly prompt?: string;
  readonly concurrency?: number;
  readonly timeout?: number;
  readonly budget?: number;
  readonly more?: number;
}

/** Where answers come from. */
export interface Source {
  /** As the journal records it. */
  readonly name: string;
  /** Resolves to any fields that it adds to the JSON output. */
  run(sitting: Sitting): Promise<object | undefined>;
}

const DEFAULT_TIMEOUT_SECONDS = 60;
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
  checkWholeNumber('--concurrency', concurrency, 1);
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

/** The first Ctrl-C lets the work in hand finish and be saved. A second one ends the process. */
async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const interrupt = (): void => (controller.signal.aborted ? process.exit(130) : controller.abort());
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    await work(controller.signal);
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

function withProgress({ interview }: Sitting, answerer: Answerer<Row>): Answerer<Row> {
  return (row, question) => {
    showProgress(() => `Asked ${counted(interview.progress().asked, 'row')}`);
    return answerer(row, question);
  };
}

async function askProgram(
  sitting: Sitting,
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
    conduct(sitting.interview, withProgress(sitting, answerer), { concurrency, signal }),
  );
}

const inputsAnd = ({ plan }: Sitting, others: readonly string[]): string[] => [
  ...new Set([...inputColumns(plan.dataset.input), ...others]),
];

function columnSource(column: string, classes: readonly string[], { concurrency }: SourceFlags): Source {
  const labelOf = (row: Row): string | undefined => labelInCell(String(row[column]), classes);
  return {
    name: `column:${column}`,
    async run(sitting) {
      const { interview, plan } = sitting;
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
      await conduct(interview, withProgress(sitting, labelOf), { concurrency });
      return undefined;
    },
  };
}

function commandSource(command: string, flags: SourceFlags): Source {
  const { classes, timeout = DEFAULT_TIMEOUT_SECONDS } = flags;
  async function label(row: Row): Promise<string | undefined> {
    const printed = await askCommand(command, row, timeout);
    if (printed === undefined || classes === undefined || classes.includes(new ClassNames(classes, []).nameOf(printed)))
      return printed;
    throw new Error(`The command printed ${quoted(printed)}, which --classes does not name.`);
  }
  // Only a hash is kept, since a command line may hold a secret.
  return {
    name: `command:${new Hasher().text(command).hex}`,
    run: (sitting) => askProgram(sitting, inputsAnd(sitting, sitting.plan.shownColumns), flags, label),
  };
}

async function llmSource(model: string, classes: readonly string[], flags: SourceFlags): Promise<Source> {
  const { prompt, show, timeout: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = flags;
  if (!prompt?.trim()) throw new InputError('--llm needs --prompt TEXT, which says how to label a row.');
  if (classes.length < 2)
    throw new InputError('--llm needs the classes to choose from. Name at least two with --classes A,B.');
  if (flags.budget === undefined && flags.more === undefined)
    throw new InputError('--llm costs money for each row, so it needs --budget N.');
  const { Llm } = await import('../sources/llm.ts');
  const llm = new Llm({ model, prompt, classes: classes.map((name) => name.trim()), timeoutSeconds });
  return {
    name: `llm:${model}:${new Hasher().text(JSON.stringify([prompt, classes.toSorted(), show?.toSorted()])).hex}`,
    async run(sitting) {
      const { usage } = llm;
      try {
        await askProgram(sitting, inputsAnd(sitting, show ? sitting.plan.shownColumns : []), flags, (row) =>
          llm.label(row),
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

/** The terminal and the page are one source, so that work begun in one goes on in the other. */
function personSource({ web, port }: SourceFlags): Source {
  if (!web && !(process.stdin.isTTY && process.stderr.isTTY)) {
    throw new InputError(
      'There is no terminal to ask at. Run this in one, or name another source: --web, --answers-from COL, --answers-cmd CMD or --llm MODEL.',
    );
  }
  async function askPerson(sitting: Sitting): Promise<void> {
    showProgress('Choosing the first question…', true);
    if (web) {
      const { servePage } = await import('../web/server.ts');
      const onListening = (url: string): void =>
        tell(`Open ${url} to label. Press Finish there, or Ctrl-C here, to end.`);
      return untilInterrupted((signal) => servePage(sitting, { port, signal, onListening }));
    }
    if ((await sitting.interview.next()) === undefined) return;
    clearProgress();
    await askAtTerminal(sitting);
  }
  return {
    name: 'person',
    async run(sitting) {
      if (sitting.plan.mayAudit && sitting.columnsFor({ reason: 'audit' }).length === 0) {
        throw new InputError(
          'An audit hides the score, which leaves nothing to judge a row by. Add other columns to the table or to --show.',
        );
      }
      await askPerson(sitting).finally(() => sitting.close());
      return undefined;
    },
  };
}
