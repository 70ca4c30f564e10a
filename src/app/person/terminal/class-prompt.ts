import { classOfKey } from '../../../base/number-keys.ts';
import { printable } from '../../../base/wording.ts';
import type { Question } from '../../../interview/interview.ts';
import type { FileInterview } from '../file-interview.ts';
import { Picker } from './picker.ts';
import { type Action, type Console, letterOf, type Prompt, usualAction } from './prompt.ts';
import { keyLines, styled } from './screen.ts';

const cellLines = (cell: unknown): string => String(cell).split(/\r?\n/).map(printable).join('\n  ');

/** Shows a row over some controls, and finds a class for it by typing. */
export function rowScreen(
  fileInterview: FileInterview,
  question: Question,
  console: Console,
): { draw(controls: readonly string[]): void; pick(preferNew: boolean): Promise<Action | undefined> } {
  const { keys: classes, descriptions } = fileInterview.interview.progress();
  const cells = fileInterview
    .columnsFor(question)
    .map((column) => `${styled('cyan', `${printable(column)}:`)} ${cellLines(question.row[column])}`);
  const draw = (controls: readonly string[]): void =>
    console.draw({
      place: `row ${question.index + 1}`,
      lines: cells.length > 12 ? [cells.join('   ')] : cells,
      controls,
    });

  async function pick(preferNew: boolean): Promise<Action | undefined> {
    const names = classes.filter((name) => name !== null);
    const picker = new Picker(names, preferNew, descriptions);
    for (;;) {
      draw(picker.lines());
      const key = await console.read();
      if (key.name === 'quit') return 'quit';
      if (key.name === 'escape') return undefined;
      const label = key.isPasted && key.text === '' ? undefined : picker.press(key);
      if (label !== undefined) return { label };
    }
  }

  return { draw, pick };
}

/** Asks for the class of a row. */
export function classPrompt(fileInterview: FileInterview): Prompt {
  return async (question, console) => {
    const { keys: classes, descriptions } = fileInterview.interview.progress();
    const { draw, pick } = rowScreen(fileInterview, question, console);
    for (;;) {
      draw(keyLines(classes, descriptions, console.width));
      const key = await console.read();
      const [letter, usual] = [letterOf(key), usualAction(key)];
      if (usual) return usual;
      const label = classOfKey(classes, letter);
      if (label) return { label };
      const picked = letter === 'n' || letter === '/' ? await pick(letter === 'n') : undefined;
      if (picked !== undefined) return picked;
    }
  };
}
