// The secrets of a team's links. They are kept in a file of their own, since a journal is made to be handed over.

import { readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { InputError } from '../../../base/messages.ts';
import { writeAtomically } from '../../../io/files/atomic-file.ts';
import { fileError } from '../../../io/files/file-errors.ts';
import { newSecret } from '../site.ts';

const secret = z.string().check(z.regex(/^[\w-]{24}$/));
const savedSchema = z.object({
  port: z.int(),
  isInUse: z.boolean(),
  starter: secret,
  members: z.array(z.tuple([z.string(), z.nullable(secret)])),
});

export class Links {
  private constructor(
    private readonly path: string,
    /** The port of the last run, on which the links were given out. */
    public port: number | undefined,
    /** Set from the start of a run until its end, so a run that finds it set follows one that was cut off. */
    public isInUse: boolean,
    readonly starter: string,
    /** A link that was withdrawn is null. */
    readonly members: Map<string, string | null>,
  ) {}

  /** Someone who is no longer among the `people` loses their link. */
  static async beside(journal: string, people: readonly string[]): Promise<Links> {
    const path = join(dirname(journal), `.${basename(journal)}.links`);
    // The file is made for its owner alone before any secret is put in it.
    const text = await writeFile(path, '', { flag: 'a', mode: 0o600 })
      .then(() => readFile(path, 'utf8'))
      .catch((error) => Promise.reject(fileError(error, 'write', path)));
    const saved = await Promise.resolve(text)
      .then(() => (text === '' ? undefined : savedSchema.parse(JSON.parse(text))))
      .catch(() => Promise.reject(new InputError(`${path} is damaged. Delete it, and give everyone their new link.`)));
    const known = new Map(saved?.members);
    const members = new Map(
      people.map((name) => [name, known.has(name) ? (known.get(name) as string | null) : newSecret()]),
    );
    return new Links(path, saved?.port, saved?.isInUse ?? false, saved?.starter ?? newSecret(), members);
  }

  async save(): Promise<void> {
    const { port, isInUse, starter, members } = this;
    await writeAtomically(this.path, `${JSON.stringify({ port, isInUse, starter, members: [...members] })}\n`);
  }
}
