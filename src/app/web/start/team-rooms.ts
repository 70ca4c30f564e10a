// The servers of the teams whose jobs were opened from the first screen.

import { Hono } from 'hono';
import type { Team } from '../../../interview/team.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import type { Site } from '../site.ts';
import { openRoom } from '../team/open-room.ts';
import type { TeamRoom } from '../team/team-room.ts';

const CLOSED = new Hono().all('*', ({ text }) =>
  text(
    'This job has been closed, and your answers are saved. Whoever started it can open it again, or give you a link to another job.',
    410,
  ),
);

/** A closed job's links go on saying that it is closed, since silence would look like a breakdown. */
export class TeamRooms {
  /** By the folder that holds their answers, since jobs that share those share their links and their port. */
  private readonly closed = new Map<string, Site>();

  constructor(readonly host: string | undefined) {}

  async open(keeper: string, team: Team, fileInterview: FileInterview): Promise<TeamRoom> {
    await this.closed.get(keeper)?.close();
    this.closed.delete(keeper);
    return (await openRoom(team, fileInterview, { host: this.host })).room;
  }

  retire(keeper: string, room: TeamRoom): void {
    room.replacePages(CLOSED);
    this.closed.set(keeper, room.site);
  }

  async close(): Promise<void> {
    await Promise.all([...this.closed.values()].map((site) => site.close()));
  }
}
