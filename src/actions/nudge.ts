import type { Agent } from '../board/agents.ts';
import { knownAgent, type Board } from '../board/board.ts';
import { markDelivered, queueMessage } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { appendChat, hasChat } from '../protocols/pairing/operations/chat.ts';
import { checkText } from '../protocols/pairing/operations/checks.ts';
import { changeTeam } from '../protocols/pairing/operations/team-write.ts';
import { writeBinding } from '../protocols/presence/panes.ts';
import { writeToTeamInbox } from '../protocols/teams/claude-files.ts';
import { agentTeamOf } from '../protocols/teams/roster.ts';
import { messageOf } from '../platform/errors.ts';
import { Batch } from '../files/batch.ts';
import { checkSafeToType, findPane, typeIntoPane } from '../platform/tmux.ts';
import { printableLine } from '../platform/sanitize.ts';

export interface Nudge {
  readonly agent: string;
  readonly text: string;
  /** Type it into this pane too, or refuse if that is unsafe. */
  readonly pane?: string;
  /** Also write it to the agent's inbox in Claude Code's Agent Teams. */
  readonly toTeamInbox?: boolean;
}

async function queue(
  root: string,
  { session }: Board,
  { name: to, task }: Agent,
  text: string,
  typing: boolean,
): Promise<string> {
  const message = { from: LEAD, to, category: 'NUDGE', text, typing } as const;
  if (!session?.teammate(to)) {
    const batch = new Batch(root);
    const id = queueMessage(batch, message);
    batch.commit();
    return id;
  }
  const { team } = session;
  return changeTeam({ root, team, by: LEAD }, { reads: [] }, (write) => {
    const chat = task !== null && hasChat(write, task) ? task : null;
    if (chat === null) write.event('nudge', { to, message: text });
    else appendChat(write, chat, LEAD, 'nudge', `${text}\n(for @${to})`);
    return queueMessage(write.batch, { ...message, team, task: chat });
  });
}

function failureOf(action: Promise<unknown>): Promise<string | null> {
  return action.then(() => null, messageOf);
}

/** Queues a nudge, and types it where the lead has asked for that. Gives what is known to have happened. */
export async function nudge(root: string, board: Board, request: Nudge): Promise<string> {
  const agent = knownAgent(board, request.agent);
  const text = checkText(request.text, 'nudge');
  const { binding, name } = agent;
  if (request.pane !== undefined) await checkSafeToType(request.pane);
  // A bound pane that is unsafe only means that the nudge takes another route.
  const hazard =
    request.pane === undefined && binding
      ? await failureOf(checkSafeToType(binding.pane, binding.server))
      : null;
  const pane = hazard === null ? (request.pane ?? binding?.pane) : undefined;

  const id = await queue(root, board, agent, text, pane !== undefined);
  const queued = `Queued for ${name} (${id}).`;
  if (pane !== undefined) {
    // The words in front keep a leading / or ! from being taken as one of the client's commands.
    const failure = await failureOf(typeIntoPane(pane, `Nudge from the lead: ${printableLine(text)}`));
    if (failure !== null) return `${queued} Typing it failed, and was not tried again: ${failure}`;
    const batch = new Batch(root);
    markDelivered(batch, name, id, 'tmux');
    batch.commit();
    return `Delivered to ${name} in pane ${pane} (${id}).`;
  }
  const agentTeam = request.toTeamInbox ? agentTeamOf(board.files) : null;
  if (agentTeam?.members.some((member) => member.name === name)) {
    const failure = await failureOf(writeToTeamInbox(agentTeam.name, name, id, text));
    return `${queued} ${failure ?? 'It is in its Agent Teams inbox too.'}`;
  }
  const resume = agent.hasFinished
    ? `It has stopped, so its lead agent will be asked to resume it; or use popcorn brief ${name}.`
    : null;
  return [queued, hazard ?? resume].filter(Boolean).join(' ');
}

/** From now on, types the agent's nudges into `pane`; or, with null, stops doing so. */
export async function bindPane(
  root: string,
  board: Board,
  typedAgent: string,
  pane: string | null,
): Promise<string> {
  const { name } = knownAgent(board, typedAgent);
  await writeBinding(root, name, pane === null ? null : { pane, server: (await findPane(pane)).server });
  return pane === null
    ? `${name} is bound to no pane.`
    : `Nudges for ${name} will be typed into pane ${pane}.`;
}
