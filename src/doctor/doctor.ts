import { BOARD_KINDS } from '../board/sources.ts';
import { withTeamLock } from '../protocols/pairing/operations/team-lock.ts';
import { changeTeam, readSession } from '../protocols/pairing/operations/team-write.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { attempt } from '../platform/errors.ts';
import { ownBatch } from '../files/own-folder.ts';
import { exists, readBytes } from '../files/read.ts';
import { CONSOLE_FOLDER, SESSIONS_FOLDER, teamFolder } from '../platform/project.ts';
import { isoMillis } from '../platform/time.ts';
import { endlessCompactions } from './compactions.ts';
import type { Finding } from './finding.ts';
import { litter } from './litter.ts';
import { strayDriverLock, strayStates } from './seats.ts';
import { brokenWrapper, tornJson, wedgedAdvice } from './torn-files.ts';

type Check = (session: Session) => Finding[];

/** In two rounds, because the seats can be compared only once the files that hold them can be read. */
function rounds({ root }: Team): Check[] {
  return [
    (session) => [
      ...litter(root, session.folder),
      ...tornJson(session),
      ...(session.isClosed ? [] : [...wedgedAdvice(session), ...brokenWrapper(root, session)]),
    ],
    (session) =>
      session.isClosed
        ? []
        : [...strayDriverLock(session), ...strayStates(session), ...endlessCompactions(session)],
  ];
}

/** Finds what is wrong, and changes nothing. */
export function examine(team: Team): Finding[] {
  const session = readSession(team, BOARD_KINDS);
  return rounds(team).flatMap((check) => check(session));
}

function keepCopies(root: string, folder: string, paths: readonly string[]): void {
  const batch = ownBatch(root);
  for (const path of paths) {
    const copy = `${folder}/${path.slice(SESSIONS_FOLDER.length + 1)}`;
    const bytes = attempt(() => readBytes(root, path));
    if (bytes && !exists(root, copy)) batch.replace(copy, bytes);
  }
  batch.commit();
}

/** Mends what `examine` finds. Gives what was mended, and the folder with the copies if any were made. */
export async function mend(team: Team): Promise<{ mended: Finding[]; copies: string | null }> {
  const copies = `${CONSOLE_FOLDER}/doctor/${isoMillis(Date.now()).replaceAll(':', '')}`;
  // Taking the locks clears abandoned ones, so they are noted first.
  const found = litter(team.root, teamFolder(team.team));
  await withTeamLock(team, true, () => undefined);
  const left = new Set(litter(team.root, teamFolder(team.team)).map(({ fault }) => fault));
  const mended = found.filter(({ fault }) => !left.has(fault));
  for (const check of rounds(team)) {
    await changeTeam(
      { ...team, by: 'doctor' },
      { reads: BOARD_KINDS, changesSeats: true, evenIfClosed: true },
      (write) => {
        const findings = check(write.session);
        if (findings.length === 0) return;
        keepCopies(
          team.root,
          copies,
          findings.flatMap(({ replaces }) => replaces),
        );
        for (const finding of findings) finding.mend(write);
        write.event('doctor_fix', { mended: findings.map(({ fault }) => fault) });
        mended.push(...findings);
      },
    );
  }
  return { mended, copies: exists(team.root, copies) ? copies : null };
}
