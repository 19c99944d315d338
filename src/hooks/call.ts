import type { Team } from '../protocols/pairing/teams.ts';
import type { Project } from '../platform/project.ts';
import type { Place } from '../files/reading/load.ts';
import type { Client } from '../clients/client.ts';
import type { HookEvent } from '../clients/hook-event.ts';

/** One event, with where it happened and who it is from. */
export interface HookCall {
  readonly client: Client;
  readonly event: HookEvent;
  readonly project: Project;
  readonly place: Place;
  /** Null when the agent cannot be told. */
  readonly agent: string | null;
  /** The open team, when the agent belongs to it. */
  readonly team: Team | null;
}
