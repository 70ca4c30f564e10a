import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { streakLength } from '../../src/base/math/streak.ts';
import { bisectLabels, componentLemmaPoolSize, coverPoolSize } from '../../src/papers/disjunctions/bounds.ts';
import { graphOf } from '../../src/papers/disjunctions/instance.ts';
import { Bisection } from '../../src/papers/disjunctions/methods/bisect.ts';
import { findCover } from '../../src/papers/disjunctions/methods/cover.ts';
import { Flood } from '../../src/papers/disjunctions/methods/flood.ts';
import { BrokenPromise, nearestMark, signOfRow } from '../../src/papers/disjunctions/methods/hypothesis.ts';
import { learnByNeighbour, warmUpLength } from '../../src/papers/disjunctions/methods/neighbour.ts';
import { voteSize } from '../../src/papers/disjunctions/methods/votes.ts';
import { hardFormula, isSatisfiable } from '../../src/papers/disjunctions/sat.ts';
import {
  components,
  countCompatible,
  findHypothesis,
  indicatorGraph,
  isCompatible,
  margin,
  minimalVertexCovers,
  reduceSat,
} from '../../src/theory.ts';

const N = 6;
const ACCURACY = { epsilon: 0.05, delta: 0.05 };
const range = (count) => [...Array(count).keys()];
const allHypotheses = (n) =>
  range(3 ** n).map((code) => range(n).map((token) => (Math.floor(code / 3 ** token) % 3) - 1));
const HYPOTHESES = allHypotheses(N);
const fitting = (rows) => HYPOTHESES.filter((hypothesis) => rows.every((row) => isCompatible(hypothesis, row)));
const zerosOf = (hypothesis) => range(hypothesis.length).filter((token) => hypothesis[token] === 0);

/** 'ab+ bc' is a positive row {a, b} and an unlabeled row {b, c}. */
const table = (text) =>
  text.split(' ').map((row) => ({
    tokens: [...row.replace(/[+-]/, '')].map((letter) => letter.charCodeAt(0) - 97),
    positive: { '+': true, '-': false }[row.at(-1)],
  }));

const tokenSet = (n) => fc.uniqueArray(fc.nat(n - 1), { minLength: 1, maxLength: 3 });
const anyRows = fc.array(
  fc.record({ tokens: tokenSet(N), positive: fc.constantFrom(true, false, undefined, undefined) }),
  { minLength: 1, maxLength: 8 },
);

/** Rows that keep the promise for a random target on 12 tokens, each with its true sign. */
const promised = fc
  .tuple(
    fc.array(fc.constantFrom(1, 1, -1, -1, 0), { minLength: 12, maxLength: 12 }),
    fc.array(tokenSet(12), { minLength: 20, maxLength: 60, size: 'max' }),
    fc.nat(),
  )
  .map(([target, sets, seed]) => {
    const rows = sets.map((tokens) => ({ tokens })).filter((row) => isCompatible(target, row));
    const signs = rows.map(({ tokens }) => (tokens.some((token) => target[token] > 0) ? 1 : -1));
    return { target, rows, signs, random: randomStream(seed) };
  })
  .filter(({ rows }) => rows.length > 0);

function bisectToEnd(rows, signs, random, known = []) {
  const { graph } = graphOf(rows, 12);
  const run = new Bisection(graph, { ...ACCURACY, random, known });
  const queries = [];
  for (
    let step = run.asking.next();
    !step.done;
    step = run.asking.next({ row: step.value.row, sign: signs[step.value.row] })
  ) {
    queries.push(step.value);
  }
  return { graph, run, queries };
}

/** Shortest distances between live tokens, by Floyd and Warshall on the edges themselves. */
function distances(rows, isPassable) {
  const between = range(N).map((a) =>
    range(N).map((b) =>
      a === b ? 0 : rows.some(({ tokens }) => tokens.includes(a) && tokens.includes(b)) ? 1 : Infinity,
    ),
  );
  for (const via of range(N).filter(isPassable)) {
    for (const a of range(N))
      for (const b of range(N)) between[a][b] = Math.min(between[a][b], between[a][via] + between[via][b]);
  }
  return between;
}

describe('against brute force', () => {
  test('components and distances', () => {
    fc.assert(
      fc.property(anyRows, fc.subarray(range(N), { maxLength: 2 }), (rows, dead) => {
        const live = range(N).filter((token) => !dead.includes(token));
        const between = distances(rows, (token) => live.includes(token));
        const expected = new Set(live.map((a) => `${live.filter((b) => between[a][b] < Infinity)}`));
        expect(components(rows, dead, N).map(String)).toEqual([...expected]);
        const { graph } = graphOf(rows, N);
        for (const token of dead) graph.dead[token] = 1;
        const { depths } = new Flood(graph, [live[0]]);
        expect(live.map((token) => (depths[token] || Infinity) - 1)).toEqual(
          live.map((token) => between[live[0]][token]),
        );
      }),
      { numRuns: 300 },
    );
  });

  test('the indicator graph', () => {
    fc.assert(
      fc.property(anyRows, (rows) => {
        const seenIn = (label) =>
          range(N).filter((token) => rows.some(({ tokens, positive }) => positive === label && tokens.includes(token)));
        const [plus, minus] = [seenIn(true), seenIn(false)];
        const between = distances(rows, (token) => !plus.includes(token) && !minus.includes(token));
        const expected = plus
          .filter((u) => !minus.includes(u))
          .flatMap((u) => minus.filter((v) => !plus.includes(v) && between[u][v] < Infinity).map((v) => `${u},${v}`));
        expect(indicatorGraph(rows).map(String).sort()).toEqual(expected.sort());
      }),
      { numRuns: 400 },
    );
  });

  test('the count of compatible hypotheses, and Lemma 1', () => {
    fc.assert(
      fc.property(anyRows, (labelled) => {
        const rows = labelled.map(({ tokens }) => ({ tokens }));
        const compatible = fitting(rows);
        expect(countCompatible(rows, N)).toBe(BigInt(compatible.length));
        expect(2 ** components(rows, zerosOf(compatible[compatible.length >> 1]), N).length).toBeLessThanOrEqual(
          compatible.length,
        );
      }),
    );
  });

  test.each([false, true])(
    'Algorithm 1 (complete: %s) finds the fewest non-indicators, or rightly none',
    (complete) => {
      fc.assert(
        fc.property(anyRows, (rows) => {
          const isMarked = (token) =>
            rows.some(({ tokens, positive }) => positive !== undefined && tokens.includes(token));
          const allowed = fitting(rows).filter((hypothesis) => complete || zerosOf(hypothesis).every(isMarked));
          const { outcome, hypothesis } = findHypothesis(rows, { complete });
          expect(outcome).toBe(allowed.length > 0 ? 'found' : 'none');
          if (outcome === 'none') return;
          expect(rows.every((row) => isCompatible(hypothesis, row))).toBe(true);
          expect(zerosOf(hypothesis).length).toBe(Math.min(...allowed.map((one) => zerosOf(one).length)));
        }),
        { numRuns: 500 },
      );
    },
  );

  test('the rows that are shown as proof admit no hypothesis on their own', () => {
    fc.assert(
      fc.property(anyRows, (rows) => {
        const { graph, examples } = graphOf(rows, N);
        const { outcome, proof } = findCover(graph, examples, { complete: true, nodeLimit: 1e6 });
        fc.pre(outcome === 'none');
        expect(fitting(proof.map((row) => rows[row]))).toEqual([]);
      }),
      { numRuns: 300 },
    );
  });

  test('every minimal vertex cover of every 3 × 4 bipartite graph is listed once', () => {
    const subsets = range(128).map((mask) => range(7).filter((vertex) => (mask >> vertex) & 1));
    for (let code = 0; code < 4096; code++) {
      const edges = range(12)
        .filter((bit) => (code >> bit) & 1)
        .map((bit) => [bit % 3, 3 + Math.floor(bit / 3)]);
      const covers = (set) => edges.every(([a, b]) => set.includes(a) || set.includes(b));
      const minimal = subsets.filter(
        (set) => covers(set) && !set.some((vertex) => covers(set.filter((other) => other !== vertex))),
      );
      expect(minimalVertexCovers(edges).map(String).sort()).toEqual(minimal.map(String).sort());
    }
  });

  test('the SAT reduction has one hypothesis for each assignment, with k = 2v', () => {
    const [formula, random] = [[[1, -2]], randomStream('sat')];
    expect(
      allHypotheses(8).filter((hypothesis) => reduceSat(formula, 2).every((row) => isCompatible(hypothesis, row))),
    ).toHaveLength(3);
    const outcomes = range(40).map(() => {
      const clauses = [...hardFormula(5, random), ...hardFormula(5, random).slice(0, 5)];
      const { outcome, hypothesis } = findHypothesis(reduceSat(clauses, 5));
      expect(outcome).toBe(isSatisfiable(clauses, 5) ? 'found' : 'none');
      if (hypothesis) expect(zerosOf(hypothesis)).toHaveLength(10);
      return outcome;
    });
    expect(new Set(outcomes).size).toBe(2);
    expect(findHypothesis(reduceSat(hardFormula(10, random), 10), { nodeLimit: 20 }).outcome).toBe('gave-up');
  });

  test('Theorem 2: with every non-indicator marked, only those die, in at most k + T⁺ mistakes', () => {
    fc.assert(
      fc.property(promised, ({ target, rows, signs, random }) => {
        const { graph } = graphOf(rows, 12);
        const hubs = zerosOf(target);
        const warmUp = [...new Set(hubs.flatMap((hub) => [...graph.rowsOf(hub)].slice(0, 1)))];
        const draws = range(3000).map(() => Math.floor(random() * rows.length));
        const examples = [...warmUp, ...draws].map((row) => ({ row, sign: signs[row] }));
        const { mistakes, restarts, labelsLacking } = learnByNeighbour(graph, examples, {
          ...ACCURACY,
          warmUp: warmUp.length,
        });
        const positiveComponents = components(rows, hubs, 12).filter(([token]) => target[token] > 0).length;
        expect(mistakes).toBeLessThanOrEqual(hubs.length + positiveComponents);
        expect([restarts, labelsLacking, range(12).filter((token) => graph.dead[token] && target[token])]).toEqual([
          0,
          0,
          [],
        ]);
        expect(learnByNeighbour(graph, examples.slice(warmUp.length), ACCURACY).labelsLacking).toBe(0);
      }),
      { numRuns: 300 },
    );
  });

  test('Theorem 3: only non-indicators die, the hypothesis fits, and the queries are within their bounds', () => {
    fc.assert(
      fc.property(promised, ({ target, rows, signs, random }) => {
        const { graph, run, queries } = bisectToEnd(rows, signs, random);
        const hubs = zerosOf(target);
        const count = (reason) => queries.filter((query) => query.reason === reason).length;
        const asked = new Set(queries.map(({ row }) => row));
        const answered = rows.map(({ tokens }, row) => ({
          tokens,
          positive: asked.has(row) ? signs[row] > 0 : undefined,
        }));
        expect([run.passed, asked.size, range(12).filter((token) => graph.dead[token] && target[token])]).toEqual([
          true,
          queries.length,
          [],
        ]);
        expect(answered.every((row) => isCompatible(run.hypothesis().signs, row))).toBe(true);
        expect(run.rounds).toBeLessThanOrEqual(hubs.length + 1);
        expect(count('component')).toBeLessThanOrEqual(components(rows, hubs).length);
        expect(count('bisect')).toBeLessThanOrEqual(hubs.length * Math.ceil(Math.log2(12)));
      }),
      { numRuns: 500 },
    );
  });

  test('the margin is at least 1/(k + 1), and reaches it', () => {
    fc.assert(
      fc.property(promised, ({ target, rows }) =>
        rows.every((row) => margin(target, row) >= 1 / (zerosOf(target).length + 1)),
      ),
    );
    expect(margin([-1, 0, 0], { tokens: [0, 1, 2] })).toBe(1 / 3);
  });
});

describe('reference values', () => {
  test('streaks', () => {
    expect([1, 2, 3, 4, 5].map((round) => streakLength(round, 0.05, 0.05))).toEqual([72, 94, 107, 117, 125]);
    expect([1, 2, 3].map((round) => streakLength(round, 0.1, 0.1))).toEqual([29, 39, 46]);
  });

  test('vote sizes', () => {
    expect(
      [
        [0.1, 0.01],
        [0.1, 0.001],
        [0.1, 1e-6],
        [0.2, 0.001],
        [0.3, 0.001],
      ].map((pair) => voteSize(...pair)),
    ).toEqual([5, 9, 23, 21, 55]);
  });

  test('counts', () => {
    expect(
      ['ab', 'abc', 'ab bc', 'ab bc cd de', 'ab bc ca', 'ab cd'].map((text) => countCompatible(table(text))),
    ).toEqual([6n, 14n, 12n, 48n, 8n, 36n]);
    expect(countCompatible(table('ab'), 3)).toBe(18n);
  });

  test('pool sizes', () => {
    const goal = { ...ACCURACY, tokens: 100 };
    expect([coverPoolSize(goal), componentLemmaPoolSize(goal).printed]).toEqual([2272, 3040361]);
  });
});

describe('where a plain reading of the paper goes wrong', () => {
  test('covers add the unmatched vertices with a neighbour outside the choice, and list each cover once', () => {
    expect(
      minimalVertexCovers([
        [0, 1],
        [2, 1],
        [2, 3],
        [4, 3],
      ])
        .map(String)
        .sort(),
    ).toEqual(['0,2,3', '0,2,4', '1,2,4', '1,3']);
    expect(minimalVertexCovers([[0, 1]])).toEqual([[0], [1]]);
  });

  test('only the complete search finds an unmarked non-indicator, and Algorithm 2 restarts', () => {
    const rows = table('ac cb a+ b-');
    expect(findHypothesis(rows).outcome).toBe('none');
    expect(findHypothesis(rows, { complete: true }).hypothesis).toEqual([1, -1, 0]);
    const { graph } = graphOf(table('a b ac cd db'));
    const examples = [0, 1, 3, ...range(900).map((turn) => turn % 5)].map((row) => ({
      row,
      sign: [1, -1, 1, 1, -1][row],
    }));
    const { restarts, labelsLacking } = learnByNeighbour(graph, examples, ACCURACY);
    expect([restarts > 0, labelsLacking]).toEqual([true, 0]);
  });

  test('labelled rows are checked for emptiness too', () => {
    expect(findHypothesis(table('a+ a-'), { complete: true }).outcome).toBe('none');
    expect(() => bisectToEnd(table('a a'), [1, -1], randomStream(0))).toThrow(BrokenPromise);
  });

  test('an empty row fits nothing, and an unseen token is negative without being asked', () => {
    expect([findHypothesis([{ tokens: [] }]).outcome, countCompatible([{ tokens: [] }], 2)]).toEqual(['none', 0n]);
    const { run, queries } = bisectToEnd(table('ab'), [1], randomStream(0));
    expect([queries.length, signOfRow(run.hypothesis(), [7])]).toEqual([1, -1]);
  });

  test('a row is inside a component once its dead tokens are ignored', () => {
    const { queries } = bisectToEnd(table('ac cb dc'), [1, -1, 1], randomStream(0), [
      { row: 0, sign: 1 },
      { row: 1, sign: -1 },
    ]);
    expect(queries).toEqual([{ row: 2, reason: 'component' }]);
  });

  test('bisection over rows finds the non-indicator that a nearest-neighbour rule hides', () => {
    const { graph, run } = bisectToEnd(table('a b ac cb'), [1, -1, 1, -1], randomStream(0), [
      { row: 0, sign: 1 },
      { row: 1, sign: -1 },
    ]);
    expect([[...graph.dead.slice(0, 3)], [...run.hypothesis().signs.slice(0, 3)]]).toEqual([
      [0, 0, 1],
      [1, -1, 0],
    ]);
  });

  test('with k = 0 there is no warm-up, but still a test', () => {
    expect([
      warmUpLength(0, 0.1, 0.05),
      bisectLabels({ ...ACCURACY, tokens: 10, nonIndicators: 0, components: 4 }),
    ]).toEqual([0, 76]);
  });

  test('between equally near marks, the witness is the one that predicted', () => {
    const { graph } = graphOf(table('ac bd cd'));
    for (const marks of [Int8Array.of(1, -1, 0, 0), Int8Array.of(-1, 1, 0, 0)]) {
      const hypothesis = nearestMark(graph, marks);
      expect(marks[hypothesis.witnessOf(2)]).toBe(signOfRow(hypothesis, graph.tokensOf(2)));
    }
  });

  test('one component can have many more than two hypotheses', () => {
    const path = range(9).map((token) => ({ tokens: [token, token + 1] }));
    expect([components(path).length, countCompatible(path)]).toEqual([1, 3n * 2n ** 9n]);
  });
});
