import { MOST_NESTING, MOST_ROW_CHARACTERS } from '../../../base/limits.ts';
import { InputError } from '../../../base/messages.ts';
import { wholeNumber } from '../../../base/wording.ts';

export interface JsonText {
  readonly text: string;
  readonly line: number;
}

/** Cuts a stream into its top-level objects, whether they stand one to a line, spread over lines, or in one array. */
export async function* jsonObjects(chunks: AsyncIterable<string>, name: string): AsyncGenerator<JsonText[]> {
  const fault = (line: number, what: string): InputError => new InputError(`${name}, line ${line}: ${what}`);
  let [line, depth, openLists] = [1, 0, 0];
  let [isInArray, isInString, isEscaped] = [false, false, false];
  // The object that is under way has this first line, and this text from earlier chunks.
  let [startLine, earlier] = [1, ''];

  function objectsIn(chunk: string): JsonText[] {
    const objects: JsonText[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk[at];
      if (isInString) {
        if (character === '\n') throw fault(line, 'a string is not closed on its line. Correct or delete the record.');
        if (character === '"' && !isEscaped) isInString = false;
        isEscaped = character === '\\' && !isEscaped;
      } else if (character === '\n') line++;
      else if (character === '{') {
        if (depth++ === 0) [start, startLine, openLists] = [at, line, 0];
      } else if (depth === 0) {
        if (character === (isInArray ? ']' : '[')) isInArray = !isInArray;
        else if (character !== ',' && character.trim() !== '')
          throw fault(line, 'a row must be a JSON object, such as {"text": "…"}. Correct or delete this line.');
      } else if (character === '[' || character === ']') openLists += character === '[' ? 1 : -1;
      else if (character === '"') isInString = true;
      else if (character === '}' && --depth === 0) {
        objects.push({ text: earlier + chunk.slice(start, at + 1), line: startLine });
        earlier = '';
      }
      if (depth + openLists > MOST_NESTING)
        throw fault(
          line,
          `the record is nested deeper than the limit of ${MOST_NESTING} levels. Flatten or delete it.`,
        );
    }
    if (depth > 0) earlier += chunk.slice(start);
    if (earlier.length <= MOST_ROW_CHARACTERS) return objects;
    throw fault(
      startLine,
      `the object runs on for more than the limit of ${wholeNumber(MOST_ROW_CHARACTERS)} characters. Close it, or give each row an object of its own.`,
    );
  }

  for await (const chunk of chunks) yield objectsIn(chunk);
  if (depth > 0)
    throw fault(startLine, 'the object is never closed, so the file may be cut short. Correct or delete the record.');
  if (isInArray) throw fault(line, 'the array is never closed, so the file may be cut short. Export it again.');
}
