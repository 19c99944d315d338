import { mkdirSync, realpathSync, rmdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt, Refusal } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { keepTrying } from '../../files/lock.ts';
import { exists, namesIn, readText } from '../../files/read.ts';
import { isPresent } from '../../platform/lists.ts';
import { projectPath } from '../../platform/project.ts';
import { isoMillis } from '../../platform/time.ts';
import { jsonText, looseText, parseJson } from '../../platform/validate.ts';
import { agentName, checkName, isName } from '../names.ts';
import type { AgentTeam } from './roster.ts';

// These files have no contract, so whatever does not fit is passed over.

const configSchema = z.object({
  createdAt: looseText,
  members: z.array(
    z.object({ name: z.string(), agentType: looseText, cwd: looseText, tmuxPaneId: looseText }),
  ),
});
const taskSchema = z.object({
  id: looseText,
  subject: looseText,
  status: looseText,
  owner: looseText,
  blockedBy: z._default(z.array(looseText), []),
});

function claudeFolder(): string | undefined {
  return attempt(() => realpathSync.native(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')));
}

function readJson<Value>(folder: string, path: string, schema: z.ZodMiniType<Value>): Value | null {
  return parseJson(attempt(() => readText(folder, path)) ?? '', schema).value;
}

/** The newest Agent Team that works in this project. Their names say nothing, and old ones linger. */
export function readAgentTeam(root: string): AgentTeam | null {
  const folder = claudeFolder();
  if (folder === undefined) return null;
  const worksHere = (cwd: string): boolean =>
    cwd.startsWith('/') && typeof attempt(() => projectPath({ root, checkout: root }, cwd)) === 'string';
  const [newest] = namesIn(folder, 'teams')
    .flatMap((name) => {
      const config = readJson(folder, `teams/${name}/config.json`, configSchema);
      return config?.members.some(({ cwd }) => worksHere(cwd))
        ? [{ name, ...config, at: Number(config.createdAt) || Date.parse(config.createdAt) || 0 }]
        : [];
    })
    .sort((a, b) => b.at - a.at);
  if (!newest) return null;
  const teammates = newest.members.filter(
    ({ name, agentType, tmuxPaneId }) =>
      isName(agentName(name)) && name !== 'team-lead' && agentType !== 'team-lead' && tmuxPaneId !== 'leader',
  );
  const tasks = namesIn(folder, `tasks/${newest.name}`)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readJson(folder, `tasks/${newest.name}/${name}`, taskSchema))
    .filter(isPresent);
  return {
    name: newest.name,
    members: teammates.map(({ name, tmuxPaneId }) => ({
      name: agentName(name),
      pane: /^%\d+$/.test(tmuxPaneId) ? tmuxPaneId : null,
    })),
    tasks: tasks.map((task) => ({ ...task, owner: agentName(task.owner) || null })),
  };
}

/** Adds a message to a teammate's own inbox in Claude Code, under that client's lock. */
export async function writeToTeamInbox(team: string, agent: string, id: string, text: string): Promise<void> {
  const folder = claudeFolder();
  if (folder === undefined || !exists(folder, `teams/${team}`)) {
    throw new Refusal(`The Agent Team ${team} is gone.`);
  }
  const path = `teams/${team}/inboxes/${checkName(agent)}.json`;
  const lock = join(folder, `${path}.lock`);
  mkdirSync(join(folder, `teams/${team}/inboxes`), { recursive: true });
  await keepTrying(lock, () => {
    if (attempt(() => (mkdirSync(lock), true)) !== true) return null;
    try {
      const inbox = parseJson(readText(folder, path) ?? '[]', z.array(z.unknown()));
      if (inbox.problem) throw new Refusal(`${join(folder, path)} ${inbox.problem.message}.`);
      const message = {
        from: 'lead',
        text,
        timestamp: isoMillis(Date.now()),
        msgV: 1,
        msg_id: id,
        type: 'message',
        read: false,
      };
      new Batch(folder).replace(path, jsonText([...inbox.value, message])).commit();
      return { result: undefined };
    } finally {
      rmdirSync(lock);
    }
  });
}
