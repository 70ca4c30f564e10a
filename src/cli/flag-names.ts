import { spell } from '../common/option-names.ts';

/** The options whose flags are not their names in lower case with dashes. */
const IRREGULAR = new Map([['hints', 'hint']]);

/** Users' text, which messages put in double quotes; or an option in backticks, perhaps with a value. */
const QUOTED_OR_OPTION = /"[^"\n]*"|`([a-z][a-zA-Z]*)(?:: (false|"[^"`]*"))?`/g;

/** The code below the command line names an option as a library user writes it. This rewrites it as its flag. */
export function withFlagNames(message: string): string {
  return spell(message).replace(QUOTED_OR_OPTION, (text, option?: string, value?: string) => {
    if (option === undefined) return text;
    const flag = IRREGULAR.get(option) ?? option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (value === undefined) return `--${flag}`;
    return value === 'false' ? `--no-${flag}` : `--${flag} ${value.slice(1, -1)}`;
  });
}
