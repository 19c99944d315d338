import * as z from 'zod/mini';
import { ownBatch } from '../../files/own-folder.ts';
import { fileByKey, filesOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { loadFiles } from '../../files/reading/load.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { readRecord } from '../../files/small-record.ts';
import { isDead } from '../../platform/processes.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { isoMillis } from '../../platform/time.ts';
import { jsonLine } from '../../platform/validate.ts';
import { agentKey, checkName, isName } from '../names.ts';
import { CLIENTS } from './client-names.ts';
import type { Place } from '../../files/reading/load.ts';
import { AGENTS_PATTERN, agentsFolder } from '../../files/home.ts';

// Which conversation of which client each agent is. One file for each agent holds its latest
// session, and one for each session names its agent and its team.

/** Agents can write these files, and an ID becomes a file's name and a client's argument. */
export function isSessionId(id: string): boolean {
  return /^\w[\w.:@-]{0,127}$/.test(id);
}

const text = z.string();
const textOrNull = z.nullable(text);
const sessionId = z.string().check(z.refine(isSessionId));
const clientSessionSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    agent: text,
    team: textOrNull,
    client: z.enum(CLIENTS),
    /** What the client resumes by. For a subagent it is its parent's. */
    sessionId,
    /** Null for a main session. */
    subagentId: z.nullable(sessionId),
    transcriptPath: textOrNull,
    /** The client's process, as `processName` gives it. */
    process: textOrNull,
    /** The process serves other sessions too, so its end says that this one ended, and its life says nothing. */
    isProcessShared: z.boolean(),
    /** The client ends with its turn, and so has no prompt to be woken at. */
    isHeadless: z.boolean(),
    /** The tmux pane that the client says it runs in, and that server's socket. Never a licence to type there. */
    pane: z.nullable(z.object({ id: text, socket: text })),
    /** The Agent Team of Claude Code that it is a teammate in. */
    agentTeam: textOrNull,
    startedAt: text,
    endedAt: textOrNull,
    /** The client's word for why it ended, such as `clear`. */
    endReason: z.optional(text),
  }),
);
export type ClientSession = z.infer<typeof clientSessionSchema>;

const bindingSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    agent: textOrNull,
    team: z.optional(textOrNull),
    /** It carries on some agent's cleared conversation, and has yet to say whose. */
    isCleared: z.optional(z.boolean()),
  }),
);
export type SessionBinding = z.infer<typeof bindingSchema>;

export const CLIENT_SESSIONS = fileKind(
  `${AGENTS_PATTERN}/identity/agents/*.json`,
  jsonFormat(clientSessionSchema),
);

function clientSessionPath(place: Place, agent: string): string {
  return `${agentsFolder(place)}/identity/agents/${agentKey(agent)}.json`;
}

function bindingPath(id: string): string {
  return `${CONSOLE_FOLDER}/identity/sessions/${id}.json`;
}

export function clientSessionsOf(files: Files): ClientSession[] {
  return filesOf(files, CLIENT_SESSIONS).flatMap(({ doc }) => doc?.value ?? []);
}

export function clientSessionOf(files: Files, agent: string): ClientSession | null {
  return fileByKey(files, CLIENT_SESSIONS, agentKey(agent))?.doc?.value ?? null;
}

/** The agent's latest session, ended or not. */
export function readClientSession(place: Place, agent: string): ClientSession | null {
  return isName(agent) ? readRecord(place.root, clientSessionPath(place, agent), clientSessionSchema) : null;
}

export function readClientSessions(place: Place): ClientSession[] {
  return clientSessionsOf(loadFiles(place, [CLIENT_SESSIONS]));
}

/** Whose a session or a subagent is. Null when it has not been seen, and a null `agent` when it is known to be nobody. */
export function readBinding(root: string, id: string): SessionBinding | null {
  return isSessionId(id) ? readRecord(root, bindingPath(id), bindingSchema) : null;
}

/** Whether the session may still act: it has not ended, and its process is not known to be gone. */
export function isLive({ endedAt, process }: ClientSession): boolean {
  return endedAt === null && (process === null || !isDead(process));
}

/** Whether its client is still open, if only at the fresh prompt that `/clear` has left. */
export function hasOpenClient(session: ClientSession): boolean {
  return isLive(session.endReason === 'clear' ? { ...session, endedAt: null } : session);
}

type NewSession = Pick<ClientSession, 'agent' | 'team' | 'client' | 'sessionId'> & Partial<ClientSession>;

/** Makes a session the agent's own, from its next event on. This outranks `POPCORN_AGENT`. */
export function bindSession(place: Place, given: NewSession): ClientSession {
  const session = clientSessionSchema.parse({
    version: 1,
    subagentId: null,
    transcriptPath: null,
    process: null,
    isProcessShared: false,
    isHeadless: false,
    pane: null,
    agentTeam: null,
    startedAt: isoMillis(Date.now()),
    endedAt: null,
    ...given,
  });
  ownBatch(place.root)
    .replace(clientSessionPath(place, checkName(session.agent)), jsonLine(session))
    .replace(
      bindingPath(session.subagentId ?? session.sessionId),
      jsonLine({ version: 1, agent: session.agent, team: session.team }),
    )
    .commit();
  return session;
}

/** Keeps a session from ever being taken for the agent whose variables it inherited. */
export function bindToNobody(root: string, id: string, { isCleared = false } = {}): void {
  if (!isSessionId(id)) return;
  ownBatch(root)
    .replace(bindingPath(id), jsonLine({ version: 1, agent: null, isCleared }))
    .commit();
}

export function endSession(place: Place, session: ClientSession, endReason?: string): void {
  ownBatch(place.root)
    .replace(
      clientSessionPath(place, session.agent),
      jsonLine({ ...session, endedAt: isoMillis(Date.now()), endReason }),
    )
    .commit();
}
