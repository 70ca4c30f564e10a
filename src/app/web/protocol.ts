// What the page and its server say to each other.

import * as z from 'zod/mini';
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

export interface Ending {
  readonly isCertified: boolean;
  /** Set if there was a target, and it was not certified. */
  readonly isShort: boolean;
  /** What was written and where. It is absent if that failed, and the state's `fault` says why. */
  readonly saved?: string;
  readonly headline: string;
  readonly details: readonly string[];
  /** A table, as text. */
  readonly byClass?: string;
  readonly mistakes: readonly (RowView & { readonly prediction?: string })[];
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
  /** Where an audit stands, in words. */
  readonly auditStatus?: string;
  /** Set while a correction keeps a certificate withdrawn. */
  readonly alert?: string;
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
  z.object({ action: z.literal('go-on') }),
  z.object({ action: z.literal('keep'), index: z.int(), label: z.string() }),
  z.object({ action: z.literal('teach'), token: written, label: z.string() }),
  z.object({ action: z.enum(['ban', 'forget', 'unpin']), token: written }),
  z.object({ action: z.literal('pin'), token: written, label: z.string(), points: z.number() }),
  z.object({ action: z.literal('rename'), from: z.string(), to: z.string() }),
]);

export type Change = z.output<typeof changeSchema>;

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
