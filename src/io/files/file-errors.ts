import { InputError } from '../../base/messages.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  ENOTDIR: 'part of the path is not a folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'permission is denied. Change its permissions, or use another path',
  EPERM: 'permission is denied. Close any program that has it open, or use another path',
  EBUSY: 'another program has it open. Close it there, or use another path',
  ENOSPC: 'the disk is full. Make room, or use another path',
  EDQUOT: 'your share of the disk is used up. Make room, or use another path',
  EFBIG: 'it would be larger than the system allows. Use another disk',
  EROFS: 'the disk is read-only. Use another path',
};

/** Turns a file system's refusal into advice. Other errors pass through. */
export function fileError(error: unknown, verb: 'read' | 'write', path: string): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
  return cause === undefined ? error : new InputError(`Cannot ${verb} ${path}: ${cause}.`);
}
