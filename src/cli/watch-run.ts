import { endingOf, readRun, STOPPED, type Ending, type Run } from '../actions/run/record.ts';
import { runningPid } from '../platform/processes.ts';
import { delay } from '../platform/time.ts';
import { listTeams, type Team } from '../protocols/pairing/teams.ts';
import { consoleOptions, hasScreen } from './console-options.ts';
import { notify, writeAll } from './output.ts';

interface Watching {
  readonly run: Run;
  /** This command started it, and so an interruption stops it too. */
  readonly isOurs: boolean;
  readonly json: boolean | undefined;
  readonly stop: AbortSignal;
  readonly hangUp: AbortSignal;
}

async function until(isSo: () => boolean): Promise<void> {
  while (!isSo()) await delay(200);
}

async function showConsole(team: Team, ended: Promise<void>): Promise<void> {
  const [{ LiveSource }, { runConsole }, options] = await Promise.all([
    import('../console/source.ts'),
    import('../console/run.ts'),
    consoleOptions({}),
  ]);
  const { thresholds, poll } = options.config;
  await runConsole(new LiveSource({ ...team, thresholds, poll }), { ...options, until: ended });
  if (endingOf(team) && options.config.notifications.method !== 'none') writeAll(2, '\x07');
}

/** Shows the console or the feed until the run ends. Null when the watcher has left before that. */
export async function watchRun(
  team: Team,
  { run, isOurs, json, stop, hangUp }: Watching,
): Promise<Ending | null> {
  const isOver = (): boolean => endingOf(team) !== null || stop.aborted || hangUp.aborted;
  // Another command may still be setting it up.
  await until(() => isOver() || listTeams(team.root).some(({ name }) => name === team.team));
  if (!isOver() && hasScreen() && !json) {
    await showConsole(team, until(isOver));
  } else if (!isOver()) {
    const { runFeed } = await import('./run-feed.ts');
    await runFeed(team, { json, since: run.startedAt - 1000, until: () => until(isOver) });
  }
  const pid = isOurs && stop.aborted ? runningPid(readRun(team)?.process ?? '') : null;
  if (pid !== null) {
    notify('Stopping the run.');
    process.kill(pid, 'SIGTERM');
    await until(() => endingOf(team) !== null);
  }
  const [ending, latest] = [endingOf(team), readRun(team)];
  if (ending === null || latest?.ending !== null) return ending;
  // Its process has died, and its agents must not work on with nobody over them.
  const { endRun } = await import('../actions/run/carry-out.ts');
  await endRun(team, latest, pid === null ? ending : STOPPED);
  return endingOf(team);
}
