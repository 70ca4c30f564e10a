import type { FileInterview } from '../../sources/file-interview.ts';
import type { LoadFlags } from '../load.ts';

export interface SourceFlags extends LoadFlags {
  readonly web?: boolean;
  readonly port?: number;
  readonly answersCmd?: string;
  readonly llm?: string;
  readonly prompt?: string;
  readonly concurrency?: number;
  readonly timeout?: number;
  readonly budget?: number;
  readonly more?: number;
}

/** Where answers come from. */
export interface Source {
  /** As the journal records it. */
  readonly name: string;
  /** Resolves to any fields that it adds to the JSON output. */
  run(fileInterview: FileInterview): Promise<object | undefined>;
}
