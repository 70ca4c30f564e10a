import { existsSync } from 'node:fs';
import type { Files } from '../../api/verify/replay.ts';
import { describeVerification, type Verification, verifyFiles } from '../../api/verify/verify.ts';
import { InputError, option, spell } from '../../base/messages.ts';
import { holdsTags, isAboutMatches } from '../../data/journal/schema.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { encoderFor } from './encoder.ts';
import type { Host, Report } from './host.ts';
import { loadDataset } from './load.ts';
import type { JobOptions } from './schemas.ts';
import { matchFiles } from './verify-matches.ts';

async function tableFiles(
  job: JobOptions<'verify'>,
  journal: Files['journal'],
  host: Host,
): Promise<Pick<Files, 'rule' | 'read'>> {
  const misplaced = (['right', 'pairs', 'id', 'rightSheet', 'rightTable', 'rightQuery'] as const).find(
    (name) => job[name] !== undefined,
  );
  if (misplaced) throw new InputError(`${option(misplaced)} is for a claim about matches. Leave it out.`);
  return {
    rule: job.rule === undefined ? undefined : await readRule(job.rule),
    async read({ input, identityColumns, answerColumn, idColumn: id, guess, classes, sample, seed, ...vectors }) {
      const options = { sample, ...job, guess: guess ?? job.guess, id, classes, seed, tags: holdsTags(journal) };
      const recorded = { identityColumns, answerColumn };
      return (
        await loadDataset(input, options, host, { ...vectors, journal, recorded, claim: 'population', shows: () => [] })
      ).dataset;
    },
  };
}

export async function run(job: JobOptions<'verify'>, host: Host): Promise<Report<Verification>> {
  if (!existsSync(job.journal)) throw new InputError(`There is no journal ${job.journal}. Check the path.`);
  const { journal } = await openJournal(job.journal);
  const files: Files = {
    journal,
    claim: job.claim,
    embedFor: async (model) => (await encoderFor(model, job, host)).embed,
    ...(await (journal.some(isAboutMatches) ? matchFiles : tableFiles)(job, journal, host)),
  };
  const found = await verifyFiles(files, job.column);
  const spelt = (sentences: readonly string[]): string[] => sentences.map((one) => spell(one, host.spelling));
  return {
    result: { ...found, faults: spelt(found.faults), notChecked: spelt(found.notChecked) },
    prose: describeVerification(found),
    status: found.follows ? 'done' : 'short',
  };
}
