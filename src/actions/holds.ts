import { resolve } from 'node:path';
import { isStale } from '../board/agents.ts';
import { findAgent, loadBoard, type Board } from '../board/board.ts';
import { lastHeartbeat } from '../board/heartbeats.ts';
import { POPCORN } from '../protocols/messages/messages.ts';
import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { checkPaths } from '../protocols/pairing/operations/checks.ts';
import { isExpired, type Hold } from '../protocols/holds/hold.ts';
import { explanationCommand } from '../protocols/holds/needs.ts';
import { leadsOutside, normalScope, overlaps, sameScope } from '../protocols/holds/scope.ts';
import { appendToRegistry, registryPath } from '../protocols/holds/registry.ts';
import { Refusal } from '../platform/errors.ts';
import type { Batch } from '../files/batch.ts';
import { changeOwnFile } from '../files/own-folder.ts';
import { projectPath, type Project } from '../platform/project.ts';
import type { Place } from '../files/reading/load.ts';
import { duration, isoMillis, MINUTE } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import { inboxTeam } from '../protocols/messages/messages.ts';

export const HOLD_MINUTES = { usual: 120, least: 5, most: 1440 } as const;

/** A scope as every worktree names it. Relative ones start at the repository's top, wherever the agent stands. */
export function checkScope(project: Project, typed: string): string {
  checkPaths([typed]);
  const scope =
    typed.length > 1000 || typed.startsWith('~')
      ? null
      : projectPath(project, resolve(project.checkout, typed.trim()));
  if (scope === null || leadsOutside(scope)) {
    throw new Refusal(`${excerpt(typed)} is outside the repository. Give a path relative to its top.`);
  }
  return normalScope(scope);
}

/** Decides on a fresh board under the one lock that all holds share, so that of simultaneous requests one wins. */
export async function changeHolds<Result>(
  place: Place,
  change: (board: Board, batch: Batch) => Result,
): Promise<Result> {
  return changeOwnFile(place.root, registryPath(place), (batch) => change(loadBoard(place), batch));
}

/** The agent's name as the board spells it. One that is new is registered. */
export function enrol(board: Board, batch: Batch, name: string): string {
  const known = findAgent(board, name);
  if (!known && !sameAgent(name, LEAD)) {
    appendToRegistry(batch, board.files.team, { type: 'join', agent: name, role: null });
  }
  return known?.name ?? name;
}

/** An agent's first heartbeat is also its joining. */
export function enrolAlone(place: Place, name: string): Promise<void> {
  return changeHolds(place, (board, batch) => {
    enrol(board, batch, name);
  });
}

function inform(board: Board, batch: Batch, to: string, text: string): void {
  queueMessage(batch, {
    from: POPCORN,
    to,
    category: 'INFO',
    text,
    team: inboxTeam({ root: batch.root, team: board.files.team }),
  });
}

function endHold(board: Board, batch: Batch, { agent, scope, origin }: Hold, by: string): void {
  appendToRegistry(batch, board.files.team, { type: 'release', agent, scope, origin, by });
}

/** Why another agent may take the hold over, or null while it may not. */
export function staleReason(board: Board, hold: Hold): string | null {
  if (isExpired(hold, board.now)) return 'the hold has expired';
  // Inside a long tool call an agent is silent, and at work.
  if (findAgent(board, hold.agent)?.liveness === 'active') return null;
  const heartbeat = lastHeartbeat(board.heartbeats, hold.agent, board.now);
  if (!isStale(heartbeat, board.thresholds, board.now)) return null;
  return heartbeat
    ? `${hold.agent} has been silent for ${duration(board.now - heartbeat.at)}`
    : `${hold.agent} has never been heard from`;
}

export interface Reservation {
  readonly agent: string;
  readonly scope: string;
  readonly minutes: number;
  readonly task: string | null;
  readonly takesOverStale: boolean;
}

function takeOver(
  board: Board,
  batch: Batch,
  hold: Hold,
  { agent, scope, takesOverStale }: Reservation,
): void {
  const staleness = staleReason(board, hold);
  if (staleness === null) {
    throw new Refusal(
      `${hold.agent} holds ${scope} and is alive. Ask it to release the scope, or reserve a part of it.`,
    );
  }
  if (!takesOverStale) {
    throw new Refusal(`${hold.agent} holds ${scope}, but ${staleness}. Take it over with --takeover-stale.`);
  }
  endHold(board, batch, hold, agent);
  inform(
    board,
    batch,
    hold.agent,
    `${agent} has taken over ${scope}, because ${staleness}. It is no longer yours to edit.`,
  );
}

function announceIncursion(board: Board, batch: Batch, hold: Hold, { agent, scope }: Reservation): void {
  inform(
    board,
    batch,
    hold.agent,
    `Incursion: ${agent} has reserved ${scope}, which overlaps your ${hold.scope}.`,
  );
  inform(
    board,
    batch,
    agent,
    `Incursion: your ${scope} overlaps ${hold.agent}'s ${hold.scope}. Before you edit there: ${explanationCommand(agent, hold.agent)}`,
  );
}

function isRenewal({ holds, now }: Board, { agent, scope }: Reservation): boolean {
  return holds.some(
    (hold) =>
      hold.source === 'reservation' &&
      !isExpired(hold, now) &&
      sameAgent(hold.agent, agent) &&
      sameScope(hold.scope, scope),
  );
}

/** Holds a scope, and gives the holds that it took over and those that it overlaps. */
export async function reserve(
  place: Place,
  typed: Reservation,
): Promise<{ takenOver: Hold[]; overlapped: Hold[] }> {
  const { scope, minutes, task } = typed;
  if (!Number.isInteger(minutes) || minutes < HOLD_MINUTES.least || minutes > HOLD_MINUTES.most) {
    throw new Refusal(
      `--ttl must be a whole number of minutes from ${HOLD_MINUTES.least} to ${HOLD_MINUTES.most}.`,
    );
  }
  return changeHolds(place, (board, batch) => {
    const request = { ...typed, agent: enrol(board, batch, typed.agent) };
    const others = board.holds.filter((hold) => !sameAgent(hold.agent, request.agent));
    const takenOver = others.filter((hold) => sameScope(hold.scope, scope));
    for (const hold of takenOver) takeOver(board, batch, hold, request);
    const overlapped = others.filter(
      (hold) => !isExpired(hold, board.now) && !takenOver.includes(hold) && overlaps(hold.scope, scope),
    );
    const news = isRenewal(board, request) ? [] : overlapped;
    for (const hold of news) announceIncursion(board, batch, hold, request);
    appendToRegistry(batch, board.files.team, {
      type: 'reserve',
      agent: request.agent,
      scope,
      expires_at: isoMillis(board.now + minutes * MINUTE),
      task,
      overlaps: news.map((hold) => ({ agent: hold.agent, scope: hold.scope })),
    });
    return { takenOver, overlapped };
  });
}

export function release(place: Place, agent: string, scope: string): Promise<void> {
  return changeHolds(place, (board, batch) => {
    const holds = board.holds.filter((hold) => sameScope(hold.scope, scope));
    const own = holds.filter((hold) => sameAgent(hold.agent, agent));
    const reservation = own.find(({ source }) => source === 'reservation');
    if (reservation) endHold(board, batch, reservation, reservation.agent);
    else if (own[0]) {
      throw new Refusal(
        `${scope} is not a reservation. Give it up with ${own[0].source === 'claim' ? 'popcorn comms post RELEASE' : 'session task-release'}.`,
      );
    } else if (holds[0]) {
      throw new Refusal(
        `${holds[0].agent} holds ${scope}, and only its owner, or the lead from the console, can release it.`,
      );
    } else throw new Refusal(`${agent} has no reservation of ${scope}. See popcorn agent status.`);
  });
}

/** The lead's release, of any agent's hold. */
export function releaseAsLead(place: Place, hold: Hold): Promise<void> {
  return changeHolds(place, (board, batch) => {
    endHold(board, batch, hold, LEAD);
    inform(board, batch, hold.agent, `The lead has released your hold on ${hold.scope}.`);
  });
}
