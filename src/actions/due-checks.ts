import { lutimesSync } from 'node:fs';
import { holderOf, release, tryLock } from '../files/lock.ts';
import { problemOf } from '../files/write-failure.ts';
import { attempt } from '../platform/errors.ts';
import { processName } from '../platform/processes.ts';
import { SECOND } from '../platform/time.ts';
import { changeTeam } from '../protocols/pairing/operations/team-write.ts';
import { isClosed, type Team } from '../protocols/pairing/teams.ts';
import { readRecord } from '../protocols/pairing/verification/record.ts';
import {
  checksLock,
  checksRequest,
  endRequest,
  type ChecksRequest,
} from '../protocols/pairing/verification/requests.ts';
import { keepMoving } from './auto.ts';
import { runVerification } from './verify.ts';

// The worker that runs the checks which popcorn has asked for by itself.

/** Whoever waits for the result must hear that there is none. */
function giveUp(team: Team, request: ChecksRequest, error: unknown): Promise<void> {
  return changeTeam(team, { evenIfClosed: true }, (write) => {
    endRequest(write, request);
    const command = readRecord(team)?.command;
    if (write.session.verification === null) return;
    const failure = `could not be run (${problemOf(error)})`;
    write.event('verification', {
      command: command ?? 'The verification',
      passed: false,
      failure,
      checks: request.id,
    });
  });
}

async function serve(team: Team, request: ChecksRequest, ending: AbortSignal): Promise<void> {
  const outdated = new AbortController();
  const watch = setInterval(() => {
    // A lock that is left untouched for a minute is taken over.
    attempt(() => lutimesSync(checksLock(team), new Date(), new Date()));
    if (checksRequest(team)?.id !== request.id || isClosed(team)) outdated.abort();
  }, SECOND / 2);
  try {
    await runVerification(team, { request, interruption: AbortSignal.any([ending, outdated.signal]) });
  } catch (error) {
    if (!ending.aborted && checksRequest(team)?.id === request.id) await giveUp(team, request, error);
  } finally {
    clearInterval(watch);
  }
}

/** Serves requests until none is left, unless another worker does. One that `ending` stops stays, for the next worker. */
export async function runDueChecks(team: Team, ending: AbortSignal): Promise<void> {
  const lock = checksLock(team);
  for (let request = checksRequest(team); request && !ending.aborted; request = checksRequest(team)) {
    if (!tryLock(lock)) return;
    try {
      if (checksRequest(team)?.id === request.id) await serve(team, request, ending);
      await keepMoving(team).catch(() => null);
    } finally {
      if (holderOf(lock)?.owner === processName()) release(lock);
    }
  }
}
