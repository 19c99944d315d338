import { join } from 'node:path';
import * as z from 'zod/mini';
import { ADAPTERS, CLIENTS, type Client } from '../../clients/adapters.ts';
import { Batch } from '../../files/batch.ts';
import { readText } from '../../files/read.ts';
import { Refusal } from '../../platform/errors.ts';
import { findProgram } from '../../platform/programs.ts';
import { jsonText, parseJson } from '../../platform/validate.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { launchFolder } from '../../protocols/launcher.ts';
import { agentName, checkAgent, isTeammate, sameAgent } from '../../protocols/names.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { projectKey } from '../../protocols/projects.ts';
import { followMove } from './moved.ts';
import { shellWords } from '../../platform/shell-words.ts';

// A lineup says which client runs each agent of a team. It decides what we start, so it is kept out of agents' reach.

const agentSchema = z.object({
  name: z.string(),
  client: z.enum(CLIENTS),
  model: z.nullable(z.string()),
  /** The user's own flags for its client. */
  args: z.optional(z.readonly(z.array(z.string()))),
});
const lineupSchema = z.object({
  team: z.string(),
  /** Where the agents work. */
  folder: z.string(),
  /** The tmux server on which they were last started. */
  socket: z.string(),
  /** What their panes are marked with: the project's key when the team first started. */
  mark: z.optional(z.string()),
  /** Nobody is there to answer a dialog. */
  isUnattended: z.optional(z.boolean()),
  agents: z.readonly(z.array(agentSchema)),
});
const fileSchema = z.object({ version: z.literal(1), lineups: z.array(lineupSchema) });
export type LineupAgent = z.infer<typeof agentSchema>;
export type Lineup = z.infer<typeof lineupSchema>;

function lineupsPath(root: string): string {
  return join(launchFolder(root), 'lineups.json');
}

/** The project's lineups, the latest first. */
export function readLineups(root: string): Lineup[] {
  followMove(root);
  const text = readText('/', lineupsPath(root));
  if (text === null) return [];
  const { value, problem } = parseJson(text, fileSchema);
  if (value) return value.lineups;
  throw new Refusal(
    `${lineupsPath(root)}: ${problem.message}. Delete it, and name the agents again with --agent.`,
  );
}

export function readLineup({ root, team }: Team): Lineup | null {
  return readLineups(root).find((lineup) => lineup.team === team) ?? null;
}

function writeLineup(root: string, lineup: Lineup): void {
  const lineups = [lineup, ...readLineups(root).filter(({ team }) => team !== lineup.team)];
  new Batch('/').replace(lineupsPath(root), jsonText({ version: 1, lineups })).commit();
}

/** Adds agents to the team's lineup, and gives it. */
export function extendLineup({ root, team }: Team, more: Omit<Lineup, 'team' | 'mark'>): Lineup {
  const known = readLineup({ root, team });
  const lineup = {
    team,
    folder: more.folder,
    socket: more.socket,
    mark: known?.mark ?? projectKey(root),
    isUnattended: more.isUnattended ?? known?.isUnattended,
    agents: mergeAgents(known?.agents ?? [], more.agents),
  };
  writeLineup(root, lineup);
  return lineup;
}

/** Reads `NAME=CLIENT[:MODEL]`. */
export function parseAgent(typed: string): LineupAgent {
  const [, written, clientName, model] = /^([^=]+)=([^:]+)(?::(.+))?$/.exec(typed.trim()) ?? [];
  if (written === undefined || clientName === undefined) {
    throw new Refusal(
      `${JSON.stringify(excerpt(typed, 60))} is not NAME=CLIENT or NAME=CLIENT:MODEL, as in expert=claude.`,
    );
  }
  const name = checkAgent(written);
  if (!isTeammate(name)) throw new Refusal(`An agent cannot be named ${written}. Choose another name.`);
  const client = CLIENTS.find((each) => each === clientName.trim().toLowerCase());
  if (!client) throw new Refusal(`popcorn can start ${listed(CLIENTS)}, and not ${excerpt(clientName, 40)}.`);
  if (model !== undefined && !/^\w\S*$/.test(model)) {
    throw new Refusal(`${JSON.stringify(excerpt(model, 60))} is not the name of a model.`);
  }
  return { name, client, model: model ?? null };
}

/** Reads several, with commas or spaces between them. */
export function parseAgents(typed: string): LineupAgent[] {
  const words = typed.replace(/\s*([=:])\s*/g, '$1').split(/[\s,]+/);
  return words.filter(Boolean).map(parseAgent);
}

export function agentsText(agents: readonly LineupAgent[]): string {
  return agents.map(agentText).join(', ');
}

export function agentText({ name, client, model }: LineupAgent): string {
  return `${name}=${client}${model === null ? '' : `:${model}`}`;
}

/** `known` with `named` added. One that is named again keeps its place and its spelling. */
export function mergeAgents(known: readonly LineupAgent[], named: readonly LineupAgent[]): LineupAgent[] {
  const twice = named.find(({ name }, index) =>
    named.slice(0, index).some((each) => sameAgent(each.name, name)),
  );
  if (twice) throw new Refusal(`${twice.name} is named twice. Each agent needs a name of its own.`);
  const renamed = (agent: LineupAgent): LineupAgent => {
    const again = named.find(({ name }) => sameAgent(name, agent.name)) ?? agent;
    // One client's flags mean nothing to another.
    const args = again.args ?? (again.client === agent.client ? agent.args : undefined);
    return { ...again, name: agent.name, args };
  };
  return [
    ...known.map(renamed),
    ...named.filter(({ name }) => !known.some((each) => sameAgent(each.name, name))),
  ];
}

/** Gives the agents, with the flags that `typed` names for them as `NAME=FLAGS`. `NAME=` takes an agent's flags away. */
export function withArgs(agents: readonly LineupAgent[], typed: readonly string[]): LineupAgent[] {
  const given = typed.map((each) => {
    const [, name = '', flags] = /^([^=]+)=(.*)$/s.exec(each) ?? [];
    if (flags === undefined || name.startsWith('-')) {
      throw new Refusal(`${JSON.stringify(excerpt(each, 60))} is not NAME=FLAGS, as in "expert=--search".`);
    }
    if (!agents.some((agent) => sameAgent(agent.name, agentName(name)))) {
      const known = listed(agents.map((agent) => agent.name));
      throw new Refusal(`--args names ${excerpt(name, 64)}, and the team has ${known}.`);
    }
    if (/['"]/.test(flags.replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs, ''))) {
      throw new Refusal(`The flags for ${name} have a quote that is not closed.`);
    }
    return { name: agentName(name), words: shellWords(flags) };
  });
  return agents.map((agent) => {
    const own = given.filter(({ name }) => sameAgent(name, agent.name));
    return own.length === 0 ? agent : { ...agent, args: own.flatMap(({ words }) => words) };
  });
}

export function howToInstall(client: Client): string {
  return `npm install -g ${ADAPTERS[client].npmPackage}`;
}

export function checkInstalled({ name, client }: LineupAgent): void {
  if (findProgram(client) !== null) return;
  throw new Refusal(
    `${name} needs ${ADAPTERS[client].title}, and ${client} is not on the PATH. Install it with ${howToInstall(client)}, or choose another client. Nothing was changed.`,
  );
}
