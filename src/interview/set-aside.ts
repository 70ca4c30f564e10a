// A claim about new rows is tested on a random part of the table, of which the learner sees nothing, not even the inputs.

import { Hasher } from '../base/math/hash.ts';
import { memoised } from '../base/math/memoised.ts';
import { InputError, option } from '../base/messages.ts';
import { type Dataset, plainBuilder } from '../data/dataset/dataset.ts';
import type { Vectors } from '../data/dataset/vectors.ts';
import type { AnswerLog } from '../data/journal/answer-log.ts';
import { classesSeen, type Evidence, type Guesses, type Learner } from '../learn/learner.ts';
import type { ChosenMethod } from './learning.ts';

/** The share of the rows that is set aside. Each attempt gets two thirds of what those before it left. */
const SET_ASIDE = 0.4;

/** The parts follow from the rows' identities alone, so they stay as they are when the table is sorted or grows. */
export function withRowsSetAside(dataset: Dataset, log: AnswerLog): Dataset {
  const [{ highs, lows, copies }, hasher] = [dataset.identities, new Hasher()];
  const setAside = new Uint8Array(dataset.rowCount).map((_, row) => {
    const { high } = hasher.reset().text('set aside').word(highs.items[row]).word(lows.items[row]).word(copies[row]);
    const place = (1 + (high >>> 0)) / 2 ** 32 / SET_ASIDE;
    return place > 1 ? 0 : 1 + Math.floor(-Math.log(place) / Math.log(3));
  });
  const attempts = new Set(log.attempts.flatMap(({ record }) => (record.isSetAside ? record.id : [])));
  if (
    log.entries.some(
      ({ row, record }) => setAside[row] && !attempts.has(record.attempt as number) && record.reason !== 'correction',
    )
  )
    throw new InputError(
      `${option('population')} sets rows aside before anything is learned, but the journal's answers were chosen from the whole table. Start another journal with ${option('journal')}.`,
    );
  return { ...dataset, setAside };
}

/** Gives a learner a table of its own, without the rows that are set aside, and translates between their row numbers. */
export function learningWithout(dataset: Dataset, choose: (own: Dataset) => ChosenMethod): ChosenMethod {
  const { pool, input, setAside, vectors, rowCount, inputCellsOf } = dataset;
  const rows = Int32Array.from({ length: pool.rowCount }, (_, row) => row).filter((row) => !setAside?.[row]);
  const places = new Int32Array(pool.rowCount).fill(-1);
  const builder = plainBuilder(input);
  rows.forEach((row, place) => {
    places[row] = place;
    builder.add(inputCellsOf(row));
  });
  const own = builder.build();
  const rowOfGroup = (group: number): number => rows[own.pool.rowsOf(group)[0]];
  const ownVectors: Vectors | undefined = vectors && {
    ofRow: (place) => vectors.ofRow(rows[place]),
    ofGroup: (group) => vectors.ofRow(rowOfGroup(group)),
    ofText: (text) => vectors.ofText(text),
    encoder: () => vectors.encoder(),
    hash: () => undefined,
  };
  const method = choose({ ...own, rowCount: rows.length - (pool.rowCount - rowCount), vectors: ownVectors });
  const { learner } = method;

  const ownGuesses = memoised(
    ({ names, picks, ranks }: Guesses): Guesses => ({
      names,
      picks: picks.map((ofRow) => rows.map((row) => ofRow[row] ?? 0)),
      ranks: ranks && Float32Array.from(rows, (row) => ranks[row]),
    }),
  );
  const inward = memoised(
    (evidence: Evidence): Evidence => ({
      ...evidence,
      answers: evidence.answers.flatMap((answer) =>
        places[answer.row] < 0 ? [] : { ...answer, row: places[answer.row] },
      ),
      guesses: evidence.guesses && ownGuesses(evidence.guesses),
    }),
  );
  const outward = <Item extends { readonly row: number }>(item: Item): Item => ({ ...item, row: rows[item.row] });
  const translated: Learner = {
    convergesEarly: learner.convergesEarly,
    next: (evidence, count) => learner.next(inward(evidence), count).map(outward),
    rule(evidence) {
      const learned = learner.rule(inward(evidence));
      return { ...learned, doubted: () => learned.doubted?.().map(outward) ?? [] };
    },
    canStartFrom: (evidence) => learner.canStartFrom?.(inward(evidence)) ?? false,
    ranking:
      learner.ranking &&
      ((evidence) => {
        const rank = learner.ranking?.(inward(evidence));
        return (row) => (places[row] < 0 ? [] : (rank?.(places[row]) ?? []));
      }),
    vectorsWanted:
      learner.vectorsWanted &&
      ((evidence) => {
        const { groups = [], rows: wanted = [], texts } = learner.vectorsWanted?.(inward(evidence)) ?? {};
        return {
          texts,
          rows: wanted === 'all' ? wanted : [...groups.map(rowOfGroup), ...wanted.map((place) => rows[place])],
        };
      }),
    beliefs:
      learner.beliefs &&
      ((evidence, positive) => {
        const seen = classesSeen(inward(evidence).answers);
        const beliefs =
          seen.length > 1 && seen.includes(positive ?? seen[0])
            ? learner.beliefs?.(inward(evidence), positive)
            : undefined;
        const even = beliefs?.classes.map((_, __, all) => 1 / all.length) ?? [];
        return beliefs && { ...beliefs, chancesOf: (row) => (places[row] < 0 ? even : beliefs.chancesOf(places[row])) };
      }),
  };
  return { ...method, learner: translated };
}
