import { join } from 'node:path';
import { agentsFolder } from '../files/home.ts';
import { ownBatch } from '../files/own-folder.ts';
import { readText } from '../files/read.ts';
import { printable } from '../platform/sanitize.ts';
import { agentKey } from '../protocols/names.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { readerMarker, readerOf } from './reader.ts';

// A client takes its first prompt on its command line, which every user of the machine can read, and which has a
// limit. So that prompt only names the brief's file, and the hook hands the text over with it, which costs no request.

const COMES_BY_HOOK = "popcorn's hook gives it to you along with this message";

function briefPath(team: Team, agent: string): string {
  return `${agentsFolder(team)}/briefs/${agentKey(agent)}.md`;
}

/** Stores the brief, and gives the prompt that leads to it. `room` is how much the client takes from a hook. */
export function firstPrompt(team: Team, agent: string, brief: string, room: number): string {
  const path = briefPath(team, agent);
  const text = printable(brief).replace(/^<!-- popcorn-brief .*\n/m, '');
  ownBatch(team.root).replace(path, Buffer.from(text), 0o600).commit();
  const file = join(team.root, path);
  const where =
    text.length <= room
      ? `${COMES_BY_HOOK}. Only if it has not, read it in ${file}`
      : `Read all of it first, in ${file}`;
  return [
    readerMarker(readerOf(brief) ?? { team: team.team, agent }),
    `You are ${agent}, of team ${team.team}. I have a brief for you, and ask you to follow it. ${where}`,
  ].join('\n');
}

/** The brief that this prompt promises. */
export function promisedBrief(team: Team, agent: string, prompt: string): string | null {
  const isPromised = readerOf(prompt)?.team === team.team && prompt.includes(COMES_BY_HOOK);
  return isPromised ? readText(team.root, briefPath(team, agent)) : null;
}
