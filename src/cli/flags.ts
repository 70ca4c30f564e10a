// Groups of flags that several commands share.
import { type Command, InvalidArgumentError } from 'commander';

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

/** Commas separate the items, `\,` is a comma inside one, and a repeated flag adds to the list. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/(?<!\\),/).map((item) => item.replaceAll('\\,', ','))];
}

/** A list adds up. Of any other flag, one of two different values would be lost without a word. */
export function refuseRepeats(command: Command): void {
  for (const option of command.options) {
    if (!option.required || option.parseArg === list || option.parseArg === hint) continue;
    let first: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      first ??= value;
      if (value !== first) command.error(`error: ${option.long} is given twice, with different values. Keep one.`);
    });
  }
}

type Hints = Record<string, string[]>;

function hint(text: string, earlier: Hints = {}): Hints {
  const [, name, words] = /^(.+?)=(.+)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as CLASS=word,word.');
  return { ...earlier, [name]: list(words, Object.hasOwn(earlier, name) ? earlier[name] : []) };
}

/** The library's name for what --hint collects is `hints`. */
export function withHints<Flags extends { hint?: Hints }>(flags: Flags): Flags & { hints?: Hints } {
  return { ...flags, hints: flags.hint };
}

export function inputFlags(command: Command): void {
  command
    .optionsGroup('Input (a score, or text, categories and numbers):')
    .option('--score <column>', 'learn a cut-off on this number')
    .option('--text <columns>', 'learn from the words and phrases in these columns', list)
    .option('--categories <columns>', 'learn from the whole values of these columns', list)
    .option('--numbers <columns>', 'learn from thresholds on these columns', list)
    .optionsGroup('A pretrained teacher, which the rule does not need:')
    .option('--embed <model>', 'a sentence encoder, by hub name or folder, such as Xenova/all-MiniLM-L6-v2')
    .option('--embed-url <url>', 'send the texts to this OpenAI-compatible service, and run no model here')
    .option('--vectors <column>', "a column that holds each row's vector");
}

export function paperFlags(command: Command): void {
  command
    .optionsGroup("The papers' methods:")
    .option('--epsilon <share>', 'ε: the error to aim for (default: 0.05)', number)
    .option('--delta <chance>', 'δ: the chance of missing it (default: 0.05)', number)
    .option('--noise <rate>', 'α: the chance that a label is flipped', number)
    .option('--non-indicators <count>', 'k: how many tokens occur in both classes', number)
    .option('--rarest-share <share>', 'ε0: the share of rows that hold the rarest of them', number);
}

export function learningFlags(command: Command): void {
  command
    .optionsGroup('Learning:')
    .option('--label <column>', 'labels that the table already has; a blank is an unlabeled row')
    .option('--unlabelled <values>', 'labels that mean "no label", as a blank does, such as -1', list)
    .option('--classes <names>', 'the classes, as they should be spelt', list)
    .option('--max-tokens <count>', 'list at most this many tokens in the rule', number)
    .option('--hint <class=words>', 'words that speak for a class, as spam=free,claim; may be repeated', hint)
    .option('--ignore <words>', 'words to keep out of the rule', list)
    .option('--seed <number>', 'fixes every random choice (default: 0)', number);
  positiveFlag(command);
}

export function methodFlags(command: Command): void {
  paperFlags(command);
  command.option(
    '--method <name>',
    'posterior or graph (the defaults); for learn: rank-midpoint, midpoint, cover, neighbour; for ask: bisect',
  );
  command.option('--search-limit <nodes>', 'the most nodes that cover may search', number);
}

export function ruleOutputFlags(command: Command): void {
  command
    .optionsGroup('Output:')
    .option('--out <file>', 'where to save the rule', 'rule.json')
    .option('--journal <file>', 'the file of answers (default: named after the rule, as rule.labels.jsonl)')
    .option('--doubts <file>', 'write the labels that look like slips here, as a table')
    .option('--json', 'print one JSON object instead of prose');
}

export function targetFlags(command: Command): void {
  command
    .optionsGroup('Targets to certify:')
    .option('--accuracy <share>', 'at least this share of all rows is right, such as 0.95', number)
    .option('--precision <share>', 'at least this share of the rows called positive is right', number)
    .option('--recall <share>', 'at least this share of the positive rows is found', number)
    .option('--false-positive-rate <share>', 'at most this share of the other rows is called positive', number)
    .option('--confidence <chance>', 'how sure the certificate is (default: 0.95)', number);
}

export function budgetFlags(command: Command): void {
  command
    .optionsGroup('When to stop:')
    .option('--budget <count>', 'ask at most this many rows, skips and earlier runs included', number)
    .option('--more <count>', 'ask at most this many more rows', number);
}

export function positiveFlag(command: Command): void {
  command.option('--positive <class>', "the class that a target is about, or that a disjunction's tokens prove");
}

export function sourceFlags(command: Command): void {
  command
    .optionsGroup('Who answers (default: you, at the terminal):')
    .option('--answers-from <column>', 'a column stands in for a person; only the asked cells are read')
    .option('--web', 'label in a page on this machine')
    .option('--port <number>', "the page's port (default: any that is free)", number)
    .option('--answers-cmd <command>', 'run for each row, with the row as JSON on standard input; it prints the class')
    .option('--llm <model>', 'a model at OPENAI_BASE_URL, with OPENAI_API_KEY; needs --prompt, --classes and --budget')
    .option('--prompt <text>', 'tells the model how to label a row')
    .option('--concurrency <count>', 'ask a command or a model about this many rows at once', number)
    .option('--timeout <seconds>', 'how long a command or a model may take (default: 60)', number)
    .option('--show <columns>', 'the columns to show (default: all but labels and predictions)', list);
}

export function fileFlags(command: Command): void {
  command
    .optionsGroup(
      'Reading the table (CSV, TSV, JSON, JSON Lines, Parquet or xlsx; gzipped or not; - is standard input):',
    )
    .option('--encoding <name>', 'such as windows-1252 (default: UTF-8)')
    .option('--delimiter <character>', 'the separator, or "tab" (default: whichever gives the named columns)')
    .option('--decimal <mark>', 'the decimal mark of numbers, "," or "." (default: what its cells show)')
    .option('--no-quotes', 'quotes are ordinary characters')
    .option('--backslash', 'a quote inside a quoted cell is written \\", as Spark does')
    .option('--footer <count>', 'leave out this many rows at the end, such as a total', number)
    .option('--no-header', 'the first line is a row; name columns by number, from 1')
    .option('--row-names', 'each row starts with a name that the header lacks')
    .option('--sheet <name>', "a workbook's sheet (default: the one with the named columns)");
}

export function sampleFlag(command: Command): void {
  command.option('--sample <count>', 'use a seeded uniform sample of this many rows', number);
}
