// What the page and its server say to each other.

import * as z from 'zod/mini';
import type { MemberAgreement } from '../../data/team/agreement.ts';
import type { Progress } from '../../interview/interview.ts';
import { anyTokenSchema } from '../../rule/schema.ts';
import type { EarlierJob, FileSetting } from '../person/file-interview.ts';
import type { MatchView } from '../person/match-views.ts';
import type { Preview } from '../person/preview/preview.ts';
import type { OpenDoubt } from './doubt-review.ts';

export interface CellView {
  readonly column: string;
  readonly value: string;
  readonly isInput: boolean;
  /** For a number column: the shares of the rows whose number is less, and is at most this one. */
  readonly place?: readonly [number, number];
}

export interface RowView {
  readonly index: number;
  readonly cells: readonly CellView[];
  /** Null for a skip; absent if the row was not answered. */
  readonly label?: string | null;
}

/** Bars on one scale from 0 to `most`. Each has a value, a range or both, and may have a target. */
export interface Chart {
  readonly title: string;
  readonly most: number;
  readonly bars: readonly {
    readonly name: string;
    readonly text: string;
    readonly value?: number;
    readonly range?: readonly [number, number];
    readonly target?: number;
  }[];
}

export interface FileOffer {
  readonly title: string;
  readonly href: string;
}

export interface Ending {
  readonly isCertified: boolean;
  /** Set if there was a target, and it was not certified. */
  readonly isShort: boolean;
  /** What was written and where. It is absent if that failed, and the state's `fault` says why. */
  readonly saved?: string;
  readonly headline: string;
  /** The answers that this job used, which may be fewer than its journal holds. */
  readonly answers: number;
  /** The figures that the result rests on. */
  readonly facts: readonly (readonly [figure: string, meaning: string])[];
  /** The certificate in words that can be quoted. */
  readonly wording?: string;
  readonly details: readonly string[];
  readonly warnings: readonly string[];
  readonly charts: readonly Chart[];
  /** A table, whose first row is its header. */
  readonly byClass?: readonly (readonly string[])[];
  /** The classes that the result's rows can be filtered by. It is absent while those are hidden. */
  readonly classes?: readonly (readonly [name: string, rows: number])[];
  readonly mistakes: readonly (RowView & { readonly prediction?: string })[];
  /** How many mistakes there are, of which those are the first. */
  readonly mistakeCount: number;
  readonly files: readonly FileOffer[];
}

export interface ResultQuery {
  /** The class to list. */
  readonly only?: string;
  /** With `doubt`, the least sure rows come first. */
  readonly order?: string;
  readonly start: number;
}

export interface ResultRows {
  readonly heading: string;
  readonly columns: readonly string[];
  readonly hasDoubts: boolean;
  /** The rows that pass the filter, and how many a page holds. */
  readonly total: number;
  readonly size: number;
  readonly rows: readonly {
    readonly index: number;
    /** Its number in its file, with the side of that file if there are two. */
    readonly place: string;
    readonly cells: readonly string[];
    readonly label?: string;
    readonly remark?: string;
  }[];
}

/** What a job that was started on the page knows of its place there. */
export interface Home {
  readonly title: string;
  /** The command that would repeat it. */
  readonly command: string;
  /** The jobs that follow naturally, as links to the first screen. */
  readonly next: readonly FileOffer[];
}

export interface Asked {
  readonly question: RowView;
  match?: MatchView;
}

export interface TeamView {
  readonly members: readonly {
    readonly name: string;
    /** Skips are counted apart, as the report counts them. */
    readonly answers: number;
    readonly skips: number;
    /** How many of the answers came after the audit had ended. */
    readonly late: number;
    readonly agreement?: MemberAgreement;
    /** It is absent if their link was withdrawn, or they are no longer among the people. */
    readonly address?: string;
    readonly isInvited: boolean;
    readonly isPresent: boolean;
    readonly isSetAside: boolean;
  }[];
  readonly sentences: readonly string[];
  /** How many disagreements await a decision, and the first of them. */
  readonly undecided: number;
  readonly disputes: readonly (RowView & {
    readonly opinions: readonly Readonly<Record<'name' | 'label' | 'gist', string>>[];
  })[];
}

export interface PageState extends Omit<Progress, 'question' | 'withdrawn'> {
  /** Goes up with each change, so that a stale tab cannot answer or undo twice. */
  readonly version: number;
  readonly question?: RowView;
  /** The question again, if it is about matches. */
  readonly match?: MatchView;
  /** What is being asked of each row, if that was given. */
  readonly asking?: string;
  /** Until the person has chosen to go on with it, there is no question. */
  readonly earlierJob?: EarlierJob;
  /** With many classes: those to offer first, the likeliest first. They stay as they are while the question is open. */
  readonly suggestions: readonly string[];
  /** Set if a row has any number of the classes. */
  readonly tags?: true;
  readonly canRedo: boolean;
  /** Set once the interview has been finished, from any tab. */
  readonly finished?: string;
  /** The columns that are learned from. The first `texts` of them hold words, and the last `numbers` hold numbers. */
  readonly inputs: { readonly columns: readonly string[]; readonly texts: number; readonly numbers: number };
  readonly ending?: Ending;
  /** Why no question can be put, if something has gone wrong. */
  readonly fault?: string;
  /** What a person should know of the table and the journal before answering. */
  readonly warnings: readonly string[];
  readonly product: NonNullable<FileSetting['product']>;
  /** It is false for a count, a comparison, and a job that reads only guesses. */
  readonly hasRule: boolean;
  readonly isLearning: boolean;
  readonly canTeach: boolean;
  readonly home?: Home;
  /** Set for whoever started a team's job. */
  readonly team?: TeamView;
  /** Set for a member of a team, with the rows that follow their open one, or the reason why there is none. */
  readonly member?: { readonly name: string; readonly upcoming: readonly Asked[]; readonly waiting?: string };
  /** Set while the result so far is shown, though questions are left. */
  readonly isPaused: boolean;
  readonly sharesSoFar?: Chart;
  /** Set while a correction keeps a certificate withdrawn. */
  readonly alert?: { readonly text: string; readonly canUndo: boolean };
  /** What a member should know before they change an answer. */
  readonly caution?: string;
}

const written = z.union([z.string(), anyTokenSchema]);

export const changeSchema = z.discriminatedUnion('action', [
  z.object({
    action: z.enum(['answer', 'label']),
    index: z.int(),
    label: z.nullable(z.string()),
    /** For a question about matches: the candidates that are the same, from which the server makes the label. */
    ticked: z.optional(z.readonly(z.array(z.int()))),
  }),
  z.object({ action: z.literal('undo') }),
  z.object({ action: z.literal('redo') }),
  z.object({ action: z.literal('restore') }),
  z.object({ action: z.literal('go-on') }),
  z.object({ action: z.literal('pause'), isOn: z.boolean() }),
  z.object({ action: z.enum(['link', 'set-aside']), name: z.string(), isOn: z.boolean() }),
  z.object({ action: z.literal('keep'), index: z.int(), label: z.string() }),
  z.object({ action: z.literal('teach'), token: written, label: z.string() }),
  z.object({ action: z.enum(['ban', 'forget', 'unpin']), token: written }),
  z.object({ action: z.literal('pin'), token: written, label: z.string(), points: z.number() }),
  z.object({ action: z.literal('rename'), from: z.string(), to: z.string() }),
]);

export type Change = z.output<typeof changeSchema>;

export type TeamChange = Extract<Change, { name: string }>;
export type JournalChange = Exclude<Change, TeamChange | { action: 'go-on' | 'pause' }>;

export interface Changed {
  readonly state: PageState;
  /** Why the change was not made, if it was not. */
  readonly refusal?: string;
  /** What an undo or a redo did. */
  readonly remark?: string;
}

export interface Finished {
  /** What was saved, or why nothing was. */
  readonly message: string;
}

export interface RowList {
  readonly rows: readonly RowView[];
  readonly total: number;
}

export interface PagePreview extends Preview {
  /** The doubted answers that have not been dealt with. */
  readonly openDoubts: readonly OpenDoubt[];
}

export type { Preview };
