import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadBoard } from '../../board/board.ts';
import { loadBrief } from '../../briefs/brief.ts';
import { readerMarker } from '../../briefs/reader.ts';
import { ADAPTERS } from '../../clients/adapters.ts';
import { transcriptOf } from '../../clients/usage.ts';
import { Batch } from '../../files/batch.ts';
import { isFolder, isInside } from '../../platform/folders.ts';
import { processName, processState } from '../../platform/processes.ts';
import { findProgram } from '../../platform/programs.ts';
import { SESSIONS_FOLDER } from '../../platform/project.ts';
import { isoMillis } from '../../platform/time.ts';
import { runInPane } from '../../platform/tmux-sessions.ts';
import { addressOf, MARK_OPTION, type Pane } from '../../platform/tmux-pane.ts';
import { readClientSession, type ClientSession } from '../../protocols/identity/client-sessions.ts';
import { launcherPath, pairFolder } from '../../protocols/launcher.ts';
import { POPCORN } from '../../protocols/messages/messages.ts';
import { queueMessage } from '../../protocols/messages/operations.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { writeBinding } from '../../protocols/presence/panes.ts';
import { confine } from './confine.ts';
import { extendHooksTo } from './hook-settings.ts';
import { agentPart, CONSOLE, markOf, RECORDER } from './layout.ts';
import { readLineup, type LineupAgent } from './lineup.ts';
import { newRecording } from './recordings.ts';
import type { Place } from '../../files/reading/load.ts';
import { firstPrompt } from '../../briefs/first-prompt.ts';
import { accountVariables } from './account.ts';

// What runs in each of a team's panes.

/** A team, and the worktree that its agents work in. */
export interface Workplace extends Team {
  readonly folder: string;
}

function paneOptions(
  team: Team,
  part: string,
  title: string,
  staysOn: 'on' | 'failed',
): Record<string, string> {
  return { [MARK_OPTION]: markOf(team, part), '@popcorn-title': title, 'remain-on-exit': staysOn };
}

export async function startConsole(pane: Pane, place: Workplace): Promise<void> {
  await runInPane(pane, {
    command: [launcherPath(), '--dir', place.root, '--team', place.team],
    folder: place.folder,
    options: paneOptions(place, CONSOLE, 'popcorn', 'failed'),
  });
}

/** It has a pane of its own, so that the recording goes on when the console is closed. Gives the file. */
export async function startRecorder(pane: Pane, place: Workplace): Promise<string> {
  const { root, team, folder } = place;
  const file = newRecording(place);
  await runInPane(pane, {
    command: [launcherPath(), 'record', '--dir', root, '--team', team, '--output', file],
    folder,
    options: paneOptions(place, RECORDER, 'recorder', 'failed'),
  });
  return file;
}

/** The conversation that the agent last had in this team, if its client still has it. */
function sessionToResume(place: Team, { name, client }: LineupAgent): ClientSession | null {
  const last = readClientSession(place, name);
  if (last?.team !== place.team || last.client !== client || last.subagentId !== null) return null;
  const transcript = transcriptOf({
    client,
    session: last.sessionId,
    subagent: null,
    transcript: last.transcriptPath,
  });
  return transcript === null || existsSync(transcript) ? last : null;
}

/** The client may have been cut off in the middle of a turn, and Codex runs no hook before one begins. */
function resumePrompt(team: Team, agent: string): string {
  return [
    readerMarker({ team: team.team, agent }),
    'popcorn has restarted your client. See where things stand by running: pair',
    'Go on with what is due from you. If nothing is, end your turn.',
  ].join('\n');
}

/** As a message, which wakes the client once it has loaded its conversation. */
function sendResumePrompt(team: Team, agent: string): void {
  const batch = new Batch(team.root);
  const text = resumePrompt(team, agent).replace(/^.*\n/, '');
  queueMessage(batch, { from: POPCORN, to: agent, category: 'NUDGE', text, team: team.team });
  batch.commit();
}

function foldersToOpen(place: Workplace): string[] {
  const { root, folder } = place;
  const sessions = join(root, SESSIONS_FOLDER);
  const mailboxes = loadBoard(place).mail.mailboxes.map(({ path }) => join(root, path));
  return [...(isInside(folder, sessions) ? [] : [sessions]), ...mailboxes.filter(isFolder)];
}

function briefPrompt(team: Team, { name, client }: LineupAgent): string {
  return firstPrompt(team, name, loadBrief(team, name, { hasPair: true }), ADAPTERS[client].hooks.replyRoom);
}

/** Starts the agent's client on its brief, or on its last conversation. True when it was resumed. */
export async function startAgent(
  pane: Pane,
  place: Workplace,
  agent: LineupAgent,
  isFresh = false,
): Promise<boolean> {
  const { name, client, model, args: extraArgs = [] } = agent;
  const session = isFresh ? null : sessionToResume(place, agent);
  const sessionId = session?.sessionId ?? null;
  const prompt = sessionId === null ? briefPrompt(place, agent) : resumePrompt(place, name);
  const writable = foldersToOpen(place);
  const confined = readLineup(place)?.isUnattended ? confine(place, agent, writable) : null;
  const args = ADAPTERS[client].launch.args({
    folder: place.folder,
    model,
    sessionId,
    writable,
    extraArgs,
    sandboxArgs: confined?.args,
  });
  extendHooksTo(place.folder, client);
  const unprompted = session && ADAPTERS[client].launch.resumeUnprompted?.(session);
  if (unprompted) sendResumePrompt(place, name);
  const account = accountVariables(place, agent, session !== null);
  const at = isoMillis(Date.now());
  const { pid } = await runInPane(pane, {
    command: [findProgram(client) ?? client, ...args, ...(unprompted ? [] : [prompt])],
    folder: place.folder,
    variables: {
      ...account,
      ...confined?.variables,
      ...unprompted,
      POPCORN_AGENT: name,
      POPCORN_TEAM: place.team,
    },
    greeting: `Starting ${name} on ${ADAPTERS[client].title}…`,
    programsFolder: pairFolder(place.root),
    options: paneOptions(place, agentPart(name), `${name} · ${client}`, 'on'),
  });
  const launch = { client, model, at, process: processName(pid) };
  await writeBinding(place, name, { ...addressOf(pane), launch });
  return sessionId !== null;
}

/** Whether the agent's client runs although none of our panes has it: the lead started it by hand. */
export function runsElsewhere(place: Place, agent: string): boolean {
  const last = readClientSession(place, agent);
  if (last?.endedAt !== null || last.process === null || last.isProcessShared) return false;
  return processState(last.process) === 'running';
}
