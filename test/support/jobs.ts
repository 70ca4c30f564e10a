import { onTestFinished } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { runJob } from '../../src/node.ts';
import { workspace } from './workspace.ts';

/**
 * A workspace that is the working folder until the test ends. Its `job` runs in this process, which is far quicker than a
 * command, and adds the `notes` to the result.
 */
export function jobspace(files) {
  const [home, space] = [process.cwd(), workspace(files)];
  process.chdir(space.folder);
  onTestFinished(() => process.chdir(home));
  async function job(name, options) {
    const notes = [];
    const result = await runJob(name, options, { onNote: (note) => notes.push(note) });
    return { ...result, notes: notes.join('\n') };
  }
  return { ...space, job };
}

/** Rows whose `truth` is "yes" over a score of `cutoff`, except for a share that is flipped at random. */
export function scoredRows(count, { flipped = 0, cutoff = 0.5 } = {}) {
  const random = randomStream('scored rows');
  return Array.from({ length: count }, (_, id) => {
    const score = Number(random().toFixed(4));
    return { id, score, truth: score >= cutoff !== random() < flipped ? 'yes' : 'no' };
  });
}

/** Answers an interview's questions until it ends, or until its progress is `enough`. */
export async function answerUntil(interview, answerer, enough = () => false) {
  for (let question = await interview.next(); question; question = await interview.next()) {
    if (enough(interview.progress())) return;
    await interview.answer(question, answerer(question.row));
  }
}
