import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { Failure, messageOf } from '../../platform/errors.ts';
import { gitNames } from '../../platform/git.ts';
import { commandPath } from '../../platform/package.ts';
import { processName } from '../../platform/processes.ts';
import { runProgram, shellCommand } from '../../platform/program.ts';
import type { Project } from '../../platform/project.ts';
import { MINUTE } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import { LEAD } from '../../protocols/names.ts';
import { changeTeam, readSession } from '../../protocols/pairing/operations/team-write.ts';
import { eventsNamed, payloadText } from '../../protocols/pairing/formats/events.ts';
import { readBranch } from '../../protocols/pairing/own-branch.ts';
import { reviewOf } from '../../protocols/pairing/rules/review.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import {
  checksRequest,
  requestChecks,
  startDueChecks,
} from '../../protocols/pairing/verification/requests.ts';
import type { Progress } from '../finish.ts';
import { openBranch } from '../team/branch.ts';
import { knownSession } from '../team/offers.ts';
import { up } from '../team/up.ts';
import { setVerification } from '../verify.ts';
import type { RunRequest } from './claim.ts';
import { branchFor, crashLogOf, failed, needsYou, writeRun, type Ending, type Run } from './record.ts';
import { missingTrust } from './stuck.ts';

const SETUP_MINUTES = 60;

const ALLOWED =
  'The agents may edit the worktree, and run commands inside a sandbox. All else is refused, and nothing is asked.';

/** It is the lead's own command, and may need the network, so it is not fenced. */
async function setUp(
  { setup, timeout }: Run,
  folder: string,
  { tell, interruption }: Progress,
): Promise<void> {
  if (setup === null) return;
  tell(`Setting up: ${setup}`);
  const minutes = Math.min(SETUP_MINUTES, (timeout ?? Infinity) / MINUTE);
  const invocation = { ...shellCommand(setup), cwd: folder, onStdout: tell, onStderr: tell };
  const failure = await runProgram(invocation, { minutes, interruption });
  if (failure !== null) throw new Failure(`The setup, ${excerpt(setup, 80)}, ${failure}.`);
}

async function noteStart(team: Team, { verify }: Run, tell: Progress['tell']): Promise<void> {
  if (verify === null) await setVerification(team, null);
  tell(
    verify === null ? 'Nothing verifies the work. Give a command with --verify.' : `Verified by: ${verify}`,
  );
  const runs = eventsNamed(readSession(team).events, 'run');
  if (!runs.some((event) => payloadText(event, 'stage') === 'start')) tell(ALLOWED);
  await changeTeam({ ...team, by: LEAD }, {}, (write) => {
    write.event('run', { stage: 'start' });
    const task = write.session.currentTask?.id ?? null;
    const wereCutOff = reviewOf(write.session, task)?.checks?.state === 'running' && !checksRequest(team);
    if (wereCutOff) write.event('checks_due', { task, checks: requestChecks(write) });
  });
  startDueChecks(team);
}

/** In a session of its own, so that it outlives the terminal and the connection. Gives its name. */
function startSupervisor({ root, team }: Team): string {
  const log = openSync(crashLogOf({ root, team }), 'w', 0o600);
  const child = spawn(process.execPath, [commandPath(), 'run', team, '--dir', root, '--supervise'], {
    cwd: root,
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.on('error', () => undefined).unref();
  if (child.pid === undefined) {
    throw new Failure('The process that watches over the run could not be started.');
  }
  return processName(child.pid);
}

/** Takes a run that this process has claimed as far as working agents, and hands it over. */
export async function startRun(
  project: Project,
  claimed: Run,
  request: RunRequest,
  progress: Progress,
): Promise<void> {
  const { root } = project;
  const { tell } = progress;
  const team = { root, team: claimed.team };
  const branch = branchFor(team.team);
  let run = claimed;
  let untrusted: Ending | undefined;
  try {
    const isNew = readBranch(team) === null;
    const folder = await openBranch(project, team.team, branch);
    if (!isNew) tell(`Going on with team ${team.team} on ${branch}, in ${folder}.`);
    else if ((await gitNames(project.checkout, ['diff', '--name-only', '-z', 'HEAD'])).length > 0) {
      tell(`${branch} starts from your last commit, without the changes that you have not committed.`);
    }
    if (!run.isSetUp) await setUp(run, folder, progress);
    run = writeRun(root, { ...run, isSetUp: true });
    const { agents, planFile, bySection } = request;
    const beforeAgents = (): Promise<void> => {
      // Only now, since a client may also ask about the hooks that have just been installed.
      const fault = missingTrust({ root, folder }, agents);
      if (fault === null) return noteStart(team, claimed, tell);
      untrusted = needsYou(fault);
      throw new Failure(fault);
    };
    const unattended = { isAuto: true, isUnattended: true, verify: run.verify ?? undefined, beforeAgents };
    await up(project, { team: team.team, branch, agents, planFile, bySection, ...unattended }, tell);
    writeRun(root, { ...run, process: startSupervisor(team) });
  } catch (error) {
    const ending = untrusted ?? failed(messageOf(error));
    if (knownSession(team)) await (await import('./carry-out.ts')).endRun(team, run, ending);
    else writeRun(root, { ...run, ending });
    if (!untrusted) throw error;
  }
}
