import { openQuestion } from '../board/agent-needs.ts';
import type { Agent } from '../board/agents.ts';
import { knownAgent, type Board } from '../board/board.ts';
import { hasLiveHooks } from '../clients/speaker.ts';
import { Batch } from '../files/batch.ts';
import type { Place } from '../files/reading/load.ts';
import { problemOf } from '../files/write-failure.ts';
import { loadConfig } from '../platform/config.ts';
import { messageOf, Refusal } from '../platform/errors.ts';
import { printableLine } from '../platform/sanitize.ts';
import type { PaneAddress } from '../platform/tmux-pane.ts';
import { markDelivered, markNotTyped, queueMessage } from '../protocols/messages/operations.ts';
import { hasWaiter, WAKE_LINE } from '../protocols/messages/waking.ts';
import { isTeammate, LEAD, sameAgent } from '../protocols/names.ts';
import { appendChat, hasChat } from '../protocols/pairing/operations/chat.ts';
import { checkText } from '../protocols/pairing/operations/checks.ts';
import { changeTeam } from '../protocols/pairing/operations/team-write.ts';
import { writeToTeamInbox } from '../protocols/teams/inbox.ts';
import { agentTeamOf } from '../protocols/teams/roster.ts';
import { nudgeByMail } from './mail.ts';
import { checkSafeToType, typeLine } from './typing.ts';
import { inboxTeam } from '../protocols/messages/messages.ts';

export interface Nudge {
  readonly agent: string;
  readonly text: string;
  /** The lead, unless a teammate runs the command. */
  readonly from?: string;
  /** Type it into this pane too, or refuse if that is unsafe. */
  readonly pane?: string;
  /** Also write it to the agent's inbox in Claude Code's Agent Teams. */
  readonly toTeamInbox?: boolean;
}

/** How one agent's nudge will travel, besides waiting in its inbox. */
interface Plan {
  readonly agent: Agent;
  readonly pane: PaneAddress | null;
  /** The text itself is typed, and not the fixed line after which a hook hands it over. */
  readonly typesText: boolean;
  /** Why its bound pane is not used. */
  readonly hazard: string | null;
}

function failureOf(action: Promise<unknown>): Promise<string | null> {
  return action.then(() => null, messageOf);
}

/** A waiter may outlive the human's Esc by a moment, and then wakes nobody. */
function isWaitedFor(place: Place, { name, state, reason }: Agent): boolean {
  return state === 'resting' && reason !== 'interrupted' && hasWaiter(place, name);
}

async function planFor(place: Place, agent: Agent, from: string, asked: string | undefined): Promise<Plan> {
  const untyped = { agent, pane: null, typesText: false, hazard: null };
  if (asked !== undefined) {
    await checkSafeToType({ pane: asked });
    return { ...untyped, pane: { pane: asked }, typesText: !isTeammate(from) };
  }
  const { name, binding, state } = agent;
  const hasHooks = hasLiveHooks(place, name);
  const hasSurerRoute = hasHooks && (state === 'working' || isWaitedFor(place, agent));
  // What is typed arrives as the human's, and knows no limit on wakes, so an agent's nudge is left to the waiter.
  if (binding === null || hasSurerRoute || isTeammate(from)) return untyped;
  const hazard = await failureOf(checkSafeToType(binding));
  return hazard === null ? { ...untyped, pane: binding, typesText: !hasHooks } : { ...untyped, hazard };
}

/** Queues all the nudges or none, and gives their IDs. */
async function queue(
  root: string,
  { session, files }: Board,
  plans: readonly Plan[],
  from: string,
  text: string,
): Promise<string[]> {
  const message = ({ agent, typesText }: Plan) =>
    ({
      from,
      to: agent.name,
      category: 'NUDGE',
      text,
      team: inboxTeam({ root, team: files.team }),
      typing: typesText,
      question: isTeammate(from) ? null : openQuestion(agent),
    }) as const;
  if (!session || !plans.some(({ agent }) => session.teammate(agent.name))) {
    const batch = new Batch(root);
    const ids = plans.map((plan) => queueMessage(batch, message(plan)));
    batch.commit();
    return ids;
  }
  const { team } = session;
  return changeTeam({ root, team, by: from }, {}, (write) =>
    plans.map((plan) => {
      const { name: to, task } = plan.agent;
      if (!session.teammate(to)) return queueMessage(write.batch, message(plan));
      const chat = task !== null && hasChat(write, task) ? task : null;
      if (chat === null) write.event('nudge', { to, message: text });
      else appendChat(write, chat, from, 'nudge', `${text}\n(for @${to})`);
      return queueMessage(write.batch, { ...message(plan), team, task: chat });
    }),
  );
}

async function type(
  { root, team }: Place,
  { agent: { name, task }, typesText }: Plan,
  pane: PaneAddress,
  id: string,
  text: string,
): Promise<string> {
  const queued = `Queued for ${name} (${id}).`;
  // The words in front keep a leading / or ! from being taken as one of the client's commands.
  const failure = await failureOf(
    typeLine(pane, typesText ? `Nudge from the lead: ${printableLine(text)}` : WAKE_LINE),
  );
  const outcome =
    failure !== null
      ? `${queued} Typing it failed, and was not tried again: ${failure}`
      : typesText
        ? `Delivered to ${name} in pane ${pane.pane} (${id}).`
        : `${queued} It was woken in pane ${pane.pane}.`;
  if (!typesText) return outcome;
  try {
    const batch = new Batch(root);
    if (failure === null) markDelivered(batch, { id, to: name, team, task }, 'tmux');
    else markNotTyped(batch, { to: name, team }, id);
    batch.commit();
    return outcome;
  } catch (error) {
    return `${outcome} That could not be noted, so it may be given again. ${problemOf(error)}.`;
  }
}

function notPosted(error: unknown): string {
  return `It could not be posted to the mailbox, which is all that this agent reads. ${problemOf(error)}.`;
}

function outlook(place: Place, { agent, hazard }: Plan): string | null {
  const { name, state, hasFinished } = agent;
  if (hasFinished) {
    return `It has stopped, so its lead agent will be asked to resume it; or use popcorn brief ${name}.`;
  }
  if (state === 'working') return 'It will have it at its next tool call.';
  if (isWaitedFor(place, agent)) return 'It is being woken.';
  if (state === 'exited') return `Its client has ended: popcorn restart ${name}`;
  return (
    hazard ??
    (state === 'resting' || state === 'failed'
      ? 'Nothing can wake it, so it will have it at its next prompt.'
      : null)
  );
}

async function send(
  root: string,
  board: Board,
  agents: readonly Agent[],
  request: Omit<Nudge, 'agent'>,
): Promise<string> {
  const { from = LEAD, pane, toTeamInbox } = request;
  const place = { root, team: board.files.team };
  const text = checkText(request.text, 'nudge');
  const plans = await Promise.all(agents.map((agent) => planFor(place, agent, from, pane)));
  // Told before the message is there, since a waiter that finds it is soon gone.
  const outlooks = plans.map((plan) => outlook(place, plan));
  const ids = await queue(root, board, plans, from, text);
  const agentTeam = toTeamInbox ? agentTeamOf(board.files) : null;
  const outcomes = plans.map(async (plan, index) => {
    const { name } = plan.agent;
    const id = ids[index] ?? '';
    if (plan.pane) return type(place, plan, plan.pane, id, text);
    const queued = `Queued for ${name} (${id}).`;
    const byMail = isTeammate(from) ? null : await nudgeByMail(place, board, name, text).catch(notPosted);
    if (byMail !== null) return `${queued} ${byMail}`;
    if (!agentTeam?.members.some((member) => sameAgent(member.name, name))) {
      return [queued, outlooks[index]].filter(Boolean).join(' ');
    }
    if (hasWaiter(place, name) && outlooks[index] && loadConfig().agentTeams.writeInbox) {
      return `${queued} ${outlooks[index]}`;
    }
    const failure = await failureOf(writeToTeamInbox(agentTeam.name, name, { id, from, text }));
    return `${queued} ${failure ?? 'It is in its Agent Teams inbox too.'}`;
  });
  return (await Promise.all(outcomes)).join('\n');
}

/** Queues a nudge, and types where nothing else would bring it to the agent. Gives what is known to have happened. */
export function nudge(root: string, board: Board, request: Nudge): Promise<string> {
  return send(root, board, [knownAgent(board, request.agent)], request);
}

/** Nudges every agent that has not shut down. */
export function nudgeAll(
  root: string,
  board: Board,
  request: Omit<Nudge, 'agent' | 'pane'>,
): Promise<string> {
  const agents = board.agents.filter(
    ({ name, phase }) => isTeammate(name) && phase !== 'shutdown' && !sameAgent(name, request.from),
  );
  if (agents.length === 0) throw new Refusal('There is no agent to nudge.');
  return send(root, board, agents, request);
}
