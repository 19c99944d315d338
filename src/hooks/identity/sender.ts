import type { Client } from '../../clients/client.ts';
import type { HookEvent } from '../../clients/hook-event.ts';
import type { Place } from '../../files/reading/load.ts';
import { attempt } from '../../platform/errors.ts';
import { bindSession, type ClientSession } from '../../protocols/identity/client-sessions.ts';
import { clientProcess, ownPane } from './client-process.ts';

/** An event whose agent is not known yet. */
export interface Sender {
  readonly place: Place;
  readonly client: Client;
  readonly event: HookEvent;
}

export interface Identity {
  readonly name: string;
  /** Whether the team's rules apply to it. */
  readonly isInTeam: boolean;
}

/** Records the sender's session as the agent's. The guards must hold even where that cannot be written. */
export function bind(
  { place, client, event }: Sender,
  { name, isInTeam }: Identity,
  more: Partial<ClientSession> = {},
): void {
  const process = clientProcess(client);
  const isSubagent = event.agent_id !== '';
  attempt(() =>
    bindSession(place.root, {
      agent: name,
      team: isInTeam ? place.team : null,
      client,
      sessionId: event.session_id,
      subagentId: event.agent_id || null,
      transcriptPath: event.transcript_path || null,
      process: process.name,
      isProcessShared: process.isShared || isSubagent,
      isHeadless: process.isHeadless,
      pane: process.isShared || isSubagent ? null : ownPane(),
      ...more,
    }),
  );
}
