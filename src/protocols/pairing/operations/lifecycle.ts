import { writeFileSync } from 'node:fs';
import { Failure, Refusal } from '../../../platform/errors.ts';
import { exists } from '../../../files/read.ts';
import { KB } from '../../../platform/limits.ts';
import { isOneOf } from '../../../platform/lists.ts';
import { filesOf } from '../../../files/reading/files.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { jsonText } from '../../../platform/validate.ts';
import { excerpt } from '../../../platform/words.ts';
import { ACTIVE_TEAM, EDIT_LOG, FILES, GATE_KINDS, SEAT_KINDS, VERIFICATION } from '../files.ts';
import { closeReasons, lacksRetroFile } from '../rules/close-check.ts';
import { MODES, type Mode } from '../session.ts';
import { activeTeam } from '../teams.ts';
import { changeTeam, type Actor, type TeamWrite } from './team-write.ts';

export const CLOSE_OUT_KINDS = [
  ...SEAT_KINDS,
  ...GATE_KINDS,
  FILES.retroRequested,
  FILES.retros,
  FILES.handoffs,
  FILES.compactPending,
  FILES.compactStop,
  FILES.retroFile,
];

/** Reading these looks at all of the project's code, when the team has a verification that passed. */
export const CLOSE_CHECK_KINDS = [...CLOSE_OUT_KINDS, VERIFICATION];

export function checkMode(typed: string): Mode {
  const mode = typed.trim().toLowerCase();
  if (isOneOf(MODES, mode)) return mode;
  throw new Refusal(`${JSON.stringify(excerpt(typed, 40))} is not a mode. Use subagent or team.`);
}

export async function setMode(actor: Actor, typed: string): Promise<void> {
  const mode = checkMode(typed);
  await changeTeam(actor, { reads: [] }, (write) => {
    write.batch.replace(write.path('.runtime-mode'), `${mode}\n`);
    write.event('mode', { mode });
  });
}

/** Sets an empty marker file. False when it was there already. */
function setMarker(write: TeamWrite, name: string, event: string): boolean {
  if (exists(write.batch.root, write.path(name))) return false;
  write.batch.replace(write.path(name), '');
  write.event(event, {});
  return true;
}

export function markRetrosRequested(write: TeamWrite): boolean {
  return setMarker(write, '.retro-requested', 'retro_request');
}

export function markShutdown(write: TeamWrite): boolean {
  return setMarker(write, '.shutdown', 'shutdown');
}

export async function closeTeam(actor: Actor, isForced: boolean): Promise<void> {
  const access = { reads: [...CLOSE_CHECK_KINDS, FILES.edits], tailBytes: KB, changesSeats: true };
  await changeTeam(actor, access, (write) => {
    const { session, batch } = write;
    const faults = closeReasons(session).map(({ text }) => text);
    if (lacksRetroFile(session)) {
      faults.push(`${session.folder}/RETRO.md needs at least 5 lines. Draft it with: popcorn retro draft`);
    }
    if (!isForced && faults.length > 0) {
      throw new Failure(['The session cannot be closed yet:', ...faults].join('\n  '));
    }

    const { mode } = session;
    batch.replace(
      write.path('.closed.json'),
      jsonText({ closed_at: isoSeconds(write.now), runtime_mode: mode, close_check_skipped: isForced }),
    );
    write.event('session_close', { runtime_mode: mode, forced: isForced });
    const active = activeTeam(actor.root);
    if (active === actor.team) batch.remove(ACTIVE_TEAM);
    // The edit log is shared, and is another team's if that one is active. It is emptied in place, as hooks may have it open.
    const isUnusable = filesOf(session.files, FILES.edits).some(
      ({ path, fault }) => path === EDIT_LOG && fault !== null,
    );
    if (!isUnusable && (active ?? actor.team) === actor.team) {
      batch.step(EDIT_LOG, (target) => () => writeFileSync(target, ''));
    }
  });
}
