import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { agentsText, agentText, parseAgents, type LineupAgent } from '../actions/team/lineup.ts';
import { offeredLineups } from '../actions/team/offers.ts';
import { Failure, Refusal } from '../platform/errors.ts';
import { checkTmux } from '../platform/tmux-sessions.ts';
import { listed, shellWord } from '../platform/words.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { commaList, repeated } from './options.ts';
import { notify } from './output.ts';

// How `up` and `run` learn which agents to start.

export interface AgentFlags {
  readonly agent?: string[];
  readonly args?: string[];
}

export function withAgents(command: Command, clients: readonly string[]): Command {
  return command
    .option(
      '--agent <name=client[:model]>',
      `an agent, on ${listed(clients, 'or')}; the first drives first`,
      commaList,
    )
    .option('--args <name=flags>', "your own flags for that agent's client, kept for restarts", repeated);
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** Agents cost money, so none is started that the lead has not chosen. */
export async function chooseAgents(team: Team): Promise<LineupAgent[]> {
  await checkTmux();
  const offers = offeredLineups(team);
  if (!hasTerminal()) {
    const flags = (agents: LineupAgent[]): string[] =>
      agents.map((agent) => `--agent ${agentText({ ...agent, name: shellWord(agent.name) })}`);
    const lines = offers.map((agents) => `  ${flags(agents).join(' ')}`);
    throw new Failure(`Name the agents. With the clients found here, add one of:\n${lines.join('\n')}`);
  }
  const lines = offers.map((agents, index) => `  ${index + 1}  ${agentsText(agents)}`);
  notify(
    `With the clients found here, ${team.team ? `team ${team.team}` : 'the team'} can be:\n${lines.join('\n')}`,
  );
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new Promise<null>((resolve) => terminal.once('close', () => resolve(null)));
  const question = terminal
    .question('Type a number, or your own agents in that form [1]: ')
    .catch(() => null);
  const answer = (await Promise.race([question, ended]))?.trim();
  terminal.close();
  if (answer === undefined) throw new Refusal('No agents were chosen, so nothing was changed.');
  if (!/^\d*$/.test(answer)) return parseAgents(answer);
  const chosen = offers[Number(answer || 1) - 1];
  if (!chosen) throw new Refusal(`There is no choice ${answer}, so nothing was changed.`);
  return chosen;
}
