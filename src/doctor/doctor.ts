import { changeTeam, readSession, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { attempt } from '../platform/errors.ts';
import { hideOwnFolder } from '../files/own-folder.ts';
import { readBytes } from '../files/read.ts';
import { CONSOLE_FOLDER, SESSIONS_FOLDER, teamFolder } from '../platform/project.ts';
import { isoMillis, MINUTE } from '../platform/time.ts';
import { agentName } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { filesOf } from '../files/reading/files.ts';
import type { Finding } from './finding.ts';
import { staleFiles } from './stale-files.ts';
import { strayDriverLock, strayStates } from './seats.ts';
import { brokenWrapper, tornJson, wedgedAdvice, zeroedFiles } from './torn-files.ts';

const LONGEST_COMPACTION = 15 * MINUTE;

/** A client that ends while it compacts leaves a marker, which fails close-check for good. */
function endlessCompactions(session: Session): Finding[] {
  return filesOf(session.files, FILES.compactPending)
    .filter(
      ({ key, at }) =>
        Date.now() - at > LONGEST_COMPACTION || session.teammate(agentName(key))?.phase === 'shutdown',
    )
    .map(({ path }) => ({
      fault: `${path} marks a compaction that never ended`,
      cure: 'remove the marker',
      replaces: [path],
      repair: ({ batch }) => batch.remove(path),
    }));
}

type Check = (session: Session) => Finding[];

/** In two rounds, because the seats can be compared only once the files that hold them can be read. */
function rounds({ root }: Team): Check[] {
  return [
    (session) => [
      ...staleFiles(root, session.folder),
      ...tornJson(session),
      ...zeroedFiles(root, session),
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
  const session = readSession(team);
  return rounds(team).flatMap((check) => check(session));
}

function keepCopies({ batch }: TeamWrite, folder: string, paths: readonly string[]): boolean {
  const copies = paths.flatMap((path) => {
    const bytes = attempt(() => readBytes(batch.root, path));
    return bytes ? { copy: `${folder}/${path.slice(SESSIONS_FOLDER.length + 1)}`, bytes } : [];
  });
  for (const { copy, bytes } of copies) hideOwnFolder(batch).replace(copy, bytes);
  return copies.length > 0;
}

/** Repairs what `examine` finds, all or nothing. Gives what was repaired, and the folder with the copies if any were made. */
export async function repair(team: Team): Promise<{ repaired: Finding[]; copies: string | null }> {
  const copies = `${CONSOLE_FOLDER}/doctor/${isoMillis(Date.now()).replaceAll(':', '')}`;
  // Taking the locks clears abandoned ones, so they are noted first.
  const found = staleFiles(team.root, teamFolder(team.team));
  const access = { changesSeats: true, evenIfClosed: true };
  return changeTeam({ ...team, by: 'doctor' }, access, (write) => {
    const left = new Set(staleFiles(team.root, write.session.folder).map(({ fault }) => fault));
    const cleared = found.filter(({ fault }) => !left.has(fault));
    const findings: Finding[] = [];
    let hasCopies = false;
    for (const check of rounds(team)) {
      const round = check(write.sessionSoFar);
      hasCopies =
        keepCopies(
          write,
          copies,
          round.flatMap(({ replaces }) => replaces),
        ) || hasCopies;
      for (const finding of round) finding.repair(write);
      findings.push(...round);
    }
    if (findings.length > 0) write.event('doctor_fix', { mended: findings.map(({ fault }) => fault) });
    return { repaired: [...cleared, ...findings], copies: hasCopies ? copies : null };
  });
}
