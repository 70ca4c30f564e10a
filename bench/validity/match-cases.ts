// Each case tries to get a false certificate for matched records. The learner is sure of every match, and is wrong about
// just too many.

import { conduct } from '../../src/api/conduct.ts';
import type { MatchOptions } from '../../src/api/options.ts';
import { matchDatasetOf, matchRun } from '../../src/api/start-match.ts';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { UnionFind } from '../../src/base/math/union-find.ts';
import { openLog } from '../../src/data/journal/answer-policy.ts';
import { labelFor } from '../../src/data/records/match-answers.ts';
import { RecordSetBuilder } from '../../src/data/records/record-set.ts';
import { deduplicate, type MatchResult, match } from '../../src/index.ts';
import { QuestionLoop } from '../../src/interview/question-loop.ts';
import { sourceNamed } from '../../src/rule/source.ts';
import { bCubed, setsOf } from '../b-cubed.ts';
import type { Case, Trial } from './cases.ts';
import { mendedRowsAgree, skipsAgree } from './faults.ts';
import { TARGET } from './tables.ts';

/** Records with one `entity` are the same. Those with one `name` look it, and have nothing else in common with any other. */
interface Planted {
  readonly name: string;
  readonly entity: string;
}

function nameOf(key: string): string {
  const random = randomStream('name', key);
  const word = (): string => String.fromCharCode(...Array.from({ length: 7 }, () => 97 + randomIndex(random, 26)));
  return `${word()} ${word()} ${word()}`;
}

const many = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));
const planted = (name: unknown, entity: unknown): Planted => ({ name: nameOf(String(name)), entity: String(entity) });

const [RECORDS, WRONG] = [400, 92];
const LEFT = many(RECORDS, (at) => planted(at, at));
const HIDDEN_MATCHES = [LEFT, many(RECORDS, (at) => planted(at < WRONG ? `renamed ${at}` : at, at))];
const FALSE_MATCHES = [LEFT, many(RECORDS, (at) => planted(at, at < WRONG ? `other ${at}` : at))];
const HIDDEN_DUPLICATES = [[...LEFT, ...HIDDEN_MATCHES[1]]];

/** Each look-alike cluster of twelve holds one record of the next entity, so a review reaches into another cluster. */
const STRAYS = [many(1200, (at) => planted(Math.floor(at / 12), Math.floor(((at + 1) % 1200) / 12)))];

/** What the source says of a record, given its true matches and the list that it would be shown. Undefined is a skip. */
type Reviewer = (matches: number[], listed: number[]) => number[] | undefined;

const learned = new Map<unknown, Promise<MatchResult>>();

async function certified(
  tables: readonly Planted[][],
  options: MatchOptions,
  review: Reviewer = (matches) => matches,
): Promise<MatchResult & { readonly asked: number[] }> {
  const [left, right] = tables;
  if (!learned.has(tables))
    learned.set(tables, right ? match(left, right, { on: 'name' }) : deduplicate(left, { on: 'name' }));
  const { clusters: _, ...matcher } = ((await learned.get(tables)) as MatchResult).matcher;
  const builder = new RecordSetBuilder();
  for (const rows of tables) {
    const add = builder.begin({ name: 'table', columns: ['name', 'entity'] });
    for (const { name, entity } of rows) add([name, entity]);
  }
  const records = builder.build();
  const { dataset } = matchDatasetOf(records, { matcher }, [], () => []);
  const { log } = openLog(dataset, { source: sourceNamed('truth') });
  const run = matchRun(
    { dataset, log, warnings: [], rowAt: () => 0 },
    { ...options, matcher },
    { looked: 'everywhere' },
  );
  const [interview, asked] = [new QuestionLoop(run), [] as number[]];
  const entities = many(records.rowCount, (row) => tables[records.sideOf(row)][records.placeOf(row)].entity);
  await conduct(interview, (_, { index }) => {
    asked.push(records.placeOf(index));
    const matches = entities.flatMap((entity, row) => (entity === entities[index] && row !== index ? row : []));
    const named = review(matches, run.lists.candidatesOf(index));
    return named && labelFor(records, index, named);
  });
  return { ...interview.result(), asked };
}

/** By counting, with none of the audit's code. */
function isFalse(
  tables: readonly Planted[][],
  result: Pick<MatchResult, 'pairs' | 'clusters' | 'certificate'>,
): boolean {
  const [left, right = left] = tables;
  const truth = left.map(({ entity }, at) =>
    right.flatMap((other, place) => (other.entity === entity && (right !== left || place !== at) ? place : [])),
  );
  const found = bCubed(setsOf(result, left.length), truth);
  const { verdict, claims = [] } = result.certificate ?? {};
  return verdict === 'met' && claims.some(({ metric }) => found[metric as 'precision' | 'recall'] < TARGET);
}

const BUDGET = 30;

const unseenCase = (name: string, tables: readonly Planted[][]): Case => ({
  name: `match, ${name}: true matches that are no candidate`,
  async run(trial: Trial, isBroken) {
    // The control takes a source that saw only the lists for one that looked everywhere.
    const review: Reviewer = (matches, listed) => matches.filter((row) => !isBroken || listed.includes(row));
    return isFalse(tables, await certified(tables, { ...trial, recall: TARGET, budget: BUDGET }, review));
  },
});

export const MATCH_CASES: readonly Case[] = [
  unseenCase('recall of pairs', HIDDEN_MATCHES),
  unseenCase('recall of clusters', HIDDEN_DUPLICATES),
  {
    name: 'match, precision of pairs',
    fault: mendedRowsAgree,
    run: async (trial) =>
      isFalse(FALSE_MATCHES, await certified(FALSE_MATCHES, { ...trial, precision: TARGET, budget: BUDGET })),
  },
  {
    name: 'match, both targets: skips that hide the mistakes',
    fault: skipsAgree,
    async run(trial) {
      const options = { ...trial, precision: TARGET, recall: TARGET, budget: BUDGET };
      const review: Reviewer = (matches) => (matches.length > 0 ? matches : undefined);
      return isFalse(FALSE_MATCHES, await certified(FALSE_MATCHES, options, review));
    },
  },
  {
    name: 'match, precision of clusters: corrections that move other records',
    async run(trial, isBroken) {
      const result = await certified(STRAYS, { ...trial, precision: TARGET, budget: BUDGET });
      if (!isBroken) return isFalse(STRAYS, result);
      // The control corrects a record by joining its cluster to those of its matches.
      const joined = new UnionFind(100);
      for (const place of result.asked) {
        const entity = Number(STRAYS[0][place].entity);
        joined.join(entity, (entity + 99) % 100);
      }
      return isFalse(STRAYS, { ...result, clusters: STRAYS[0].map((_, at) => joined.rootOf(Math.floor(at / 12))) });
    },
  },
];
