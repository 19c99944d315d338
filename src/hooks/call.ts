import { existsSync } from 'node:fs';
import type { Client } from '../clients/adapters.ts';
import type { HookEvent } from '../clients/event.ts';
import { exists } from '../files/read.ts';
import type { Place } from '../files/reading/load.ts';
import { findProject, type Project } from '../platform/project.ts';
import { registryPath } from '../protocols/holds/registry.ts';
import { hasMailbox } from '../protocols/mail/mailboxes.ts';
import { isClosed, openTeams, type Team } from '../protocols/pairing/teams.ts';
import { callersTeam, inheritedTeam, type Caller } from '../protocols/pairing/which-team.ts';
import { readerOf } from '../briefs/reader.ts';
import { readBinding } from '../protocols/identity/client-sessions.ts';
import { callingAgent } from '../protocols/names.ts';
import { nameInCommand } from './identity/self-naming.ts';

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

/** Who the event says that it is from, before its team is known: by its brief, its conversation, or its environment. */
function claimOf(root: string, { prompt, session, subagent }: HookEvent): Caller {
  const reader = prompt === '' ? null : readerOf(prompt);
  if (reader?.team && openTeams(root).includes(reader.team)) return reader;
  const binding = readBinding(root, subagent) ?? readBinding(root, session);
  return { team: binding?.team ?? inheritedTeam(), agent: binding ? binding.agent : callingAgent() };
}

/** Null in a project that uses none of the protocols, where the hook does nothing at all. */
export function placeOf(
  event: HookEvent,
  dir: string | undefined,
): Pick<HookCall, 'project' | 'place'> | null {
  const project = findProject(dir, existsSync(event.cwd) ? event.cwd : process.cwd());
  const { root } = project;
  const team = callersTeam(project, claimOf(root, event));
  if (team !== null && isClosed({ root, team })) return null;
  const isUsed = team !== null || exists(root, registryPath({ root, team })) || hasMailbox(root);
  // The first agent to join is what makes the project one of ours.
  return isUsed || nameInCommand(event, 'registers') !== null ? { project, place: { root, team } } : null;
}
