import { classOfKey } from '../../../base/number-keys.ts';
import { printable } from '../../../base/wording.ts';
import { tagSetOf } from '../../../rule/tags/tag-cells.ts';
import type { FileInterview } from '../file-interview.ts';
import { rowScreen } from './class-prompt.ts';
import { letterOf, type Prompt, usualAction } from './prompt.ts';
import { keyLines, styled } from './screen.ts';

/** Asks for all the tags of a row. */
export function tagPrompt(fileInterview: FileInterview): Prompt {
  return async (question, console) => {
    const { keys, descriptions } = fileInterview.interview.progress();
    const [{ draw, pick }, ticked] = [rowScreen(fileInterview, question, console), new Set<string>()];
    for (;;) {
      const tags = styled('bold', printable(tagSetOf(ticked)));
      draw([
        `Tags: ${tags}   A key adds or removes a tag, and [Enter] saves.`,
        ...keyLines(keys, descriptions, console.width),
      ]);
      const key = await console.read();
      const letter = letterOf(key);
      if (!key.isPasted && (key.name === 'return' || key.name === 'enter')) return { label: tagSetOf(ticked) };
      const action = usualAction(key) ?? (letter === 'n' || letter === '/' ? await pick(letter === 'n') : undefined);
      if (typeof action === 'string' || (action && action.label === undefined)) return action;
      const tag = action?.label ?? classOfKey(keys, letter);
      if (tag && !ticked.delete(tag)) ticked.add(tag);
    }
  };
}
