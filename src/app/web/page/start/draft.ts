// A job as the person is setting it up, and the options that it comes to.

import { TAG_SETS } from '../../../../rule/label-scheme.ts';
import type { ClusterView, ColumnView, EarlierJobView, Options, PageJob, TableView } from '../../start/protocol.ts';
import { listIn } from './fields.tsx';
import type { Uses } from './table-card.tsx';

export interface Draft {
  /** The classes, as they were typed. */
  readonly typed: string;
  /** Set if a row can have several of them. */
  readonly tags?: true;
  /** The column that has classes, and the option that it is given to. With none, it only names them. */
  readonly column?: string;
  readonly columnAs?: 'label' | 'guess';
  /** The name of each cluster, by its place. */
  readonly names: readonly string[];
  /** For matching, the columns to compare. */
  readonly on: readonly string[];
  /** As a share. It is undefined for a job with no target. */
  readonly target?: number;
  /** The names of a team's members, as they were typed, and the share of rows that two of them answer. */
  readonly people: string;
  readonly overlap?: number;
  readonly more: Options;
}

export interface Setting {
  readonly job: PageJob;
  readonly table: TableView;
  readonly uses: Uses;
  readonly reading: Options;
  /** The job whose answers this one shares. */
  readonly earlier?: EarlierJobView;
}

const INPUTS = ['text', 'categories', 'numbers', 'score'] as const;

export const classColumns = ({ columns }: TableView): ColumnView[] =>
  columns.filter(({ values }) => values).sort((left, right) => Number(right.isLikeLabels) - Number(left.isLikeLabels));

export function firstDraft({ job, table, uses, earlier }: Setting): Draft {
  const { guess, label, question } = earlier?.options ?? {};
  const [column, columnAs] =
    job === 'audit'
      ? [classColumns(table)[0]?.name, 'guess']
      : guess
        ? [(guess as string[])[0], 'guess']
        : [label, label && 'label'];
  const on = table.columns.filter(({ name, isKey }) => !isKey && uses.get(name) !== 'hidden').map(({ name }) => name);
  return {
    typed: '',
    people: String(earlier?.options.people ?? ''),
    names: [],
    on,
    column,
    columnAs,
    target: job === 'count' ? 0.05 : 0.9,
    more: { question },
  } as Draft;
}

/** A cell that cannot be read names no tag here. A job that reads the column says what is wrong with it. */
function tagsNamedBy(cell: string): string[] {
  try {
    return TAG_SETS.partsOf(TAG_SETS.read(cell));
  } catch {
    return [];
  }
}

export function classesOf({ typed, names, column, tags }: Draft, { table, earlier }: Setting): string[] {
  const values = table.columns.find(({ name }) => name === column)?.values ?? [];
  const all = [
    ...((earlier?.options.classes as string[]) ?? (tags ? values.flatMap(tagsNamedBy) : values)),
    ...listIn(typed),
    ...names.map((name) => name.trim()),
  ];
  // Spellings that differ only in case are one class, and the first stands.
  return all.filter((name, at) => name && all.findIndex((other) => other?.toLowerCase() === name.toLowerCase()) === at);
}

/** A journal serves one set of inputs, so a job that shares one takes those of the earlier job. */
export function inputsOf({ column }: Pick<Draft, 'column'>, { uses, earlier }: Setting): Options {
  const inherited = INPUTS.filter((role) => earlier?.options[role]).map((role) => [role, earlier?.options[role]]);
  if (inherited.length > 0) return Object.fromEntries(inherited);
  const having = (role: string): string[] =>
    [...uses].flatMap(([name, use]) => (use === role && name !== column ? name : []));
  if (having('score').length > 0) return { score: having('score')[0] };
  return Object.fromEntries(INPUTS.map((role) => [role, having(role)]).filter(([, names]) => names.length > 0));
}

export function optionsOf(draft: Draft, setting: Setting, clusters: readonly ClusterView[]): Options {
  const [{ column, columnAs, names, on, target, more }, { job, uses, reading, earlier }] = [draft, setting];
  const show =
    earlier?.options.show ?? [...uses].flatMap(([name, use]) => (use === 'hidden' || name === column ? [] : name));
  const people = listIn(draft.people);
  const common = { ...reading, ...more, show, ...(people.length > 0 && { people, overlap: draft.overlap }) };
  if (job === 'match') return { ...common, on, precision: target, recall: target };
  if (job === 'audit') return { ...common, guess: [column], tags: draft.tags, accuracy: target };
  const classes = classesOf(draft, setting);
  const wordsOf = (name: string): string[] =>
    clusters.flatMap(({ words }, at) => (names[at]?.trim().toLowerCase() === name.toLowerCase() ? words : []));
  const hints = classes.map((name) => [name, wordsOf(name)] as const).filter(([, words]) => words.length > 0);
  return {
    ...common,
    ...inputsOf(draft, setting),
    ...(columnAs && { [columnAs]: columnAs === 'guess' ? [column] : column }),
    tags: draft.tags,
    classes: classes.length > 0 ? classes : undefined,
    hints: hints.length > 0 ? Object.fromEntries(hints) : undefined,
    [job === 'count' ? 'within' : 'accuracy']: target,
  };
}
