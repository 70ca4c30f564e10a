import { InputError } from '../../common/input-error.ts';
import { MOST_NESTING, MOST_ROW_CHARACTERS } from '../../common/limits.ts';
import { wholeNumber } from '../../common/wording.ts';

export interface JsonText {
  readonly text: string;
  readonly line: number;
}

/** Cuts a stream into its top-level objects, whether they stand one to a line, spread over lines, or in one array. */
export async function* jsonObjects(chunks: AsyncIterable<string>, name: string): AsyncGenerator<JsonText[]> {
  const splitter = new Splitter(name);
  for await (const chunk of chunks) yield splitter.feed(chunk);
  splitter.finish();
}

class Splitter {
  private line = 1;
  private depth = 0;
  private openLists = 0;
  private isInArray = false;
  private isInString = false;
  private isEscaped = false;
  /** The object that is under way: its first line, and its text from earlier chunks. */
  private startLine = 1;
  private earlier = '';

  constructor(private readonly name: string) {}

  feed(chunk: string): JsonText[] {
    const objects: JsonText[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk[at];
      if (this.isInString) this.readInString(character);
      else if (character === '\n') this.line++;
      else if (character === '{') {
        if (this.depth++ === 0) [start, this.startLine, this.openLists] = [at, this.line, 0];
        this.checkNesting();
      } else if (this.depth === 0) this.readBetweenObjects(character);
      else if (character === '[' || character === ']') {
        this.openLists += character === '[' ? 1 : -1;
        this.checkNesting();
      } else if (character === '"') this.isInString = true;
      else if (character === '}' && --this.depth === 0) {
        objects.push({ text: this.earlier + chunk.slice(start, at + 1), line: this.startLine });
        this.earlier = '';
      }
    }
    if (this.depth > 0) this.earlier += chunk.slice(start);
    if (this.earlier.length > MOST_ROW_CHARACTERS) {
      throw this.fault(
        this.startLine,
        `the object runs on for more than the limit of ${wholeNumber(MOST_ROW_CHARACTERS)} characters. Close it, or give each row an object of its own.`,
      );
    }
    return objects;
  }

  finish(): void {
    if (this.depth > 0)
      throw this.fault(
        this.startLine,
        'the object is never closed, so the file may be cut short. Correct or delete the record.',
      );
    if (this.isInArray)
      throw this.fault(this.line, 'the array is never closed, so the file may be cut short. Export it again.');
  }

  private checkNesting(): void {
    if (this.depth + this.openLists > MOST_NESTING)
      throw this.fault(
        this.line,
        `the record is nested deeper than the limit of ${MOST_NESTING} levels. Flatten or delete it.`,
      );
  }

  private readInString(character: string): void {
    if (character === '\n')
      throw this.fault(this.line, 'a string is not closed on its line. Correct or delete the record.');
    if (character === '"' && !this.isEscaped) this.isInString = false;
    this.isEscaped = character === '\\' && !this.isEscaped;
  }

  private readBetweenObjects(character: string): void {
    if (character === (this.isInArray ? ']' : '[')) this.isInArray = !this.isInArray;
    else if (character !== ',' && character.trim() !== '')
      throw this.fault(this.line, 'a row must be a JSON object, such as {"text": "…"}. Correct or delete this line.');
  }

  private fault(line: number, what: string): InputError {
    return new InputError(`${this.name}, line ${line}: ${what}`);
  }
}
