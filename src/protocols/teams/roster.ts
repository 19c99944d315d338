import * as z from 'zod/mini';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';

// Claude Code's Agent Teams keep their files outside the project, so they reach the board as one virtual file.

export const AGENT_TEAM_PATH = '@agent-team';

const agentTeamSchema = z.lazy(() =>
  z.nullable(
    z.object({
      name: z.string(),
      /** The tmux server of the members' panes, as `socketOfTeam` gives it. */
      socket: z.optional(z.nullable(z.string())),
      members: z.array(z.object({ name: z.string(), pane: z.nullable(z.string()) })),
      tasks: z.array(
        z.object({
          id: z.string(),
          subject: z.string(),
          status: z.string(),
          owner: z.nullable(z.string()),
          blockedBy: z.array(z.string()),
        }),
      ),
    }),
  ),
);

export type AgentTeam = NonNullable<z.infer<typeof agentTeamSchema>>;

export const AGENT_TEAM = fileKind(AGENT_TEAM_PATH, jsonFormat(agentTeamSchema));

export function agentTeamOf(files: Files): AgentTeam | null {
  return fileOf(files, AGENT_TEAM)?.doc?.value ?? null;
}
