import type { Command } from 'commander';
import { checkScope, staleReason, release, reserve } from '../../../actions/holds.ts';
import { loadBoard, type Board } from '../../../board/board.ts';
import { jsonTime } from '../../../board/status.ts';
import { duration } from '../../../platform/time.ts';
import type { Hold } from '../../../protocols/holds/hold.ts';
import { invasionsBy } from '../../../protocols/holds/incursions.ts';
import { overlaps } from '../../../protocols/holds/scope.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { checkLine } from '../../../protocols/pairing/operations/checks.ts';
import { agentRow, columns } from '../../columns.ts';
import { callersPlace, projectOf } from '../../options.ts';
import { print, printJson, printLines } from '../../output.ts';
import { remindOfDebts } from '../../reminders.ts';

interface ReserveOptions {
  readonly as: string;
  readonly ttl: number;
  readonly task?: string;
  readonly takeoverStale?: boolean;
}

export async function reserveScope(typed: string, options: ReserveOptions, command: Command): Promise<void> {
  const place = callersPlace(command);
  const scope = checkScope(projectOf(command), typed);
  const { takenOver, overlapped } = await reserve(place, {
    agent: options.as,
    scope,
    minutes: options.ttl,
    task: options.task === undefined ? null : checkLine(options.task, 'task'),
    takesOverStale: options.takeoverStale === true,
  });
  printLines([
    `Reserved ${scope} for ${options.ttl} minutes.`,
    ...takenOver.map((hold) => `Taken over from ${hold.agent}, who has been told.`),
    ...overlapped.map((hold) => `This is an incursion: it overlaps ${hold.agent}'s ${hold.scope}.`),
  ]);
  remindOfDebts(place, options.as);
}

export async function releaseScope(typed: string, { as }: { as: string }, command: Command): Promise<void> {
  const scope = checkScope(projectOf(command), typed);
  await release(callersPlace(command), as, scope);
  print(`Released ${scope}.`);
  remindOfDebts(callersPlace(command), as);
}

function holdRow(board: Board, hold: Hold, isInvading: boolean): string[] {
  const staleness = staleReason(board, hold);
  const left =
    hold.expiresAt === null || staleness !== null ? '' : `${duration(hold.expiresAt - board.now)} left`;
  const notes = [left, isInvading && 'INVADING', staleness !== null && `STALE: ${staleness}`];
  return [hold.scope, hold.agent, hold.source, notes.filter(Boolean).join(', ')];
}

export function printStatus({ scope, json }: { scope?: string; json?: boolean }, command: Command): void {
  const board = loadBoard(callersPlace(command));
  const within = scope === undefined ? null : checkScope(projectOf(command), scope);
  const holds = board.holds.filter((hold) => within === null || overlaps(hold.scope, within));
  const agents = board.agents.filter(
    ({ name }) => within === null || holds.some(({ agent }) => sameAgent(agent, name)),
  );
  const isInvading = (name: string): boolean => invasionsBy(board.incursions, name).length > 0;
  if (json) {
    printJson({
      agents: agents.map(({ name, role, liveness, lastHeartbeat }) => ({
        name,
        role,
        liveness,
        lastSeen: jsonTime(lastHeartbeat?.at),
        invading: isInvading(name),
      })),
      holds: holds.map(({ scope: held, agent, source, task, expiresAt }) => ({
        scope: held,
        agent,
        source,
        task,
        expiresAt: jsonTime(expiresAt),
      })),
    });
    return;
  }
  const invading = new Set(board.incursions.map((incursion) => incursion.invading));
  const rows = holds.map((hold) => holdRow(board, hold, invading.has(hold)));
  printLines([
    ...columns(
      agents.map((agent) => [...agentRow(agent, board.now), isInvading(agent.name) ? 'INVADING' : '']),
    ),
    ...(agents.length > 0 ? [''] : []),
    ...(rows.length > 0 ? columns(rows) : [`Nobody holds ${within ?? 'anything'}.`]),
  ]);
}
