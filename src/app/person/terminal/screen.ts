import type { WriteStream } from 'node:tty';
import { stripVTControlCharacters, styleText } from 'node:util';
import { keyedClasses } from '../../../base/number-keys.ts';
import { clipped, printable } from '../../../base/wording.ts';
import { describeAuditProgress } from '../../../interview/courses/audit-progress.ts';
import type { Progress } from '../../../interview/interview.ts';
import type { Assessment } from '../../../interview/result.ts';
import { WITHDRAWN } from '../../../rule/describe-certificate.ts';
import { kindOf } from '../../../rule/kinds.ts';
import type { EarlierJob } from '../file-interview.ts';

/** What a prompt shows of a question. */
export interface Body {
  /** What is being asked about. */
  readonly place: string;
  readonly lines: readonly string[];
  readonly controls: readonly string[];
}

export interface Surroundings {
  readonly progress: Progress;
  readonly ruleLines: readonly string[];
  /** What the last key did. */
  readonly notice: string;
}

export const styled = (format: Parameters<typeof styleText>[0], text: string): string =>
  styleText(format, text, { stream: process.stderr });

/** Draws on the alternate screen, so that the terminal's history is as it was afterwards, and has pastes marked. */
export class Screen {
  constructor(private readonly output: WriteStream) {
    output.write('\x1b[?1049h\x1b[?25l\x1b[?2004h');
  }

  get width(): number {
    return this.output.columns || 80;
  }

  draw(body: Body, surroundings: Surroundings): void {
    const lines = this.linesOf(body, surroundings);
    // A row that is taller than the alternate screen would lose its top, so the ordinary screen shows it.
    const prefix = this.roomUnder(lines) < 0 ? '\x1b[?1049l\n' : '\x1b[?1049h\x1b[H\x1b[2J';
    this.output.write(`${prefix}${lines.join('\n')}\n`);
  }

  roomBeside(surroundings: Surroundings): number {
    return this.roomUnder(this.linesOf({ place: ' '.repeat(10), lines: [], controls: [] }, surroundings)) - 1;
  }

  private roomUnder(lines: readonly string[]): number {
    const plain = stripVTControlCharacters(lines.join('\n')).split('\n');
    return plain.reduce((room, line) => room - Math.ceil((line.length + 1) / this.width), this.output.rows || 24);
  }

  private linesOf({ place, lines: body, controls }: Body, { progress, ruleLines, notice }: Surroundings): string[] {
    const count = `Question ${progress.asked + 1}${progress.budget === undefined ? '' : ` of ${progress.budget}`}`;
    const { target, isAuditing } = progress;
    const standing = target && (isAuditing ? describeAuditProgress(target) : target.likelyMoreRange && target.outlook);
    return [
      `${styled('bold', count)}   ${styled('dim', place)}   ${printable(notice)}`,
      ...(progress.withdrawn.length > 0 ? [WITHDRAWN] : []),
      ...(target?.setback ? [printable(target.setback)] : []),
      ...(standing ? [styled('dim', printable(standing))] : []),
      ...(progress.question ? ['', styled('bold', printable(progress.question))] : []),
      '',
      ...body,
      '',
      ...controls,
      '',
      ...ruleLines.map((line) => styled('dim', clipped(line, this.width))),
    ];
  }

  drawChoice({ heading, facts, lastAnswers }: EarlierJob): void {
    const answers = lastAnswers.map(({ row, label }) => clipped(`  ${label}: ${row}`, this.width));
    const lines = [
      heading,
      '',
      ...facts,
      'The last answers:',
      ...answers,
      '',
      '[y] yes, go on   [n] no, this is another job',
    ];
    this.output.write(`\x1b[H\x1b[2J${lines.map(printable).join('\n')}\n`);
  }

  close(): void {
    this.output.write('\x1b[?2004l\x1b[?25h\x1b[?1049l');
  }
}

/** A class's name, with its description if it has one. */
export function classLine(name: string, descriptions: Progress['descriptions']): string {
  return printable(Object.hasOwn(descriptions, name) ? `${name}: ${descriptions[name]}` : name);
}

export function keyLines(
  classes: readonly (string | null)[],
  descriptions: Progress['descriptions'],
  width: number,
): string[] {
  const isDescribed = Object.keys(descriptions).length > 0;
  const keyed = keyedClasses(classes).map(({ key, name }) => `[${key}] ${classLine(name, descriptions)}`);
  const count = classes.filter(Boolean).length;
  if (count > keyed.length) keyed.push(`[/] search all ${count} classes`);
  const lines = classes.length === 0 ? ["No classes yet: press n and type this row's class."] : [];
  for (const entry of keyed) {
    const fits = !isDescribed && lines.length > 0 && lines[lines.length - 1].length + entry.length + 3 < width;
    lines.push(fits ? `${lines.pop()}   ${entry}` : entry);
  }
  return [...lines, '[n] new class   [s] skip   [u] undo   [q] save and quit'];
}

/** The rule in a few lines. */
export function sketchRule({ rule, coverage }: Assessment): string[] {
  return ['Rule so far:', ...kindOf(rule).summarise(rule, coverage, 5)];
}
