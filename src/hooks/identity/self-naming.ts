import type { HookEvent } from '../../clients/event.ts';
import { agentName, isName, isTeammate } from '../../protocols/names.ts';

// The names that an agent gives for itself, in its type and in the commands that it runs.

/** Agent types that come with the clients, and say nothing of who the agent is. */
const GENERIC_TYPE =
  /^(general-purpose|general|explore|plan|claude|claude-code-guide|statusline-setup|fork|default|worker|explorer|teammate|team-lead)$/i;

export function teammateName(written: string | null | undefined): string | null {
  const name = agentName(written ?? '');
  return isName(name) && isTeammate(name) && !GENERIC_TYPE.test(name) ? name : null;
}

const NAME = String.raw`("[^"$\n]+"|'[^'\n]+'|[^\s"'$;&|<>]+)`;
// Only where a command starts, so that the same words inside a message or a search name nobody.
const START = String.raw`(?:^|[;&|(\n])\s*(?:\w+=\S*\s+|(?:(?:ba)?sh|env|npx|node|exec|then|do)\s+)*`;
const OPTIONS = String.raw`(?:--(?:dir|team)[ =](?:'[^'\n]*'|\S+)\s+)*`;
const POPCORN = String.raw`(?:\S*popcorn\S*|['"][^'"\n]*/popcorn['"])`;
const PROGRAM = String.raw`(?:\S*/session['"]?|['"][^'"\n]*/session['"]|(?:${POPCORN}\s+${OPTIONS})?session|"?\$\{?\w+\}?"?)`;
const SESSION = String.raw`${START}${PROGRAM}\s+${OPTIONS}`;
const PATTERNS = {
  /** An agent's own word on who it is, which may correct what was learned before. */
  declares: String.raw`${SESSION}state\s+${NAME}`,
  speaks: String.raw`${SESSION}(?:ready|writeset|review|snapshot|handoff|retro|diff|cursor-(?:get|ack)|(?:task-(?:start|claim|release|complete)|chat|escalate)\s+\S+)\s+${NAME}`,
  /** `advice` names an author only when a text follows it. */
  advises: String.raw`${SESSION}advice\s+\S+\s+\S+\s+([\w.:-]+)\s+['"]`,
  registers: String.raw`\bpopcorn\S*\s+agent\s.*--(?:register|adopt)[ =]${NAME}`,
  joins: String.raw`\bpopcorn\S*\s+(?:agent|comms|pair)\s.*--(?:as|register|adopt)[ =]${NAME}`,
};

/** The name in the event's shell command, by the first of these ways of giving one that it has. */
export function nameInCommand(event: HookEvent, ...ways: (keyof typeof PATTERNS)[]): string | null {
  const command = event.tool?.kind === 'command' ? event.tool.command.slice(0, 4000) : '';
  if (!/session|popcorn/.test(command)) return null;
  for (const way of ways) {
    const name = teammateName(new RegExp(PATTERNS[way]).exec(command)?.[1]?.replace(/^['"]|['"]$/g, ''));
    if (name !== null) return name;
  }
  return null;
}
