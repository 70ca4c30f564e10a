// The command line's grammar. A command's code is loaded only when it runs, which keeps --help quick.

import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import {
  budgetFlags,
  fileFlags,
  inputFlags,
  learningFlags,
  list,
  methodFlags,
  number,
  paperFlags,
  positiveFlag,
  refuseRepeats,
  ruleOutputFlags,
  sampleFlag,
  sourceFlags,
  targetFlags,
  withHints,
} from './flags.ts';

export function createProgram(): Command {
  const program = new Command('fewlabel')
    .description('A big table, a few labels: out comes a rule you can read, with a guarantee on its error.')
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();

  const learn = program
    .command('learn')
    .description('learn a rule from the labels that a table already has')
    .argument('<file>', 'the table')
    .action(async (file, flags) => (await import('./learn.ts')).learn(file, withHints(flags)));
  inputFlags(learn);
  learningFlags(learn);
  methodFlags(learn);
  ruleOutputFlags(learn);

  const ask = program
    .command('ask')
    .description('pick the rows worth labelling, ask for their labels, and learn a rule')
    .argument('<file>', 'the table')
    .action(async (file, flags) => (await import('./ask.ts')).ask(file, withHints(flags)));
  inputFlags(ask);
  sourceFlags(ask);
  budgetFlags(ask);
  targetFlags(ask);
  ask.option('--abstain', 'with --accuracy: leave out the closest calls, and as few as can be certified');
  learningFlags(ask);
  methodFlags(ask);
  ruleOutputFlags(ask);

  const label = program
    .command('label')
    .description('label every row at a certified accuracy, asking for as few as it takes')
    .argument('<file>', 'the table')
    .action(async (file, flags) => (await import('./label.ts')).label(file, withHints(flags)));
  inputFlags(label);
  sourceFlags(label);
  targetFlags(label);
  budgetFlags(label);
  learningFlags(label);
  label
    .optionsGroup('Output:')
    .requiredOption('--out <file>', 'where to write the table; the extension picks the format')
    .option('--column <name>', 'the name of the new column', 'prediction')
    .option('--overwrite', 'replace a column of that name')
    .option('--rule <file>', 'where to save a rule for later rows (default: rule.json, beside the table)')
    .option('--journal <file>', 'the file of answers (default: named after the rule)')
    .option('--json', 'print one JSON object instead of prose');

  const audit = program
    .command('audit')
    .description('measure a rule on rows drawn at random, and certify it')
    .argument('<rule>', 'the rule file')
    .argument('<file>', 'the table')
    .action(async (rule, file, flags) => (await import('./audit.ts')).audit(rule, file, flags));
  sourceFlags(audit);
  targetFlags(audit);
  positiveFlag(audit);
  audit
    .optionsGroup('The audit:')
    .option('--budget <count>', 'ask at most this many rows (default without a target: 200)', number)
    .option(
      '--classes <names>',
      "the classes that a source may give, in the order of their keys (default: the rule's)",
      list,
    )
    .option('--population', 'speak for the whole that the file was sampled from')
    .option('--abstain', 'audit only the rows on which the rule does not abstain')
    .option('--seed <number>', 'fixes the draw of a new attempt (default: 0)', number)
    .option('--out <file>', 'save the rule with its certificate here (default: in place)')
    .option('--journal <file>', 'the file of answers (default: named after the rule)')
    .option('--json', 'print one JSON object instead of prose');

  const apply = program
    .command('apply')
    .description('add a prediction column to a table')
    .argument('<rule>', 'the rule file')
    .argument('<file>', 'the table')
    .option('--explain', 'add a column with the tokens that decided')
    .option('--margin', 'add a column with the lead in points, or the distance from the cut-off')
    .option('--abstain', "leave the prediction blank for a row with none of the rule's tokens, or in its band")
    .option('--journal <file>', 'put these answers in place of predictions, and add labelled_by')
    .option('--column <name>', 'the name of the new column', 'prediction')
    .option('--overwrite', 'replace a column of that name')
    .option('--out <file>', 'write here instead of printing; the extension picks the format')
    .option('--json', 'with --out, print the counts as one JSON object')
    .action(async (rule, file, flags) => (await import('./apply.ts')).apply(rule, file, flags));

  const show = program
    .command('show')
    .description('print a rule for a person')
    .argument('<rule>', 'the rule file')
    .argument('[file]', 'a table, to count the rows that each part of the rule covers')
    .option('--json', 'print one JSON object instead of prose')
    .action(async (rule, file, flags) => (await import('./show.ts')).show(rule, file, flags));

  const check = program
    .command('check')
    .description('say whether a table has moved from the one that a rule was learned on')
    .argument('<rule>', 'the rule file')
    .argument('<file>', 'the table; it needs no labels')
    .option('--json', 'print one JSON object instead of prose')
    .action(async (rule, file, flags) => (await import('./check.ts')).check(rule, file, flags));

  const diff = program
    .command('diff')
    .description('show what differs between two rules')
    .argument('<old>', 'a rule file')
    .argument('<new>', 'another')
    .argument('[file]', 'a table, to count the predictions that change')
    .option('--abstain', 'compare the predictions that they make when abstaining')
    .option('--json', 'print one JSON object instead of prose')
    .action(async (old, next, file, flags) => (await import('./diff.ts')).diff(old, next, file, flags));

  program
    .command('export')
    .description('print a rule as a function or a query')
    .argument('<rule>', 'the rule file')
    .requiredOption('--to <language>', 'js, python, duckdb, postgres or spark')
    .option('--table <name>', 'the table that a query reads (default: data)')
    .option('--column <name>', 'the column that a query adds (default: prediction)')
    .option('--abstain', "give null for a row with none of the rule's tokens, or in its band")
    .option('--out <file>', 'write here instead of printing')
    .action(async (rule, flags) => (await import('./export.ts')).exportCommand(rule, flags));

  const simulate = program
    .command('simulate')
    .description('replay a fully labelled table, to see what each label buys')
    .argument('<file>', 'the table')
    .action(async (file, flags) => (await import('./simulate.ts')).simulate(file, withHints(flags)));
  inputFlags(simulate);
  learningFlags(simulate);
  methodFlags(simulate);
  simulate
    .optionsGroup('The simulation:')
    .option('--budget <count>', 'the most labels (default: 200)', number)
    .option('--runs <count>', 'how many seeds to average over (default: 5)', number)
    .option('--report <file>', 'also write an HTML page with the plot')
    .option('--json', 'print one JSON object instead of prose');

  const sample = program
    .command('sample')
    .description('write a seeded uniform sample of a table')
    .argument('<file>', 'the table')
    .requiredOption('--sample <count>', 'how many rows', number)
    .option('--seed <number>', 'picks the sample (default: 0)', number)
    .option('--out <file>', 'write here instead of printing; the extension picks the format')
    .action(async (file, flags) => (await import('./sample.ts')).sample(file, flags));

  for (const command of [learn, ask, label, audit, apply, show, check, diff, simulate, sample]) fileFlags(command);
  for (const command of [learn, ask, audit, simulate]) sampleFlag(command);

  const plan = program
    .command('plan')
    .description('work out how many labels a goal needs')
    .option('--json', 'print one JSON object instead of prose')
    .action(async (flags) => (await import('./plan.ts')).plan(flags));
  targetFlags(plan);
  positiveFlag(plan);
  plan.option('--prevalence <share>', 'the share of rows that are positive', number);
  paperFlags(plan);
  plan
    .option('--rows <count>', 'the rows of the table (default: 100000)', number)
    .option('--tokens <count>', 'n: the distinct tokens (default: 10000)', number)
    .option('--components <count>', 'T: the clusters of tokens, without the non-indicators (default: 2)', number)
    .option('--log-hypotheses <nats>', 'ln|C(ε)| for Theorem 1 (default: T ln 2)', number);

  program
    .command('reproduce')
    .description("simulate the papers' results beside their formulas")
    .option('--report <file>', 'also write an HTML page of plots')
    .option('--seed <number>', 'fixes every random choice (default: 0)', number)
    .option('--json', 'print one JSON object instead of prose')
    .action(async (flags) => (await import('./reproduce.ts')).reproduce(flags));

  for (const command of program.commands) refuseRepeats(command);
  return program;
}
