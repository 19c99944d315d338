import { join } from 'node:path';
import * as z from 'zod/mini';
import { ADAPTERS } from '../../clients/adapters.ts';
import { Batch } from '../../files/batch.ts';
import { readRecord } from '../../files/small-record.ts';
import { jsonText } from '../../platform/validate.ts';
import { agentKey } from '../../protocols/names.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { teamStateFolder } from '../../protocols/pairing/worktree.ts';
import type { LineupAgent } from './lineup.ts';

// A client keeps its sign-in and its conversations in one folder, which a variable may choose. Whoever
// resumes an agent may have another, so the one that its conversation began with is noted.

const accountSchema = z.object({
  version: z.literal(1),
  variable: z.string(),
  value: z.nullable(z.string()),
});

/** The variable to start the agent with: as it is now for a new conversation, and as it was for one that goes on. */
export function accountVariables(
  team: Team,
  { name, client }: LineupAgent,
  isResumed: boolean,
): Record<string, string | undefined> {
  const variable = ADAPTERS[client].launch.homeVariable;
  const path = join(teamStateFolder(team), 'accounts', `${agentKey(name)}.json`);
  const noted = isResumed ? readRecord('/', path, accountSchema) : null;
  if (noted?.variable === variable) return { [variable]: noted.value ?? undefined };
  new Batch('/')
    .replace(path, jsonText({ version: 1, variable, value: process.env[variable] ?? null }))
    .commit();
  return {};
}
