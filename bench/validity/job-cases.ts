// Each case runs whole jobs on files, as a hurried user would, and says whether the last gave a false certificate.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { randomStream } from '../../src/base/math/random.ts';
import { type Certificate, predict } from '../../src/index.ts';
import { type JobOptions, runJob, writeRule } from '../../src/node.ts';
import type { Case, Trial } from './cases.ts';
import { unsaltedDraw } from './faults.ts';
import { justUnder } from './table-cases.ts';
import { isFalse, justShort, RULE, TARGET, TARGETS } from './tables.ts';

/** It runs in a scratch folder by relative paths, since a command's text keys the draw and must not vary between runs. */
function inFolder(run: Case['run']): Case['run'] {
  return async (trial, isBroken) => {
    const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), 'fewlabel-'))];
    process.chdir(folder);
    try {
      return await run(trial, isBroken);
    } finally {
      process.chdir(home);
      rmSync(folder, { recursive: true, force: true });
    }
  };
}

/** A command that answers with one cell of the row. It uses only what is built into the shell, which keeps it quick. */
const printing = (column: string): string =>
  `read -r row; case $row in *'"${column}":"yes"'*) echo yes;; *) echo no;; esac`;

/**
 * Writes a table with three questions. The score settles `easy`, falls just short of the target on `truth`, and says
 * nothing of `other`.
 */
function labellingJob(trial: Trial): JobOptions<'label'> {
  const rows = justUnder('accuracy', trial.seed).map((item, row) => ({
    ...item,
    easy: predict(RULE, item),
    other: row % 2 === 0 ? 'yes' : 'no',
  }));
  writeFileSync('in.csv', Papa.unparse(rows));
  return {
    file: 'in.csv',
    out: 'out.csv',
    score: 'score',
    label: 'given',
    classes: ['yes', 'no'],
    ...TARGETS.accuracy,
    ...trial,
    more: 20,
  };
}

/** It counts in the table that was written, with none of the audit's code. */
function isFalseTable({ certificate, out }: { certificate: Certificate; out: string }, column: string): boolean {
  const { data } = Papa.parse<Record<string, string>>(readFileSync(out, 'utf8'), {
    header: true,
    skipEmptyLines: true,
  });
  return (
    certificate.verdict === 'met' && data.filter((row) => row.prediction === row[column]).length < TARGET * data.length
  );
}

export const JOB_CASES: readonly Case[] = [
  {
    name: 'again: a second question about the same table, with the same classes',
    run: inFolder(async (trial, namesFirstJournal) => {
      // Like a person, this source has one name whatever it is asked, and is not tested on resuming.
      const job = { ...labellingJob(trial), source: 'someone', recheck: 0 };
      const { journal } = await runJob('label', { ...job, answersCmd: printing('easy') });
      const second = { ...job, out: 'second.csv', ...(namesFirstJournal && { journal }) };
      return isFalseTable(await runJob('label', { ...second, answersCmd: printing('truth') }), 'truth');
    }),
  },
  {
    name: 'again: the script of an unnamed command is edited',
    run: inFolder(async (trial, vouchesForIt) => {
      // No row is asked again, so the old answers are kept out only because an unnamed command is a new source.
      const job = { ...labellingJob(trial), answersCmd: '. ./judge.sh', recheck: 0 };
      const named = { ...job, ...(vouchesForIt && { source: 'judge' }) };
      writeFileSync('judge.sh', printing('easy'));
      await runJob('label', named);
      writeFileSync('judge.sh', printing('truth'));
      return isFalseTable(await runJob('label', named), 'truth');
    }),
  },
  {
    name: 'again: a named source changes half of its answers',
    run: inFolder(async (trial, asksNoneAgain) => {
      // The name vouches for the old answers, so only asking some rows again can show the change.
      const job = { ...labellingJob(trial), answersCmd: '. ./judge.sh', source: 'judge' };
      writeFileSync('judge.sh', printing('easy'));
      await runJob('label', job);
      writeFileSync('judge.sh', printing('other'));
      return isFalseTable(await runJob('label', { ...job, ...(asksNoneAgain && { recheck: 0 }) }), 'other');
    }),
  },
  {
    name: 'again: the cells that an audit lists are changed to agree, and its journal is lost',
    fault: unsaltedDraw,
    run: inFolder(async (trial) => {
      // These further mistakes keep the rule short of its target after the listed ones have gone.
      const items = justShort(trial.seed, 1000).map((item, row) =>
        row < 25 ? { ...item, truth: predict(RULE, item) === 'yes' ? 'no' : 'yes' } : { ...item },
      );
      const job = { rule: 'rule.json', file: 'in.csv', answersFrom: 'truth', ...TARGETS.accuracy, ...trial };
      const auditAfresh = async (seed: number): ReturnType<typeof runJob<'audit'>> => {
        writeFileSync(job.file, Papa.unparse(items));
        await writeRule(job.rule, RULE);
        rmSync('rule.labels.jsonl', { force: true });
        return runJob('audit', { ...job, seed, budget: 40 });
      };
      // Only an audit that fails is tried again. Counting those that pass would add their δ to that of the second.
      for (let seed = 0; ; seed++) {
        const { certificate, mistakes } = await auditAfresh(seed);
        if (certificate.verdict === 'met') continue;
        for (const { index = 0, prediction = '' } of mistakes) items[index].truth = prediction;
        return isFalse({ rule: RULE, ...(await auditAfresh(seed)) }, items);
      }
    }),
  },
  {
    // The claim is about the answers given, so here a certificate is false if it hides that a second pass would differ.
    name: 'again: the source agrees with itself on nine rows in ten',
    run: inFolder(async (trial, asksNoneAgain) => {
      const rows = Array.from({ length: 90 }, (_, id) => ({ id, score: id % 2 }));
      writeFileSync('in.csv', Papa.unparse(rows));
      writeFileSync('state', `${1 + Math.floor(randomStream(trial.seed, 'slips')() * 2 ** 30)}\n`);
      // A seeded generator flips 5.3% of the answers, so two passes agree on 90% of the rows.
      const answersCmd = [
        'read -r n < state; n=$((n * 48271 % 2147483647)); echo $n 1<> state',
        `read -r row; case $row in *'"score":"1"'*) score=1;; *) score=0;; esac`,
        'if [ $((n % 1000 < 53)) = $score ]; then echo no; else echo yes; fi',
      ].join('; ');
      // The strict target has most of this small table answered, which is as many answers as a large table takes at least.
      const job = { file: 'in.csv', out: 'out.csv', score: 'score', answersCmd, accuracy: 0.99, ...trial };
      const { certificate } = await runJob('label', { ...job, ...(asksNoneAgain && { recheck: 0 }) });
      return certificate.verdict === 'met' && certificate.consistency?.agreed === certificate.consistency?.rows;
    }),
  },
];
