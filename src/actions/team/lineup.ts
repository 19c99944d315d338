import { join } from 'node:path';
import * as z from 'zod/mini';
import { ADAPTERS, CLIENTS, type Client } from '../../clients/adapters.ts';
import { Batch } from '../../files/batch.ts';
import { readText } from '../../files/read.ts';
import { Refusal } from '../../platform/errors.ts';
import { isFolder } from '../../platform/folders.ts';
import { findProgram } from '../../platform/programs.ts';
import { jsonText, parseJson } from '../../platform/validate.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { launchFolder } from '../../protocols/launcher.ts';
import { checkAgent, isTeammate, sameAgent } from '../../protocols/names.ts';
import type { Team } from '../../protocols/pairing/teams.ts';

// A lineup says which client runs each agent of a team. It decides what we start, so it is kept out of agents' reach.

const agentSchema = z.object({ name: z.string(), client: z.enum(CLIENTS), model: z.nullable(z.string()) });
const lineupSchema = z.object({
  team: z.string(),
  /** Where the agents work. */
  folder: z.string(),
  /** The tmux server on which they were last started. */
  socket: z.string(),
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

/**
 * Adds agents to the team's lineup, and gives it. Its folder stays while it exists, because a client
 * resumes a conversation only where it was held.
 */
export function extendLineup({ root, team }: Team, { folder, socket, agents }: Omit<Lineup, 'team'>): Lineup {
  const known = readLineup({ root, team });
  const lineup = {
    team,
    folder: known && isFolder(known.folder) ? known.folder : folder,
    socket,
    agents: mergeAgents(known?.agents ?? [], agents),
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
  const renamed = (agent: LineupAgent): LineupAgent => ({
    ...(named.find(({ name }) => sameAgent(name, agent.name)) ?? agent),
    name: agent.name,
  });
  return [
    ...known.map(renamed),
    ...named.filter(({ name }) => !known.some((each) => sameAgent(each.name, name))),
  ];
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
