import * as z from 'zod/mini';
import { agentName, callingAgent, isName, isTeammate, sameAgent } from '../protocols/names.ts';
import { REGISTRY, registryOf } from '../protocols/holds/registry.ts';
import { exists } from '../files/read.ts';
import { teamFolder } from '../platform/project.ts';
import { loadFiles, type Place } from '../files/reading/load.ts';
import { toolInput, type HookEvent } from './event.ts';
import { Memory } from './memory.ts';

/** Agent types that come with the clients, and say nothing of who the agent is. */
const GENERIC_TYPE =
  /^(general-purpose|general|explore|plan|claude|claude-code-guide|statusline-setup|fork|default|worker|explorer|teammate|team-lead)$/i;

const learned = new Memory('names', { agent: z.string() });

const NAME = String.raw`("[^"$\n]+"|'[^'\n]+'|[^\s"'$;&|<>]+)`;
// Only where a command starts, so that the same words inside a message or a search name nobody.
const START = String.raw`(?:^|[;&|(\n])\s*(?:\w+=\S*\s+|(?:(?:ba)?sh|env|npx|node|exec|then|do)\s+)*`;
const OPTIONS = String.raw`(?:--(?:dir|team)[ =]\S+\s+)*`;
const PROGRAM = String.raw`(?:\S*/session['"]?|['"][^'"\n]*/session['"]|(?:\S*popcorn\S*\s+${OPTIONS})?session|"?\$\{?\w+\}?"?)`;
const SESSION = String.raw`${START}${PROGRAM}\s+${OPTIONS}`;
const PATTERNS = {
  /** An agent's own word on who it is, which may correct what was learned before. */
  declares: String.raw`${SESSION}state\s+${NAME}`,
  speaks: String.raw`${SESSION}(?:ready|writeset|review|snapshot|handoff|retro|cursor-(?:get|ack)|(?:task-(?:start|claim|release|complete)|chat)\s+\S+)\s+${NAME}`,
  /** `advice` names an author only when a text follows it. */
  advises: String.raw`${SESSION}advice\s+\S+\s+\S+\s+([\w.:-]+)\s+['"]`,
  joins: String.raw`\bpopcorn\S*\s+(?:agent|comms)\s.*--(?:as|register|adopt)[ =]${NAME}`,
};

function teammateName(written: string | null | undefined): string | null {
  const name = agentName(written ?? '');
  return isName(name) && isTeammate(name) && !GENERIC_TYPE.test(name) ? name : null;
}

function nameIn(command: string, pattern: string): string | null {
  return teammateName(new RegExp(pattern).exec(command)?.[1]?.replace(/^['"]|['"]$/g, ''));
}

function hasState({ root, team }: Place, agent: string): boolean {
  return team !== null && exists(root, `${teamFolder(team)}/agent-state/${agent}.json`);
}

/** The name that this subagent, or this main session, has given in its commands. */
function learnedName({ root }: Place, event: HookEvent): string | null {
  const key = event.agent_id || event.session_id;
  if (key === '') return null;
  const known = learned.read(root, key)?.agent ?? null;
  const command = event.tool_name === 'Bash' ? toolInput(event, 'command').slice(0, 4000) : '';
  if (!/session|popcorn/.test(command)) return teammateName(known);
  // A lead runs `session` in other agents' names, so a main session is known only by joining as itself.
  const given =
    event.agent_id === ''
      ? nameIn(command, PATTERNS.joins)
      : (nameIn(command, PATTERNS.declares) ??
        known ??
        nameIn(command, PATTERNS.speaks) ??
        nameIn(command, PATTERNS.advises) ??
        nameIn(command, PATTERNS.joins));
  if (given !== null && given !== known) learned.write(root, key, { agent: given });
  return teammateName(given ?? known);
}

export interface Identity {
  readonly name: string;
  /** Whether the team's gate and idle nudges apply to it. */
  readonly isInTeam: boolean;
}

/** Who the event is from; null for the lead's own conversation and for any agent that cannot be told. */
export function identify(place: Place, event: HookEvent): Identity | null {
  const byType = teammateName(event.agent_type);
  const stated =
    teammateName(event.teammate_name) ?? (byType !== null && hasState(place, byType) ? byType : null);
  if (stated !== null) return { name: stated, isInTeam: true };
  if (event.agent_id !== '') {
    // A subagent inherits its parent's environment, so POPCORN_AGENT says nothing about it.
    const name = learnedName(place, event) ?? byType;
    return name === null ? null : { name, isInTeam: true };
  }
  const caller = callingAgent();
  if (caller !== null && !isTeammate(caller)) return null;
  const name = caller ?? learnedName(place, event) ?? byType;
  if (name === null) return null;
  // A lead's own conversation may have an agent type too, so a type alone puts a main session in no team.
  const isSentIn = caller !== null || (name === byType && event.agent_type.startsWith('popcorn-xp:'));
  return { name, isInTeam: hasState(place, name) || (isSentIn && !isIndependent(place, name)) };
}

function isIndependent(place: Place, name: string): boolean {
  return registryOf(loadFiles(place, [REGISTRY])).members.some((member) => sameAgent(member.name, name));
}
