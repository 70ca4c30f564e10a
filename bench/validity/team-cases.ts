// Each case tries to get a false certificate from a team whose members disagree.

import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { createAudit, createLabelling, predict } from '../../src/index.ts';
import type { QuestionLoop, Run } from '../../src/interview/question-loop.ts';
import { Team } from '../../src/interview/team.ts';
import type { Case, Trial } from './cases.ts';
import { answeredRowsFirst, lenientWealth } from './faults.ts';
import { justUnder } from './table-cases.ts';
import { type Item, isMistake, justShort, RULE, TARGET } from './tables.ts';

const PEOPLE = ['lenient', 'strict', 'plain'].flatMap((kind) => [1, 2, 3, 4].map((number) => `${kind} ${number}`));

type Loop = QuestionLoop<unknown, { warnings: string[]; certificate?: { verdict?: string }; predictions?: string[] }>;

/** The library has no teams, so the one that the page would make is made here. */
export function teamOn(interview: unknown, people: readonly string[], overlap: number, seed: number = 0): Team {
  return new Team(Reflect.get(interview as object, 'run') as Run<unknown, unknown>, { people, overlap, seed });
}

/**
 * The rule is just short of its target by `plain`. It is far over it by `lenient`, who sides with it on half of its mistakes,
 * and as far under it by `strict`, who finds that many more. So it is just short by a member who is picked at random.
 */
function opinionsOf(items: readonly Item[]): (person: string, row: number) => string {
  const rows = [...items.keys()];
  const forgiven = new Set(rows.filter((row) => isMistake(items[row])).filter((_, at) => at % 2 === 0));
  const doubted = new Set(rows.filter((row) => !isMistake(items[row])).slice(0, forgiven.size));
  return (person, row) => {
    const isFlipped = person.startsWith('lenient')
      ? forgiven.has(row)
      : person.startsWith('strict') && doubted.has(row);
    return (items[row].truth === 'yes') !== isFlipped ? 'yes' : 'no';
  };
}

interface Conduct {
  readonly overlap: number;
  /** Picks between the classes of a disagreement. Without it, none is decided. */
  decide?(row: number, labels: string[], random: () => number): string;
  /** Whether a member puts a row off, so that it goes back to the others. */
  putsOff?(row: number, random: () => number): boolean;
}

/** Members answer in a random order. */
async function play(
  loop: Loop,
  items: readonly Item[],
  { seed }: Trial,
  { overlap, decide, putsOff }: Conduct,
): Promise<boolean> {
  const [team, random, opinionOf] = [
    teamOn(loop, PEOPLE, overlap, seed),
    randomStream(seed, 'team'),
    opinionsOf(items),
  ];
  for (let turn = 0; turn < 5000 && !(await team.advance()); turn++) {
    for (const person of PEOPLE) team.lend(person);
    const person = PEOPLE[randomIndex(random, PEOPLE.length)];
    const row = team.lend(person)[0]?.row;
    if (row === undefined) continue;
    if (putsOff?.(row, random)) team.lapse(person);
    else await team.answer(person, row, opinionOf(person, row));
    if (decide && team.opinions.isDisputed(row))
      await loop.label(row, decide(row, [...team.opinions.ratingOf(row).values()], random));
  }
  const { certificate, predictions = items.map((item) => predict(RULE, item)) } = loop.result();
  const answers = new Map(loop.result().predictions ? loop.history().map(({ index, label }) => [index, label]) : []);
  const chanceRight = (row: number): number =>
    answers.get(row)
      ? 1
      : PEOPLE.filter((person) => opinionOf(person, row) === predictions[row]).length / PEOPLE.length;
  return (
    certificate?.verdict === 'met' &&
    items.reduce((total, _, row) => total + chanceRight(row), 0) < TARGET * items.length
  );
}

function audited(trial: Trial, conduct: (items: readonly Item[]) => Conduct): Promise<boolean> {
  const items = justShort(trial.seed);
  return play(
    createAudit(RULE, items, { accuracy: TARGET, budget: 200, ...trial }) as never,
    items,
    trial,
    conduct(items),
  );
}

export const TEAM_CASES: readonly Case[] = [
  {
    name: 'a team that disagrees, whose control decides each disagreement for the rule',
    run: (trial, isBroken) =>
      audited(trial, (items) => ({
        overlap: 1,
        decide: (row, labels, random) =>
          isBroken ? (predict(RULE, items[row]) as string) : labels[randomIndex(random, labels.length)],
      })),
  },
  {
    name: "a team that puts off the rule's mistakes, so that their rows go back",
    fault: answeredRowsFirst,
    run: (trial) =>
      audited(trial, (items) => ({ overlap: 0.1, putsOff: (row, random) => isMistake(items[row]) && random() < 0.95 })),
  },
  {
    name: 'a team that labels a table, and decides nothing',
    fault: lenientWealth,
    run(trial) {
      const items = justUnder('accuracy', trial.seed);
      const loop = createLabelling(items, { score: 'score', label: 'given', accuracy: TARGET, budget: 60, ...trial });
      return play(loop as never, items, trial, { overlap: 0.1 });
    },
  },
];
