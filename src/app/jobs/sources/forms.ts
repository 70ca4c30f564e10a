// The forms that a question takes for a program: a row that wants a class, or a record with candidates for its matches.

import { Failure, InputError, option } from '../../../base/messages.ts';
import { counted, quoted } from '../../../base/wording.ts';
import { askInPages, type CandidateLists } from '../../../interview/matching/candidate-lists.ts';
import { Skip } from '../../../interview/skip.ts';
import {
  CANDIDATE_REPLIES,
  classReplies,
  numbersInReply,
  type ReplyFormat,
  tagReplies,
} from '../../../io/services/reply-formats.ts';
import { declaredClass } from '../../../rule/class-spelling.ts';
import { schemeFor } from '../../../rule/label-scheme.ts';
import type { Row } from '../../../rule/rule.ts';
import type { Asked } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';

export type Reply = string | Skip | undefined;

/** A program, as a form sees it. */
export interface Respondent {
  /** It starts a sentence about one of its replies. */
  readonly gave: string;
  send(message: Row, records?: Asked['records']): Promise<Reply>;
}

export interface QuestionForm {
  /** The classes that a source chooses from, if any are known. */
  readonly classes: readonly string[];
  /** The option that names a table which stands in for a person. */
  readonly standIn: string;
  /** What an LLM is told. `key` is all that its answers depend on, apart from the prompt. */
  forLlm(): { readonly prompt: string; readonly format: ReplyFormat; readonly key: readonly string[] };
  /** Puts a question to a program, and gives the label that its replies amount to. */
  labelFrom(respondent: Respondent, row: Row, index: number): Promise<Reply>;
}

/** `ruleClasses` stand in for the declared classes in an audit. */
export function classForm(options: AnsweringOptions, ruleClasses: readonly string[] = []): QuestionForm {
  const { prompt, descriptions = {}, classes: declared, tags } = options;
  const classes = declared ?? ruleClasses;
  return {
    classes,
    standIn: option('answersFrom', 'COL'),
    forLlm() {
      if (!prompt?.trim())
        throw new InputError(`${option('llm')} needs ${option('prompt', 'TEXT')}, which says how to label a row.`);
      if (classes.length < 2)
        throw new InputError(
          `${option('llm')} needs the classes to choose from. Name at least two with ${option('classes', ['A', 'B'])}.`,
        );
      const names = classes.map((name) => name.trim());
      return { prompt, format: (tags ? tagReplies : classReplies)(names, descriptions), key: classes.toSorted() };
    },
    async labelFrom({ gave, send }, row) {
      const reply = await send(row);
      if (typeof reply !== 'string') return reply;
      const scheme = schemeFor(tags);
      const label = scheme.read(reply, classes);
      const stray = declared && scheme.partsOf(label).find((name) => declaredClass(declared, name) === undefined);
      if (stray === undefined) return label;
      throw new Failure(`${gave} ${quoted(stray)}, which ${option('classes')} does not name.`);
    },
  };
}

const USUAL_PROMPT = 'Decide which candidates describe the same real thing as the record.';

/** `listsOf` is called only once the run has begun. */
export function candidateForm(
  { prompt, question }: Pick<AnsweringOptions, 'prompt' | 'question'>,
  listsOf: () => CandidateLists,
  recordAt: (row: number) => Row,
): QuestionForm {
  return {
    classes: [],
    standIn: option('answersFile', 'FILE'),
    forLlm: () => ({
      prompt: prompt?.trim() || [USUAL_PROMPT, question ?? []].flat().join(' '),
      format: CANDIDATE_REPLIES,
      key: [],
    }),
    labelFrom: ({ gave, send }, _, index) =>
      askInPages(listsOf(), index, async (record, page) => {
        const candidates = Object.fromEntries(page.map((row, place) => [place + 1, recordAt(row)]));
        const { records } = listsOf();
        const places = [record, ...page].map((row): [number, number] => [records.sideOf(row), records.placeOf(row)]);
        const reply = await send({ record: recordAt(record), candidates }, places);
        if (reply instanceof Skip) return reply;
        if (reply?.toLowerCase() === 'skip') return undefined;
        // Printing an empty list is a natural way to say "none", and taking it for a skip would count it as an error.
        const numbers = numbersInReply(reply ?? '', page.length);
        if (numbers) return numbers.map((number) => number - 1);
        throw new Failure(
          `${gave} ${reply === undefined ? 'nothing' : quoted(reply)} for ${counted(page.length, 'candidate')}. It must give the numbers of those that are the same, from 1, or "none" or "skip".`,
        );
      }),
  };
}
