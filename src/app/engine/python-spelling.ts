// How a message names an option or suggests a job to someone who writes Python.

import type { Spelling } from '../../base/messages.ts';
import { printable } from '../../base/wording.ts';
import { CLIENT_JOBS, pythonName, SET_BY_SOURCE } from './client-options.ts';

function literal(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${literal(key)}: ${literal(field)}`);
  return `{${fields.join(', ')}}`;
}

function argument(name: string, value?: unknown): string {
  if (name === 'web') return 'source="web"';
  const keyword = name === 'answersFrom' || name === 'answersFile' ? 'source' : pythonName(name);
  return value === undefined ? keyword : `${keyword}=${literal(value)}`;
}

/** `temporary` are paths that mean nothing once the job is over. `source` is the name of the function that answers. */
export function pythonSpelling(temporary: readonly string[], source: string | undefined): Spelling {
  return {
    option: ({ name, value }) => `\`${argument(name, value)}\``,
    job({ job, options }) {
      if (job === 'show') return '`print(rule)`';
      if (job === 'diff') return '`fewlabel.diff(old, new)`';
      if (job === 'check') return '`rule.check(table)`';
      const given = Object.entries(options).filter(
        ([name, value]) =>
          Object.hasOwn(CLIENT_JOBS[job], name) &&
          value !== undefined &&
          value.length !== 0 &&
          !temporary.includes(value),
      );
      const hasSource = job === 'learn' || given.some(([name]) => SET_BY_SOURCE.includes(name));
      const words = [
        ...(job === 'audit' ? ['rule', 'table'] : ['table']),
        ...(hasSource ? [] : [`source=${source === undefined ? '"web"' : /^\w+$/.test(source) ? source : '...'}`]),
        ...given.map(([name, value]) => argument(name, value)),
      ];
      return printable(`fewlabel.${job}(${words.join(', ')})`);
    },
  };
}
