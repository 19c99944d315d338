import { existsSync } from 'node:fs';
import type { Client } from '../clients/adapters.ts';
import type { HookEvent } from '../clients/event.ts';
import { exists } from '../files/read.ts';
import type { Place } from '../files/reading/load.ts';
import { findProject, teamFolder, type Project } from '../platform/project.ts';
import { REGISTRY_PATH } from '../protocols/holds/registry.ts';
import { hasMailbox } from '../protocols/mail/mailboxes.ts';
import { activeTeam, type Team } from '../protocols/pairing/teams.ts';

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

export function openTeam(root: string): string | null {
  const active = activeTeam(root);
  return active !== null && !exists(root, `${teamFolder(active)}/.closed.json`) ? active : null;
}

/** Null in a project that uses none of the protocols, where the hook does nothing at all. */
export function placeOf(
  event: HookEvent,
  dir: string | undefined,
): Pick<HookCall, 'project' | 'place'> | null {
  const project = findProject(dir, existsSync(event.cwd) ? event.cwd : process.cwd());
  const { root } = project;
  const team = openTeam(root);
  const isUsed = team !== null || exists(root, REGISTRY_PATH) || hasMailbox(root);
  return isUsed ? { project, place: { root, team } } : null;
}
