// The schema of each job. The command line's grammar and help are made from these, in this order.

import {
  countFrom,
  list,
  numberWhere,
  type Option,
  type OptionsOf,
  offToggle,
  oneOf,
  positional,
  required,
  section,
  text,
  toggle,
  twoWay,
} from '../../api/option-schema.ts';
import {
  ABSTAINING,
  AUDIT,
  BAND,
  BUDGET,
  COMPARISON,
  CONCURRENCY,
  COUNT,
  GUESS,
  INPUT,
  KEY,
  LEARNING,
  LEARNING_TO_COUNT,
  type LearnOptions,
  MATCH_SOURCE,
  MATCHING,
  METHOD,
  PLAN,
  REPORT_ROWS,
  SEED,
  SOURCE,
  TAGS,
  TARGETS,
  VERIFYING,
} from '../../api/options.ts';
import type { ExportOptions } from '../../rule/export/export-rule.ts';

const FILE = { file: required(positional('the table: a file, a folder of parts, or a postgres:// address')) };
const RULE = { rule: required(positional('the file of a rule or a model')) };

const READING = section(
  'Reading the table (CSV, TSV, JSON, JSON Lines, Parquet, xlsx, SQLite, DuckDB or PostgreSQL; - is standard input)',
  {
    encoding: text('name', 'such as windows-1252 (default: UTF-8)'),
    delimiter: text('character', 'the separator, or "tab" (default: whichever gives the named columns)'),
    decimal: oneOf(',', '.')('mark', 'the decimal mark of numbers, "," or "." (default: what its cells show)'),
    quotes: offToggle('quotes are ordinary characters'),
    backslash: toggle('a quote inside a quoted cell is written \\", as Spark does'),
    footer: countFrom(0)('count', 'leave out this many rows at the end, such as a total'),
    skip: countFrom(0)('count', 'leave out this many lines under the header, such as further headers'),
    header: offToggle('the first line is a row; name columns by number, from 1'),
    rowNames: toggle('each row starts with a name that the header lacks'),
    sheet: text('name', "a workbook's sheet (default: the one with the named columns)"),
    table: text('name', "a database's table or view"),
    query: text('sql', 'a SELECT that gives the rows of a database'),
  },
);
const SAMPLED_READING = section(READING.sheet.heading as string, {
  ...READING,
  sample: countFrom(1)('count', 'use a seeded uniform sample of this many rows'),
});

const RIGHT_READING = section(READING.sheet.heading as string, {
  rightSheet: text('name', "the right table's sheet"),
  rightTable: text('name', 'the right table, in a database'),
  rightQuery: text('sql', 'a SELECT that gives the right table'),
});

const TIMEOUT = {
  timeout: numberWhere((seconds) => seconds > 0 && seconds <= 86_400, 'in seconds, over 0 and up to 86400')(
    'seconds',
    'how long a command, an LLM or an embedding service may take (default: 60)',
  ),
};

const EMBEDDING = section('A pretrained encoder, which a rule needs only to be learned and a model also to run', {
  embed: text('model', 'a sentence encoder, by hub name or folder, such as Xenova/all-MiniLM-L6-v2'),
  embedUrl: text('url', 'send the texts to this OpenAI-compatible service, and run no model here'),
  ...TIMEOUT,
});

const CLASSES_FILE = section('Learning', {
  classesFile: text('file', 'a table of the classes, with the columns name and, if you like, description and example'),
});

const ANSWERING = section('Who answers (default: you, at the terminal)', {
  answersFrom: text('column', 'a column stands in for a person; only the asked cells are read'),
  web: toggle('label in a page on this machine'),
  port: numberWhere((port) => Number.isInteger(port) && port >= 0 && port < 65_536, 'a whole number up to 65535')(
    'number',
    "the page's port (default: any that is free)",
  ),
  answersCmd: text('command', 'run for each row, with the row as JSON on standard input; it prints the class'),
  llm: text('model', 'an LLM at OPENAI_BASE_URL, with OPENAI_API_KEY; it needs a prompt, classes and a budget'),
  prompt: text('text', 'tells the LLM how to label a row'),
  temperature: numberWhere((value) => value >= 0 && value <= 2, 'from 0 to 2')(
    'number',
    "the LLM's temperature (default: 0, if it takes one)",
  ),
  ...CONCURRENCY,
  ...TIMEOUT,
  ...SOURCE,
  ...KEY,
});

const TEAM = section('Several people on the page', {
  people: list('names', 'the people who answer, each of whom gets a link of their own'),
  overlap: numberWhere((value) => value >= 0 && value <= 1, 'from 0 to 1')(
    'share',
    'the share of rows that a second person answers too (default: 0.1)',
  ),
  host: text(
    'address',
    'listen on this address, such as 0.0.0.0, so that other machines can open the page (default: 127.0.0.1)',
  ),
});

const ANSWERS_FILE = {
  answersFile: text('file', "a table of the true pairs' ids stands in for a person"),
};

const JOURNAL = { journal: text('file', 'the file of answers (default: named after the rule, as rule.labels.jsonl)') };
const RULE_OUTPUT = section('Output', {
  out: text('file', 'where to save the rule (default: rule.json)'),
  ...JOURNAL,
  doubts: text('file', 'write the labels that look like mistakes here, as a table'),
});
const REPORT = section('Output', {
  report: text('file', 'also write an HTML page about the claim, to hand over'),
  ...REPORT_ROWS,
});
const TABLE_OUT = text('file', 'write here instead of printing; the extension picks the format');
const NEW_COLUMN = {
  column: text('name', 'the name of the new column (default: prediction)'),
  overwrite: toggle('replace a column of that name'),
};
const ABSTAIN = { abstain: twoWay(`${ABSTAINING} (default: if it was certified so)`) };
const LEARNING_FROM_TABLE = { ...FILE, ...INPUT, ...EMBEDDING, ...LEARNING, ...CLASSES_FILE, ...METHOD };
const ASKING = { ...FILE, ...INPUT, ...GUESS, ...EMBEDDING, ...ANSWERING, ...TEAM };
const ASKING_TO_LEARN = {
  ...ASKING,
  ...BUDGET,
  ...LEARNING,
  ...section('Learning', TAGS),
  ...CLASSES_FILE,
  ...TARGETS,
};

const { query: _, ...READING_OF_FILE } = READING;

export const JOBS = {
  open: {
    summary: 'open a table on a page, to choose a job and do it there',
    options: {
      file: required(positional('the table: a file, or a folder of parts')),
      ...section('The page', {
        port: ANSWERING.port,
        host: text('address', "listen on this address for a team's links; the page itself stays on this machine"),
        browser: offToggle('only print the address of the page'),
      }),
      ...READING_OF_FILE,
    },
  },
  learn: {
    summary: 'learn a rule from the labels that a table already has',
    options: {
      ...LEARNING_FROM_TABLE,
      ...GUESS,
      ...section('Learning', { ...TAGS, ...KEY }),
      ...RULE_OUTPUT,
      ...SAMPLED_READING,
    },
  },
  ask: {
    summary: 'ask for the labels that teach most, and learn a rule',
    options: { ...ASKING_TO_LEARN, ...BAND, ...METHOD, ...RULE_OUTPUT, ...REPORT, ...SAMPLED_READING },
  },
  label: {
    summary: 'label every row at a certified accuracy, from few answers',
    options: {
      ...ASKING_TO_LEARN,
      ...section('Output', {
        out: required(text('file', 'where to write the table; the extension picks the format')),
        ...NEW_COLUMN,
        rule: text(
          'file',
          'where to save a rule for later rows (default: rule.json beside the table, if that is free)',
        ),
        journal: text('file', 'the file of answers (default: named after the table that it writes)'),
        doubts: RULE_OUTPUT.doubts,
      }),
      ...REPORT,
      ...READING,
    },
  },
  match: {
    summary: 'find the records that are the same, in two tables or one',
    options: {
      left: required(positional('a table: a file, a folder of parts, or a postgres:// address')),
      right: positional('another table to match it with; leave it out to find duplicates'),
      ...MATCHING,
      ...section('Matching', {
        matcher: text('file', 'use this saved matcher, which needs no question and keeps its clusters and their ids'),
      }),
      ...section(ANSWERING.web.heading as string, {
        ...ANSWERS_FILE,
        web: ANSWERING.web,
        port: ANSWERING.port,
        answersCmd: text('command', 'gets a record and its candidates as JSON, and prints the numbers of the matches'),
        llm: text('model', 'an LLM at OPENAI_BASE_URL, with OPENAI_API_KEY; with a target it needs a budget'),
        prompt: text('text', 'tells the LLM when two records are the same'),
        temperature: ANSWERING.temperature,
        ...CONCURRENCY,
        ...TIMEOUT,
        show: list('columns', 'further columns to show (default: all, but an LLM gets only those that are compared)'),
        ...MATCH_SOURCE,
      }),
      ...TEAM,
      ...section('Output', {
        out: required(text('file', 'where to write the pairs, or the table with its clusters')),
        explain: toggle('add what each column says for or against each match'),
        column: text('name', 'the name of the column of clusters (default: cluster)'),
        overwrite: NEW_COLUMN.overwrite,
        rule: text('file', 'where to save the matcher (default: named after the table that it writes)'),
        journal: text('file', 'the file of answers (default: named after the table that it writes)'),
      }),
      ...REPORT,
      ...READING,
      ...RIGHT_READING,
    },
  },
  audit: {
    summary: 'measure and certify a rule or a column of guesses',
    options: {
      rule: positional('the file of a rule or a model; leave it out to audit guesses'),
      ...FILE,
      ...GUESS,
      ...ANSWERING,
      ...TEAM,
      ...TARGETS,
      ...AUDIT,
      ...section('The audit', { ...CLASSES_FILE, ...TAGS }),
      ...EMBEDDING,
      ...section('Output', {
        out: text('file', 'save the rule with its certificate here (default: in place)'),
        ...JOURNAL,
      }),
      ...REPORT,
      ...SAMPLED_READING,
    },
  },
  count: {
    summary: "estimate each class's share, with a range that holds",
    options: {
      ...ASKING,
      ...COUNT,
      ...LEARNING_TO_COUNT,
      ...section('Learning', TAGS),
      ...CLASSES_FILE,
      ...section('Output', {
        report: REPORT.report,
        journal: text('file', 'the file of answers (default: count.labels.jsonl)'),
      }),
      ...READING,
    },
  },
  apply: {
    summary: 'add a prediction column to a table',
    options: {
      ...RULE,
      ...FILE,
      explain: toggle('add a column with the tokens that decided'),
      margin: toggle('add a column with the lead in points, or the distance from the cut-off'),
      probability: toggle('add a column with the chance that the prediction is right; it needs a model'),
      ...ABSTAIN,
      journal: text('file', 'put these answers in place of predictions, and add labelled_by'),
      ...NEW_COLUMN,
      out: TABLE_OUT,
      ...EMBEDDING,
      ...READING,
    },
  },
  show: {
    summary: 'print a rule for a person',
    options: {
      ...RULE,
      file: positional('a table, to count the rows that each part of the rule covers'),
      ...EMBEDDING,
      ...READING,
    },
  },
  check: {
    summary: 'say whether a table has drifted since a rule was learned',
    options: {
      ...RULE,
      file: required(positional('the table; it needs no labels')),
      ignore: list('words', 'words that come and go, and should raise no alarm'),
      ...READING,
    },
  },
  diff: {
    summary: 'show how two rules differ, and which is better',
    options: {
      old: required(positional('a rule file')),
      new: required(positional('another')),
      file: positional('a table, to count the predictions that change'),
      ...ABSTAIN,
      ...section(COMPARISON.budget.heading as string, {
        terminal: toggle('answer at the terminal'),
        ...ANSWERING,
        ...COMPARISON,
        journal: text('file', "the file of answers (default: the new rule's)"),
        ...REPORT,
      }),
      ...EMBEDDING,
      ...READING,
    },
  },
  verify: {
    summary: 'replay an audit, and say whether its claim follows',
    options: {
      journal: required(positional('the file of answers')),
      file: required(positional('the table that was audited, or the one that label or match wrote')),
      rule: positional("the certified rule or model, or a match's right table"),
      ...VERIFYING,
      ...section('Two tables', {
        right: text('file', 'the right table'),
        pairs: text('file', 'the pairs to check'),
        id: text('column', "the pairs' key"),
      }),
      ...GUESS,
      ...EMBEDDING,
      ...SAMPLED_READING,
      ...RIGHT_READING,
    },
  },
  export: {
    summary: 'print a rule as a function or a query',
    options: {
      ...RULE,
      to: required(text('language', 'js, python, duckdb, postgres or spark') as Option<ExportOptions['to']>),
      table: text('name', 'the table that a query reads (default: data)'),
      column: text('name', 'the column that a query adds (default: prediction)'),
      ...ABSTAIN,
      out: text('file', 'write here instead of printing'),
    },
  },
  simulate: {
    summary: 'replay a labelled table, to see what each label buys',
    options: {
      ...LEARNING_FROM_TABLE,
      ...section('The simulation', {
        budget: countFrom(1)('count', 'the most labels (default: 200)'),
        runs: countFrom(1)('count', 'how many seeds to average over (default: 5)'),
        report: text('file', 'also write an HTML page with the plot'),
      }),
      ...SAMPLED_READING,
    },
  },
  sample: {
    summary: 'write a seeded uniform sample of a table',
    options: { ...FILE, sample: required(countFrom(1)('count', 'how many rows')), ...SEED, out: TABLE_OUT, ...READING },
  },
  plan: { summary: 'work out how many labels a goal needs', options: PLAN },
  reproduce: {
    summary: "simulate the papers' results beside their formulas",
    options: { report: text('file', 'also write an HTML page of plots'), ...SEED },
  },
};

export type JobName = keyof typeof JOBS;
export type JobOptions<Name extends JobName> = OptionsOf<(typeof JOBS)[Name]['options']>;
/** What a file of classes adds to a job's options, beside `classes`. */
export type Described = Pick<LearnOptions, 'descriptions' | 'examples'>;
export type AnsweringOptions = OptionsOf<
  typeof ANSWERING &
    typeof TAGS &
    typeof ANSWERS_FILE &
    typeof TEAM &
    typeof SEED &
    typeof BUDGET &
    Pick<typeof LEARNING, 'label' | 'labelIf' | 'classes' | 'unlabelled'>
> &
  Described;
export type EmbeddingOptions = OptionsOf<typeof EMBEDDING>;
export type TableOptions = OptionsOf<typeof FILE & typeof SAMPLED_READING & typeof SEED & typeof GUESS> &
  AnsweringOptions;
