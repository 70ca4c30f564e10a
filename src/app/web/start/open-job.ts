// One of the first screen's jobs, from its start until it is closed.

import { once } from 'node:events';
import type { Hono } from 'hono';
import { jobCall, type Spelling, spell, templateOf } from '../../../base/messages.ts';
import type { Host } from '../../jobs/host.ts';
import { execute } from '../../jobs/run-job.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import { jobApp } from '../job-routes.ts';
import { PageController } from '../page-controller.ts';
import type { Home } from '../protocol.ts';
import { exposureOf } from '../site.ts';
import type { JobFolder } from './job-folder.ts';
import { JOB_WORDS, type PageJob } from './protocol.ts';
import type { TeamRooms } from './team-rooms.ts';

const NEXT_JOBS: Record<PageJob, readonly PageJob[]> = {
  label: ['ask'],
  ask: ['label'],
  audit: ['label'],
  count: ['label', 'ask'],
  match: [],
};

export interface OpenJob {
  readonly folder: JobFolder;
  readonly app: Hono;
  /** It settles once the job has saved what it has, and ended. */
  readonly ended: Promise<void>;
  close(): Promise<void>;
}

function homeOf({ name, request: { job } }: JobFolder, command: string): Home {
  const next = NEXT_JOBS[job].map((other) => ({
    title: job === 'audit' ? 'Mend the column' : JOB_WORDS[other].title,
    href: `../#${new URLSearchParams({ job: other, after: name })}`,
  }));
  return { title: JOB_WORDS[job].title, command, next };
}

/** It resolves when the first question is ready, and rejects if the job fails before that. */
export async function openJob(folder: JobFolder, host: Host, spelling: Spelling, rooms: TeamRooms): Promise<OpenJob> {
  const [options, { job }, closing] = [await folder.options(), folder.request, new AbortController()];
  const home = homeOf(
    folder,
    spell(jobCall(job, options.people ? { ...options, web: true, host: rooms.host } : options), host.spelling),
  );
  let [isOpen, onOpen] = [false, (_: Hono): void => {}];

  async function servePage(fileInterview: FileInterview): Promise<void> {
    const { save, warnings } = fileInterview.plan;
    const notes = [...warnings];
    async function saveBesideEdits(...outcome: Parameters<typeof save>): Promise<void> {
      notes.push(...(await folder.keepEdits()));
      await save(...outcome).finally(() => folder.noteWritten());
    }
    Object.assign(fileInterview.plan, { save: saveBesideEdits, warnings: notes });
    const { team } = fileInterview;
    const room = team && (await rooms.open(folder.keeper, team, fileInterview));
    if (room) notes.push(...exposureOf(rooms));
    const controller = new PageController(fileInterview, {
      home,
      room,
      onStanding: (ending) => folder.noteEnding(ending),
    });
    await controller.start();
    isOpen = true;
    onOpen(jobApp(controller, () => closing.abort()));
    if (!closing.signal.aborted) await once(closing.signal, 'abort');
    if (room) rooms.retire(folder.keeper, room);
    await controller.close();
    // The page has saved each result that it reached. Leaving is not finishing, so an open audit stays open.
    throw closing.signal.reason;
  }

  const quiet: Host = { ...host, spelling, servePage, note: () => {}, warn: () => {} };
  const running = execute(job, { ...options, web: true }, quiet);
  const ended = running.then(
    () => {},
    (error) => void (isOpen && error !== closing.signal.reason && host.warn([templateOf(error)])),
  );
  const app = await new Promise<Hono>((resolve, reject) => {
    onOpen = resolve;
    running.catch(reject);
  });
  return {
    folder,
    app,
    ended,
    close() {
      closing.abort();
      return ended;
    },
  };
}
