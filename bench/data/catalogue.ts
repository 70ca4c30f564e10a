import { SCORES, TABLES } from './numbers.ts';
import { RECORDS } from './records.ts';
import type { Task } from './task.ts';
import { GUESSED, TAGGED, TEXTS } from './texts.ts';

export { GUESSED, RECORDS, SCORES, TABLES, TAGGED, TEXTS };

export const TASKS: readonly Task[] = [...TEXTS, ...TABLES, ...SCORES, ...GUESSED, ...TAGGED, ...RECORDS];

/** The names have spaces between them. */
export function tasksNamed(names: string): Task[] {
  return names.split(' ').map((name) => {
    const task = TASKS.find((one) => one.name === name);
    if (task === undefined) throw new Error(`There is no task ${name}.`);
    return task;
  });
}
