import { Notifier } from '../../board/notifier.ts';
import { loadConfig } from '../../platform/config.ts';
import { messageOf, Refusal } from '../../platform/errors.ts';
import { count } from '../../platform/words.ts';
import { kindOf } from '../../protocols/code/paths.ts';
import { LEAD } from '../../protocols/names.ts';
import { changeTeam, readSession } from '../../protocols/pairing/operations/team-write.ts';
import { somePaths } from '../../protocols/pairing/rules/verification.ts';
import { isClosed, type Team } from '../../protocols/pairing/teams.ts';
import { readBranch } from '../../protocols/pairing/own-branch.ts';
import { checksRequest, endRequest } from '../../protocols/pairing/verification/requests.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';
import { verifyAndClose, writeReview } from '../finish.ts';
import { down } from '../team/down.ts';
import { uncommittedPaths } from '../team/merge.ts';
import { failed, needsYou, STOPPED, writeRun, type Ending, type Run } from './record.ts';
import { headline } from './result.ts';
import { outOfTime, Supervisor } from './supervisor.ts';

// The process that stays with a run from the agents' start to its end, whoever is watching.

/** The verification reads the worktree, and what the lead gets is the branch. */
async function uncommitted(team: Team): Promise<string[]> {
  const branch = readBranch(team);
  const paths = branch ? await uncommittedPaths(team, branch) : [];
  return paths.filter((path) => kindOf(path) !== 'output' && kindOf(path) !== 'built');
}

function done(team: Team): Ending {
  const { tasks, verification } = readSession(team);
  const [finished, others] = [true, false].map(
    (isDone) => tasks.filter(({ status }) => (status === 'done') === isDone).length,
  );
  const work = `${count(finished ?? 0, 'task')} done${others ? ` and ${others} dropped` : ''}`;
  const checks = verification?.command ? `${verification.command} passed` : 'no verification was given';
  return { outcome: 'done', reason: `${work}, and ${checks}.` };
}

async function work(team: Team, run: Run, stop: AbortSignal): Promise<Ending> {
  const result = await new Supervisor(team, run).untilDone(stop);
  if ('outcome' in result) return result;
  if (isClosed(team)) return failed('The team was closed from elsewhere.');
  const left = await uncommitted(team);
  if (left.length > 0) {
    return needsYou(
      `Nobody approved what has changed in ${somePaths(left)}. Commit or undo that in ${worktreeOf(team)}`,
    );
  }
  const limits = result.timeLeft === null ? [] : [AbortSignal.timeout(result.timeLeft)];
  const interruption = AbortSignal.any([stop, ...limits]);
  try {
    await verifyAndClose(team, { tell: () => undefined, interruption });
    return done(team);
  } catch (error) {
    if (interruption.aborted) return stop.aborted ? STOPPED : outOfTime(run);
    return (error instanceof Refusal ? needsYou : failed)(messageOf(error));
  }
}

function noteEnding(team: Team, ending: Ending): Promise<void> {
  return changeTeam({ ...team, by: LEAD }, { evenIfClosed: true }, (write) => {
    // That ends their worker. They are asked for again when the run goes on.
    const request = checksRequest(team);
    if (request) endRequest(write, request);
    write.event('run', { stage: 'end', ...ending });
  });
}

async function notifyOf({ root, team }: Team, ending: Ending): Promise<void> {
  const notifier = new Notifier(root, loadConfig().notifications, console.error);
  notifier.send(team, {
    kind: `run_${ending.outcome}`,
    subject: team,
    text: headline(ending),
    since: Date.now(),
  });
  await notifier.stop();
}

/** However the work has ended, the agents are ended and the lead is told. */
export async function endRun(team: Team, run: Run, ending: Ending): Promise<void> {
  const troubles: string[] = [];
  const steps = [
    () => noteEnding(team, ending),
    () => down(team, { isForced: true }),
    () => writeReview(team),
    () => notifyOf(team, ending),
  ];
  for (const step of steps) await step().catch((error: unknown) => troubles.push(messageOf(error)));
  writeRun(team.root, { ...run, ending: { ...ending, reason: [ending.reason, ...troubles].join('\n') } });
}

export async function carryOut(team: Team, run: Run, stop: AbortSignal): Promise<void> {
  await endRun(team, run, await work(team, run, stop).catch((error: unknown) => failed(messageOf(error))));
}
