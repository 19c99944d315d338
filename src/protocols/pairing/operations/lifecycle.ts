import { cpSync, linkSync, rmSync } from 'node:fs';
import { attempt, Failure, Refusal } from '../../../platform/errors.ts';
import { confined } from '../../../files/confine.ts';
import { exists, readText } from '../../../files/read.ts';
import { KB } from '../../../platform/limits.ts';
import { isOneOf } from '../../../platform/lists.ts';
import { fileOf, filesByPath } from '../../../files/reading/files.ts';
import { FLAT_TEAM } from '../../../platform/project.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { jsonText } from '../../../platform/validate.ts';
import { excerpt } from '../../../platform/words.ts';
import { ACTIVE_TEAM, EDIT_HISTORY, EDIT_LOG, FILES } from '../files.ts';
import { accumulateRetro } from '../retros.ts';
import { closeReasons, lacksRetroFile, type CloseCode } from '../rules/close-check.ts';
import { MODES, type Mode } from '../session.ts';
import { summaryOf } from '../summary.ts';
import { activeTeam } from '../teams.ts';
import { changeTeam, type Actor, type TeamWrite } from './team-write.ts';
import { isSeparate } from '../../../files/home.ts';

export function checkMode(typed: string): Mode {
  const mode = typed.trim().toLowerCase();
  if (isOneOf(MODES, mode)) return mode;
  throw new Refusal(`${JSON.stringify(excerpt(typed, 40))} is not a mode. Use subagent or team.`);
}

export async function setMode(actor: Actor, typed: string): Promise<void> {
  const mode = checkMode(typed);
  await changeTeam(actor, {}, (write) => {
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

/** Moves the shared edit log into the team's folder, and leaves an empty one. */
function keepEditHistory({ batch, session }: TeamWrite): void {
  const shared = filesByPath(session.files, FILES.edits).get(EDIT_LOG);
  if (shared?.fault) return;
  const history = `${session.folder}/${EDIT_HISTORY}`;
  const hasEdits = shared?.doc && (shared.doc.lines > 0 || shared.doc.rest !== '');
  if (hasEdits && exists(batch.root, history)) batch.append(history, readText(batch.root, EDIT_LOG) ?? '');
  else if (hasEdits) {
    batch.step(history, (target, undos) => {
      undos.push(() => rmSync(target, { force: true }));
      // A link takes no room, and keeps the time of the last write, from which the lines' dates are counted.
      const log = confined(batch.root, EDIT_LOG);
      if (!attempt(() => (linkSync(log, target), true))) cpSync(log, target, { preserveTimestamps: true });
      return () => undefined;
    });
  }
  batch.replace(EDIT_LOG, '');
}

/** Closes the team, and gives its technical summary. What is `excused` does not stop that. */
export async function closeTeam(
  actor: Actor,
  isForced: boolean,
  excused: readonly CloseCode[] = [],
): Promise<string> {
  const access = { tailBytes: KB, changesSeats: true };
  return changeTeam(actor, access, (write) => {
    const { session, batch } = write;
    const faults = closeReasons(session).flatMap(({ code, text }) => (excused.includes(code) ? [] : text));
    if (lacksRetroFile(session)) {
      faults.push(`${session.folder}/RETRO.md needs at least 5 lines. Draft it with: popcorn retro draft`);
    }
    if (!isForced && faults.length > 0) {
      throw new Failure(['The session cannot be closed yet:', ...faults].join('\n  '));
    }

    const { mode, verification } = session;
    const closed = { closed_at: isoSeconds(write.now), runtime_mode: mode, close_check_skipped: isForced };
    batch.replace(
      write.path('.closed.json'),
      jsonText({ ...closed, verification: verification ?? undefined }),
    );
    write.event('session_close', { runtime_mode: mode, forced: isForced });
    if (actor.team !== FLAT_TEAM) accumulateRetro(batch, fileOf(session.files, FILES.retroFile)?.doc ?? '');
    const active = activeTeam(actor.root);
    if (active === actor.team) batch.remove(ACTIVE_TEAM);
    // The edit log is shared, and is another team's if that one is active.
    if ((active ?? actor.team) === actor.team && !isSeparate(actor)) keepEditHistory(write);
    return summaryOf(session).trimEnd();
  });
}
