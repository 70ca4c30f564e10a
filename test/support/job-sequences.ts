// A model of a user who runs jobs in one folder and changes things between them. It knows what the source would now say of
// each row, and what it has been asked, and it takes nothing from the code that decides which answers count.
import { copyFileSync, existsSync } from 'node:fs';
import { randomStream } from '../../src/base/math/random.ts';
import { predict } from '../../src/index.ts';
import { parseCsv, workspace } from './workspace.ts';

const ROWS = 14;
const CLASSES = ['yes', 'no', 'maybe'];
const JOBS = ['ask', 'label', 'audit', 'guesses', 'count'];

/** It reads the question and the classes from a file that its command does not name, and logs each call. */
const scriptOf = (version) => `read -r row; . ./task
id=\${row#*item}; id=\${id%%\\"*}; note=\${row#*\\"note\\":\\"}; note=\${note%%\\"*}
echo "$id $note ${version} $question $classes" >> calls
set -- ${CLASSES.join(' ')}
shift $(( (id % 2 + ((note + ${version} + question + classes) % 3 == 0)) % classes )); echo $1
`;

class User {
  rows = Array.from({ length: ROWS }, (_, id) => ({
    id,
    text: `${id % 2 ? 'green' : 'red'} item${id}`,
    note: id,
    guess: CLASSES[id % 2],
  }));
  version = 0;
  question = 0;
  classes = 2;
  file = 'in.csv';
  rule = 'given.json';
  /** The journal that each job last used. */
  journals = new Map();
  space = workspace({ 'in.csv': this.rows, calls: '' });

  constructor(seed, { isNamed, hasKey }) {
    Object.assign(this, { random: randomStream('job sequence', seed), isNamed, hasKey });
    this.space.succeed('learn in.csv --text text --label guess --out given.json');
    this.job = this.pick(JOBS);
  }

  pick = (items) => items[Math.floor(this.random() * items.length)];
  callOf = ({ id, note }) => [id, note, this.version, this.question, this.classes].join(' ');
  calls = () => this.space.read('calls').split('\n').slice(0, -1);

  truthOf = ({ id, note }) =>
    CLASSES[((id % 2) + Number((note + this.version + this.question + this.classes) % 3 === 0)) % this.classes];

  copy(from, to) {
    if (from !== to && existsSync(this.space.path(from))) copyFileSync(this.space.path(from), this.space.path(to));
    return to;
  }

  changes = {
    rerun: () => {},
    'edit cells': () => {
      for (let edits = 0; edits < 3; edits++) this.pick(this.rows).note++;
    },
    'edit the script': () => this.version++,
    'change the question': () => {
      this.question = (this.question + this.pick([1, 2])) % 3;
    },
    'add a class': () => {
      this.classes = 3;
    },
    'copy the table': (step) => {
      this.file = this.copy(this.file, `in-${step}.csv`);
    },
    'copy the rule': (step) => {
      [this.rule, this.job] = [this.copy(this.rule, `given-${step}.json`), 'audit'];
    },
    'copy a journal to another job': (step) => {
      const from = this.journals.get(this.job);
      this.job = this.pick(JOBS);
      if (from) this.journals.set(this.job, this.copy(from, `copy-${step}.labels.jsonl`));
    },
    'turn to another job': () => {
      this.job = this.pick(JOBS);
    },
  };

  /** Saves what has changed, and gives the next job. A small budget leaves it unfinished for a later step to take up. */
  request() {
    const { space, job, file, rule } = this;
    space.write(file, this.rows);
    space.write('judge.sh', scriptOf(this.version));
    space.write('task', `question=${this.question} classes=${this.classes}\n`);
    const own = {
      ask: { text: 'text', accuracy: 0.5 },
      label: { text: 'text', accuracy: 0.9, out: 'out.csv' },
      audit: {},
      guesses: { guess: 'guess' },
      count: { text: 'text' },
    };
    const options = {
      ...own[job],
      question: `Question ${this.question}?`,
      classes: CLASSES.slice(0, this.classes),
      budget: this.pick([ROWS - 4, ROWS, ROWS]),
      // A true bound then all but never misses, and rechecks would hide a fault by catching some of its effects.
      confidence: 0.999,
      recheck: 0,
      ...(this.hasKey && { id: 'id' }),
    };
    return {
      job: job === 'guesses' ? 'audit' : job,
      files: job === 'audit' ? [rule, file] : [file],
      options,
      name: this.isNamed ? `judge-${this.version}` : undefined,
      journal: this.journals.get(job),
    };
  }

  /** What is untrue in a result. `usable` are the calls whose answers the user has vouched for, or has just paid for. */
  *faultsIn({ certificate, shares, journal, labelsUsed }, usable) {
    const { space, rows, job, truthOf } = this;
    const known = rows.filter((row) => usable.includes(this.callOf(row)));
    const relied = Math.max(labelsUsed, certificate?.draws ?? 0, certificate?.answered ?? 0);
    if (relied > known.length) yield `it rests on ${relied} answers, and the present source gave ${known.length}`;

    const shareOf = (holds) => rows.filter(holds).length / rows.length;
    const ranges = job === 'count' ? shares.map((one) => [one, shareOf((row) => truthOf(row) === one.class)]) : [];
    const written = job === 'label' ? parseCsv(space.read('out.csv')) : [];
    for (const row of rows.filter(({ id }) => written[id]?.labelled_by === 'source'))
      if (!known.includes(row) || written[row.id].prediction !== truthOf(row)) yield `it wrote a stale ${row.text}`;
    if (certificate?.attempt) {
      const rule = () => JSON.parse(space.read(job === 'ask' ? 'rule.json' : this.rule));
      const predictionOf = (row) =>
        job === 'label' ? written[row.id].prediction : job === 'guesses' ? row.guess : predict(rule(), row);
      ranges.push([certificate.claims[0], shareOf((row) => predictionOf(row) === truthOf(row))]);
    }
    for (const [{ lower, upper }, truth] of ranges)
      if (truth < lower - 1e-4 || truth > upper + 1e-4) yield `it gives ${lower} to ${upper} for ${truth}`;

    const records = space.records(journal);
    const attempt = records.findLast(
      ({ type, source, number, question, tableHash }) =>
        type === 'attempt' &&
        String([source, number, question, tableHash]) ===
          String([certificate?.source, certificate?.attempt, certificate?.question, certificate?.tableHash]),
    );
    for (const { type, attempt: id, cells, label } of attempt ? records : []) {
      const row = type === 'answer' && id === attempt.id && rows.find(({ text }) => text === cells[0]);
      if (row && label !== truthOf(row)) yield `it drew a stale ${row.text}`;
    }
    this.checked = ranges.length;
  }
}

/**
 * Plays each change in a seeded order, until a claim is untrue. `perform` runs a request in a folder, and gives its result.
 * It resolves to that step's faults, with counts which show that there were claims to check and that answers were kept.
 */
export async function playSequence(seed, habits, perform) {
  const user = new User(seed, habits);
  const order = [...Object.keys(user.changes), 'edit cells', 'change the question']
    .map((name) => [user.random(), name])
    .sort(([left], [right]) => left - right);
  const [story, tally] = [[], { ranges: 0, reuses: 0 }];
  for (const [step, change] of ['rerun', ...order.map(([, name]) => name)].entries()) {
    user.changes[change](step);
    story.push(`${change}, ${user.job}`);
    const before = user.calls().length;
    const result = await perform(user.request(), user.space.folder);
    user.journals.set(user.job, result.journal);
    const faults = [...user.faultsIn(result, user.calls().slice(habits.isNamed ? 0 : before))];
    if (faults.length > 0) return { ...tally, faults: faults.map((fault) => `After ${story.join('; ')}: ${fault}`) };
    tally.ranges += user.checked;
    tally.reuses += Number(result.labelsUsed > user.calls().length - before);
  }
  return { ...tally, faults: [] };
}
