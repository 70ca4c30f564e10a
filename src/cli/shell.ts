import { printable } from '../common/wording.ts';

const forShell = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** A command that can be pasted into a shell. */
export function commandLine(words: readonly string[]): string {
  return printable(['fewlabel', ...words].map(forShell).join(' '));
}

/** The flag for a list of columns; nothing for an empty one. */
export function listFlag(role: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`--${role}`, names.map((name) => name.replaceAll(',', '\\,')).join(',')] : [];
}
