import type { Client } from '../../clients/adapters.ts';
import type { HookEvent } from '../../clients/event.ts';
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
  const isSubagent = event.subagent !== '';
  attempt(() =>
    bindSession(place, {
      agent: name,
      team: isInTeam ? place.team : null,
      client,
      sessionId: event.session,
      subagentId: event.subagent || null,
      transcriptPath: event.transcript || null,
      process: process.name,
      isProcessShared: process.isShared || isSubagent,
      isHeadless: process.isHeadless,
      pane: process.isShared || isSubagent ? null : ownPane(),
      ...more,
    }),
  );
}
