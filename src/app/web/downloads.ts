// The files that the page offers. A request picks one from this list, and never names a path.

import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { exportRule } from '../../rule/export/export-rule.ts';
import { formatMatcher } from '../../rule/matcher/matcher.ts';
import type { Rule } from '../../rule/rule.ts';
import { formatRule } from '../../rule/rule-json.ts';
import type { AnyOutcome, FileSetting } from '../person/file-interview.ts';
import type { FileOffer } from './protocol.ts';

export interface Download extends FileOffer {
  /** The name that the browser is to save it under. */
  readonly name: string;
  content(): string | ReadableStream | Promise<string>;
}

const ENGINES = { duckdb: 'DuckDB', postgres: 'PostgreSQL', spark: 'Spark' } as const;

const download = (title: string, name: string, content: Download['content']): Download => ({
  title,
  href: name,
  name,
  content,
});

/** The rule is made only if it is asked for. */
export const ruleDownload = (noun: string, rule: () => Rule): Download =>
  download(`The ${noun}`, 'rule.json', () => formatRule(rule()));

export function downloadsOf(outcome: AnyOutcome, { product, savedIn, reportPage }: FileSetting): Download[] {
  const [path, rule] = [savedIn?.(), 'rule' in outcome ? outcome.rule : undefined];
  const files: Download[] = [];
  if (path !== undefined && (product === 'table' || product === 'matches')) {
    const content = (): ReadableStream => Readable.toWeb(createReadStream(path)) as ReadableStream;
    files.push({ title: 'The table', href: 'table', name: basename(path), content });
  }
  if (rule) files.push(ruleDownload(rule.kind === 'model' ? 'model' : 'rule', () => rule));
  if ('matcher' in outcome) files.push(download('The matcher', 'matcher.json', () => formatMatcher(outcome.matcher)));
  if (reportPage) files.push(download('The report', 'report.html', () => reportPage(outcome)));
  for (const to of Object.keys(ENGINES) as (keyof typeof ENGINES)[])
    if (rule && rule.kind !== 'model')
      files.push(download(`SQL for ${ENGINES[to]}`, `rule.${to}.sql`, () => exportRule(rule, { to })));
  return files;
}
