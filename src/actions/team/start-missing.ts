import { ADAPTERS } from '../../clients/adapters.ts';
import { addressOf, type Pane } from '../../platform/tmux-pane.ts';
import { listed, shellWord } from '../../platform/words.ts';
import { agentKey } from '../../protocols/names.ts';
import { readBindings, writeBinding } from '../../protocols/presence/panes.ts';
import { agentPart, CONSOLE, RECORDER, type TeamLayout } from './layout.ts';
import { agentText, readLineup, type LineupAgent } from './lineup.ts';
import { runsElsewhere, startAgent, startConsole, startRecorder, type Workplace } from './programs.ts';
import type { Place } from '../../files/reading/load.ts';

export type Tell = (line: string) => void;

/** Binds the agent to its pane if it has none, and says how it stands. */
async function keepRunning(place: Place, agent: LineupAgent, pane: Pane): Promise<string> {
  const { name, client, model } = agent;
  const binding = readBindings(place)[agentKey(name)];
  if (!binding) await writeBinding(place, name, addressOf(pane));
  const launch = binding?.launch ?? agent;
  return launch.client === client && launch.model === model
    ? `${name} is running already.`
    : `${name} is running already. To make it ${agentText(agent)}, run: popcorn restart ${shellWord(name)}`;
}

async function startAgents(
  layout: TeamLayout,
  place: Workplace,
  agents: readonly LineupAgent[],
  tell: Tell,
): Promise<void> {
  const fresh: string[] = [];
  for (const agent of agents) {
    const { name, client } = agent;
    const part = agentPart(name);
    if (layout.runs(part)) {
      tell(await keepRunning(place, agent, await layout.paneFor(part)));
    } else if (runsElsewhere(place, name)) {
      tell(`${name} is running already, in a terminal that popcorn did not start.`);
    } else {
      const pane = await layout.paneFor(part);
      const isResumed = await startAgent(pane, place, agent);
      tell(`${isResumed ? 'Resumed' : 'Started'} ${name} on ${ADAPTERS[client].title}, in pane ${pane.id}.`);
      if (!isResumed) fresh.push(name);
    }
  }
  if (fresh.length > 0 && !readLineup(place)?.isUnattended) {
    tell(
      `If a client asks whether you trust this folder or its hooks, answer in the pane of ${listed(fresh, 'or')}.`,
    );
  }
}

/** Starts the console, the recorder and the agents, but not those that run. Gives the console's pane. */
export async function startMissing(
  layout: TeamLayout,
  place: Workplace,
  agents: readonly LineupAgent[],
  tell: Tell,
): Promise<Pane> {
  const consolePane = await layout.paneFor(CONSOLE);
  if (!layout.runs(CONSOLE)) await startConsole(consolePane, place);
  if (!layout.runs(RECORDER)) {
    const file = await startRecorder(await layout.paneFor(RECORDER), place);
    tell(`Recording to ${file}`);
  }
  await startAgents(layout, place, agents, tell);
  return consolePane;
}
