import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, Refusal } from '../../../platform/errors.ts';
import { confined } from '../../../files/confine.ts';
import {
  ABANDONED_AFTER,
  keepTrying,
  LOCK_ENDING,
  release,
  tryLock,
  type Holder,
} from '../../../files/lock.ts';
import { WriteRefusal } from '../../../files/write-failure.ts';
import { teamFolder } from '../../../platform/project.ts';
import { SECOND } from '../../../platform/time.ts';
import type { Team } from '../teams.ts';

// There are two locks. Every write of ours takes the write lock, which names its owner. A change of
// seats also takes the reference script's lock, a bare folder, and never holds one while it waits
// for the other. So appends go on while the script holds its lock.

export const SEAT_LOCK = '.px-session-lock';
export const WRITE_LOCK = `.write${LOCK_ENDING}`;
const SEAT_TIMEOUT = 4 * SECOND;
const SEATS_NOTE = 'seats';

/** Whether the owner of the write lock also made the seat lock, as it does at once or not at all. */
export function ownsSeatLock({ owner, since }: Holder, seatLock: string): boolean {
  const madeAt = lstatSync(seatLock, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
  return owner.endsWith(` ${SEATS_NOTE}`) && madeAt >= since && madeAt - since < 2 * SECOND;
}

function trySeatLock(seatLock: string): boolean {
  const madeAt = lstatSync(seatLock, { throwIfNoEntry: false })?.mtimeMs;
  if (madeAt !== undefined && Date.now() - madeAt > ABANDONED_AFTER) release(seatLock);
  try {
    mkdirSync(seatLock);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw new WriteRefusal(seatLock, dirname(seatLock), error);
  }
}

/** Runs `action`, which must not be async, as the team's only popcorn writer. */
export function withTeamLock<Result>(
  { root, team }: Team,
  changesSeats: boolean,
  action: () => Result,
): Promise<Result> {
  const folder = confined(root, teamFolder(team));
  const [writeLock, seatLock] = [join(folder, WRITE_LOCK), join(folder, SEAT_LOCK)];
  const onTakeover = (holder: Holder): void => {
    if (ownsSeatLock(holder, seatLock)) release(seatLock);
  };
  let refusedSince: number | undefined;
  return keepTrying(`the lock of team ${team}`, () => {
    if (!tryLock(writeLock, { note: changesSeats ? SEATS_NOTE : '', onTakeover })) return null;
    try {
      if (!changesSeats) return { result: action() };
      if (!trySeatLock(seatLock)) {
        refusedSince ??= Date.now();
        if (Date.now() - refusedSince < SEAT_TIMEOUT) return null;
        throw new Refusal(
          `Another command holds ${teamFolder(team)}/${SEAT_LOCK}. Try again; a lock untouched for a minute is taken over.`,
        );
      }
      try {
        return { result: action() };
      } finally {
        release(seatLock);
      }
    } finally {
      release(writeLock);
    }
  });
}
