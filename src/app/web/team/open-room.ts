import type { Team } from '../../../interview/team.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import { type Address, openSite } from '../site.ts';
import { Links } from './links.ts';
import { TeamRoom } from './team-room.ts';

/** Listens on the port of the team's last run, so that its links still work. It also gives the secret of the starter's link. */
export async function openRoom(
  team: Team,
  fileInterview: FileInterview,
  { host, port }: Address,
): Promise<{ room: TeamRoom; secret: string }> {
  const links = await Links.beside(fileInterview.plan.journalPath, team.setup.people);
  const site = await openSite({ host, port: port ?? links.port });
  // A team that was cut off in its work is not kept waiting for anyone to say that this is the same job.
  if (links.isInUse) fileInterview.earlierJob = undefined;
  [links.port, links.isInUse] = [site.port, true];
  await links.save().catch((error) => site.close().then(() => Promise.reject(error)));
  return { room: new TeamRoom(team, fileInterview, links, site), secret: links.starter };
}
