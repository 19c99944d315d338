import * as z from 'zod/mini';
import { attempt } from '../../platform/errors.ts';
import { ownBatch } from '../../files/own-folder.ts';
import { readText } from '../../files/read.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { filesOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import type { Place } from '../../files/reading/load.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { isoMillis, isoSeconds, MINUTE, parseTime } from '../../platform/time.ts';
import { jsonLine, parseJson } from '../../platform/validate.ts';
import { agentKey, checkName } from '../names.ts';
import type { Sign } from '../report.ts';

// An agent's latest heartbeat. One small file is replaced each time, so tool calls fill no log.

const presenceSchema = z.object({
  version: z.literal(1),
  agent: z.string(),
  at: z.string(),
  what: z.string(),
  /** The team that was active. Where a hook heard the agent, it is listed even if it has no state. */
  team: z.nullable(z.string()),
  from_hook: z.boolean(),
  /** `prompting` waits for a human. `finished` is a subagent that only its lead agent can resume. */
  standing: z.enum(['working', 'prompting', 'finished']),
  /** Heartbeats in each recent minute. */
  minutes: z.record(z.string(), z.number()),
});
type PresenceFile = z.infer<typeof presenceSchema>;
export type Standing = PresenceFile['standing'];

export const PRESENCE = fileKind(`${CONSOLE_FOLDER}/presence/*.json`, jsonFormat(presenceSchema));

const MINUTES_KEPT = 30;

export interface Presence {
  readonly agent: string;
  readonly at: number;
  readonly what: string;
  readonly standing: Standing;
  /** Its hooks fired in the team on show. */
  readonly isHere: boolean;
  readonly signs: readonly Sign[];
}

export function presencesOf(files: Files): Presence[] {
  return filesOf(files, PRESENCE).flatMap(({ doc }) => {
    const at = parseTime(doc?.value?.at);
    if (!doc?.value || at === null) return [];
    const { agent, what, standing, minutes, team, from_hook: isFromHook } = doc.value;
    const earlier = Object.entries(minutes).map(([minute, times]) => ({
      agent,
      at: Math.min(parseTime(minute) ?? 0, at),
      what,
      times,
    }));
    return [
      {
        agent,
        at,
        what,
        standing,
        isHere: isFromHook && team === files.team,
        signs: [...earlier, { agent, at, what, times: 0 }],
      },
    ];
  });
}

function pathOf(agent: string): string {
  return `${CONSOLE_FOLDER}/presence/${agentKey(checkName(agent))}.json`;
}

function readPresence(root: string, agent: string): PresenceFile | null {
  const text = attempt(() => readText(root, pathOf(agent)));
  return text ? parseJson(text, presenceSchema).value : null;
}

export function standingOf(root: string, agent: string): Standing | null {
  return readPresence(root, agent)?.standing ?? null;
}

/** Marks the agent as alive. Two at once may count as one, which only flattens a sparkline. */
export function heartbeat({ root, team }: Place, agent: string, what: string, fromHook?: Standing): void {
  const now = Date.now();
  const minute = isoSeconds(now - (now % MINUTE));
  const before = readPresence(root, agent);
  const minutes = Object.fromEntries(
    Object.entries({ ...before?.minutes, [minute]: (before?.minutes[minute] ?? 0) + 1 }).slice(-MINUTES_KEPT),
  );
  const isFromHook = fromHook !== undefined || (before?.from_hook === true && before.team === team);
  const presence: PresenceFile = {
    version: 1,
    agent,
    at: isoMillis(now),
    what,
    team,
    from_hook: isFromHook,
    standing: fromHook ?? 'working',
    minutes,
  };
  ownBatch(root).replace(pathOf(agent), jsonLine(presence)).commit();
}
