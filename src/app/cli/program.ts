// The command line's grammar, which is made from the jobs' schemas.

import { Command, Option as Flag, InvalidArgumentError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import type { Option, Schema } from '../../api/option-schema.ts';
import { withoutPasswordsIn } from '../../base/passwords.ts';
import { JOBS, type JobName } from '../jobs/schemas.ts';
import { flagOf } from './flag-spelling.ts';
import { shortHelp } from './short-help.ts';

/** These serve a page, or print a table or a program, and have no other result. */
const WITHOUT_JSON: readonly string[] = ['open', 'export', 'sample'];

function parseNumber(written: string): number {
  if (written.trim() === '' || !Number.isFinite(Number(written))) throw new InvalidArgumentError('Give a number.');
  return Number(written);
}

/** Commas separate the items, `\,` is a comma inside one, and a repeated flag adds to the list. */
function parseList(written: string, earlier: string[] = []): string[] {
  return [...earlier, ...written.split(/(?<!\\),/).map((item) => item.replaceAll('\\,', ','))];
}

function parseHint(written: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, escaped, words] = /^(.+?)(?<!\\)=(.+)$/s.exec(written) ?? [];
  if (escaped === undefined) throw new InvalidArgumentError('Write it as CLASS=word,word.');
  const name = escaped.replaceAll('\\=', '=');
  return { ...earlier, [name]: parseList(words, Object.hasOwn(earlier, name) ? earlier[name] : []) };
}

type Parser = (written: string, earlier: never, flag: string) => unknown;

/** Of two different values for one flag, one would be lost without a word. */
function once<Value>(parse: (written: string) => Value): Parser {
  return (written, earlier, flag) => {
    if ((earlier ?? parse(written)) === parse(written)) return parse(written);
    throw new InvalidArgumentError(`${flag} is given twice, with different values. Keep one.`);
  };
}

const PARSERS: Partial<Record<Option['form'], Parser>> = {
  text: once(String),
  number: once(parseNumber),
  list: parseList,
  hints: parseHint,
};

function commandList(): string {
  const lines = Object.entries(JOBS).map(([job, { summary }]) => `  ${job.padEnd(11)}${summary}`);
  return `Usage: fewlabel FILE              open a table on a page, with no flags\n       fewlabel COMMAND [options]\n\n${lines.join('\n')}\n\nTo see a command's options: fewlabel COMMAND --help\n`;
}

export function createProgram(run: (job: JobName, options: object, json: boolean) => Promise<void>): Command {
  const program = new Command('fewlabel')
    .version(manifest.version)
    .helpCommand(true)
    .configureHelp({ formatHelp: (command) => (command.parent ? shortHelp(command) : commandList()) })
    .showHelpAfterError('Add --help to see the options.')
    .configureOutput({ outputError: (message, write) => write(withoutPasswordsIn(message)) })
    .exitOverride();
  for (const [job, { summary, options }] of Object.entries(JOBS)) {
    const command = program.command(job).description(summary);
    const [first, second] = Object.values(options as Schema).filter(({ form }) => form === 'argument');
    // Commander fills arguments from the left, so where the first may be left out, the job checks them itself.
    const isFirstOptional = second?.isRequired && !first.isRequired;
    for (const [name, { form, argument, help, heading, isRequired = false }] of Object.entries(options as Schema)) {
      if (form === 'argument') {
        command.argument(isRequired && !isFirstOptional ? `<${name}>` : `[${name}]`, help);
        continue;
      }
      const [flag, parse] = [
        new Flag(`${flagOf(name, form === 'off-switch')}${argument && ` <${argument}>`}`, help),
        PARSERS[form],
      ];
      if (parse) flag.argParser((written, earlier) => parse(written, earlier as never, flagOf(name)));
      command.addOption(flag.makeOptionMandatory(isRequired).helpGroup(`${heading ?? 'Options'}:`));
      if (form === 'two-way')
        command.addOption(new Flag(flagOf(name, true), 'do not').helpGroup(`${heading ?? 'Options'}:`));
    }
    if (!WITHOUT_JSON.includes(job)) command.option('--json', 'print one JSON object instead of prose');
    command.option('--help-all', 'list every option').on('option:help-all', () => command.configureHelp({}).help());
    command.action(() => {
      const { json = false, hint: hints, ...flags } = command.opts();
      const values = isFirstOptional && command.args.length < 2 ? [undefined, ...command.args] : command.processedArgs;
      const named = command.registeredArguments.map((one, at) => [one.name(), values[at]]);
      return run(job as JobName, { ...Object.fromEntries(named), ...flags, hints }, json);
    });
  }
  return program;
}
