import { join } from 'node:path';
import type { Agent } from '../board/agents.ts';
import { loadBoard, type Board } from '../board/board.ts';
import { exists } from '../files/read.ts';
import { Failure, Refusal } from '../platform/errors.ts';
import { commandPath } from '../platform/package.ts';
import { runProgram, shellCommand } from '../platform/program.ts';
import { teamFolder } from '../platform/project.ts';
import { delay, MINUTE, SECOND } from '../platform/time.ts';
import { listed, shellWord } from '../platform/words.ts';
import { LEAD } from '../protocols/names.ts';
import { closeTeam } from '../protocols/pairing/operations/lifecycle.ts';
import { completeRetro } from '../protocols/pairing/operations/retro-draft.ts';
import { readSession } from '../protocols/pairing/operations/team-write.ts';
import { closeReasons, type CloseCode } from '../protocols/pairing/rules/close-check.ts';
import { owesRetro } from '../protocols/pairing/rules/notes.ts';
import {
  verificationState,
  verificationText,
  VERIFY_MINUTES,
} from '../protocols/pairing/rules/verification.ts';
import { OUTPUT_FILE } from '../protocols/pairing/verification/record.ts';
import { isClosed, type Team } from '../protocols/pairing/teams.ts';
import { readBranch } from '../protocols/pairing/own-branch.ts';
import { flagsOf } from '../protocols/pairing/rules/review.ts';
import { requestRetros } from './close-out.ts';
import { commitApproved } from './commit-approved.ts';
import { fenced } from './fence.ts';
import { refuseTeammate } from './only-lead.ts';
import { readRun, isUnderWay } from './run/record.ts';
import { down } from './team/down.ts';
import { mergeTeam } from './team/merge.ts';
import { runVerification } from './verify.ts';

// The ending of a team's work, for `finish` and for `run`.

export interface Progress {
  readonly tell: (line: string) => void;
  readonly interruption: AbortSignal;
}

/** What only an agent could give. Its silence must not keep verified work open. */
const EXCUSED: readonly CloseCode[] = ['retro_missing', 'handoff_missing', 'compaction_pending'];

/** How long a retro is waited for, and how long while nobody who owes one is in a turn. */
const RETRO_TIMEOUT = 3 * MINUTE;
const WAKE_TIMEOUT = 15 * SECOND;

function checkWorkIsOver(team: Team): void {
  const obstacles = closeReasons(readSession(team)).filter(
    ({ code }) => code !== 'unverified' && !EXCUSED.includes(code),
  );
  if (obstacles.length === 0) return;
  const lines = [`Team ${team.team} cannot finish yet:`, ...obstacles.map(({ text }) => text)];
  throw new Refusal(lines.join('\n  '));
}

/** A pass on this very code is not run again. */
async function verify(team: Team, { tell, interruption }: Progress): Promise<string> {
  const known = readSession(team).verification;
  if (known === null) return 'The team has no verification.';
  const isCurrent = verificationState(known) === 'passed';
  if (!isCurrent) tell(`Running ${known.command ?? 'the verification'}`);
  const result = isCurrent ? known : await runVerification(team, { interruption, isFenced: true });
  if (verificationState(result) === 'passed') return `${verificationText(result)}.`;
  const log = join(team.root, teamFolder(team.team), OUTPUT_FILE);
  throw new Failure(`${verificationText(result)}. Its output is in ${log}`);
}

function mayGiveRetro({ session, agents }: Board): Agent[] {
  return agents.filter(
    ({ name, state, phase }) =>
      session?.teammate(name) &&
      owesRetro(session, name) &&
      state !== 'exited' &&
      state !== 'failed' &&
      phase !== 'shutdown',
  );
}

async function collectRetros(team: Team, { tell, interruption }: Progress): Promise<void> {
  await requestRetros(team);
  let owing = mayGiveRetro(loadBoard(team));
  const names = (): string => listed(owing.map(({ name }) => name));
  if (owing.length > 0) tell(`Waiting for a retro from ${names()}.`);
  const start = Date.now();
  let activeAt = start;
  while (owing.length > 0 && Date.now() < Math.min(start + RETRO_TIMEOUT, activeAt + WAKE_TIMEOUT)) {
    if (interruption.aborted) throw new Failure('It was interrupted, and the team is still open.');
    await delay(SECOND / 2);
    owing = mayGiveRetro(loadBoard(team));
    if (owing.some(({ state }) => state === 'working')) activeAt = Date.now();
  }
  if (owing.length > 0) tell(`No retro came from ${names()}.`);
}

/** Verifies, collects the retros, writes RETRO.md and closes the team. */
export async function verifyAndClose(team: Team, progress: Progress): Promise<void> {
  checkWorkIsOver(team);
  await commitApproved(team);
  progress.tell(await verify(team, progress));
  await collectRetros(team, progress);
  const lead = { ...team, by: LEAD };
  await completeRetro(lead);
  await closeTeam(lead, false, EXCUSED);
}

export function reviewPath({ team }: Pick<Team, 'team'>): string {
  return `${teamFolder(team)}/review.html`;
}

/** Gives its path. Drawing the replay takes a console of its own, and so a process. */
export async function writeReview({ root, team }: Team): Promise<string> {
  const path = join(root, reviewPath({ team }));
  let complaint = '';
  const failure = await runProgram(
    {
      program: process.execPath,
      args: [commandPath(), 'export', '--dir', root, '--team', team, '--output', path],
      cwd: root,
      onStdout: () => undefined,
      onStderr: (lines) => (complaint = lines),
    },
    { minutes: 10, interruption: new AbortController().signal },
  );
  if (failure !== null) throw new Failure(`The review was not written: ${complaint || `export ${failure}`}`);
  return path;
}

function merge(team: Team, { interruption }: Progress): Promise<string> {
  return mergeTeam(team, {
    setup: readRun(team)?.setup,
    interruption,
    runCheck: (command, cwd, onOutput) => {
      const check = { ...shellCommand(command), cwd, onStdout: onOutput, onStderr: onOutput };
      return runProgram(fenced(team, check), { minutes: VERIFY_MINUTES, interruption });
    },
  });
}

/** What has been done is not done again, so it also merges a team that has closed. It leaves the pane that it runs in. */
export async function finish(team: Team, { merges }: { merges: boolean }, progress: Progress): Promise<void> {
  const { tell } = progress;
  const [run, branch] = [readRun(team), readBranch(team)?.branch];
  refuseTeammate('finishes the team');
  if (run && isUnderWay(run)) {
    throw new Refusal(`Team ${team.team} is in a run, which finishes it by itself.`);
  }
  if (merges && branch === undefined) {
    throw new Refusal(`Team ${team.team} has no branch of its own to merge. Finish it without --merge.`);
  }
  const wasOpen = !isClosed(team);
  if (wasOpen) await verifyAndClose(team, progress);
  await down(team, { isForced: true, keepsOwnPane: true });
  const session = readSession(team);
  const open = session.tasks.filter(({ status }) => status === 'open').map(({ id }) => id);
  tell(`Team ${team.team} is closed${open.length > 0 ? `, with ${listed(open)} not done` : ''}.`);
  for (const { agent, text } of flagsOf(session)) tell(`Flag from ${agent}: ${text}`);
  const isReviewed = !wasOpen && exists(team.root, reviewPath(team));
  if (!isReviewed) tell('Writing the review.');
  tell(`The review: ${isReviewed ? join(team.root, reviewPath(team)) : await writeReview(team)}`);
  if (merges) tell(await merge(team, progress));
  else if (branch !== undefined) {
    tell(`To merge ${branch}: popcorn finish --merge --team ${shellWord(team.team)}`);
  }
}
