import type { Agent } from '../../board/agents.ts';
import type { Board } from '../../board/board.ts';
import { ADAPTERS, CLIENTS } from '../../clients/adapters.ts';
import { Refusal } from '../../platform/errors.ts';
import { groupBy } from '../../platform/lists.ts';
import { allProcesses, commandLineOf } from '../../platform/process-table.ts';
import { runningPid } from '../../platform/processes.ts';
import { attachCommand } from '../../platform/tmux-sessions.ts';
import { addressOf, type Pane, type PaneAddress } from '../../platform/tmux-pane.ts';
import { isInsideTmux, locatePane, showPane } from '../../platform/tmux.ts';
import { clientSessionOf } from '../../protocols/identity/client-sessions.ts';

function processesIn({ pid }: Pane): number[] {
  const children = groupBy(allProcesses(), ({ parent }) => parent);
  const found = [pid];
  for (const each of found) found.push(...(children.get(each) ?? []).map((child) => child.pid));
  return found;
}

/**
 * Where the agent runs. A pane ID that a client or an Agent Team reports means nothing on another tmux
 * server, or on a later one, so it counts only while the agent's client is seen to run in that pane.
 */
export async function paneOfAgent(
  { files }: Board,
  { name, binding, pane: listed }: Agent,
): Promise<PaneAddress> {
  if (binding) return binding;
  const session = clientSessionOf(files, name);
  const id = session?.pane?.id ?? listed;
  if (id === null) throw new Refusal(`popcorn does not know the pane of ${name}. Name it with popcorn bind.`);
  const pane = await locatePane({ pane: id, socket: session?.pane?.socket });
  const clientPid = session?.process ? runningPid(session.process) : null;
  const isAgent = (pid: number): boolean =>
    pid === clientPid ||
    CLIENTS.some((client) => ADAPTERS[client].process.isTeammate?.(commandLineOf(pid), name));
  if (processesIn(pane).some(isAgent)) return addressOf(pane);
  throw new Refusal(
    `${name} does not run in this tmux server's pane ${id}. Name its pane with popcorn bind.`,
  );
}

export async function jumpToAgent(board: Board, agent: Agent): Promise<string> {
  const address = await paneOfAgent(board, agent);
  const pane = await locatePane(address);
  await showPane(address);
  return isInsideTmux(pane.socket)
    ? `Went to ${agent.name}'s pane.`
    : `${agent.name}'s pane is in front in another tmux. See it with: ${attachCommand(pane)}`;
}
