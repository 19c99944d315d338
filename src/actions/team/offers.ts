import { basename } from 'node:path';
import { CLIENTS, clientsFound, type Client } from '../../clients/adapters.ts';
import { Refusal } from '../../platform/errors.ts';
import { listed } from '../../platform/words.ts';
import { isTeammate } from '../../protocols/names.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { listTeams, openTeams, type Team } from '../../protocols/pairing/teams.ts';
import { agentsText, howToInstall, readLineup, readLineups, type LineupAgent } from './lineup.ts';
import type { Project } from '../../platform/project.ts';
import { teamMeant } from '../../protocols/pairing/which-team.ts';
import { readBranch } from '../../protocols/pairing/own-branch.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';

// What `up` proposes when the lead has not said.

const FIRST_PAIR = ['craftsman', 'expert'];

interface Wanted {
  readonly branch?: string;
  /** Agents or a plan are named, which must not land in a team that is at work somewhere else. */
  readonly isNewWork?: boolean;
}

function openTeamFor(project: Project, { branch, isNewWork }: Wanted): string | undefined {
  const { root, checkout } = project;
  const open = openTeams(root);
  if (branch !== undefined) return open.find((team) => readBranch({ root, team })?.branch === branch);
  const isAtWorkElsewhere = (team: string): boolean =>
    worktreeOf({ root, team }) !== checkout && readLineup({ root, team }) !== null;
  if (isNewWork && open.every(isAtWorkElsewhere)) return undefined;
  const meant = teamMeant(project);
  return open.find((team) => team === meant && !(isNewWork && isAtWorkElsewhere(team)));
}

/** The open team that is meant, and otherwise a new one, named after its branch or its folder. */
export function defaultTeam(project: Project, wanted: Wanted = {}): string {
  const meant = openTeamFor(project, wanted);
  if (meant !== undefined) return meant;
  const teams = listTeams(project.root);
  const words = basename(wanted.branch ?? project.checkout)
    .normalize()
    .match(/[\p{L}\p{N}]+/gu) ?? ['team'];
  const stem = words
    .join('-')
    .slice(0, 20)
    .replace(/^(tasks|agent-state)$/, '$1-team');
  const taken = new Set(teams.map(({ name }) => name));
  let name = stem;
  for (let number = 2; taken.has(name); number += 1) name = `${stem}-${number}`;
  return name;
}

/** The team's seats and state. Null for a team that has yet to be made. */
export function knownSession(team: Team): Session | null {
  const isKnown = listTeams(team.root).some(({ name }) => name === team.team);
  return isKnown ? readSession(team) : null;
}

function namesFor(team: Team): string[] {
  const teammates = knownSession(team)?.teammates ?? [];
  const names = teammates
    .filter(({ name, phase }) => isTeammate(name) && phase !== 'shutdown')
    .map(({ name }) => name);
  return names.length > 0 ? names : FIRST_PAIR;
}

/**
 * Lineups of the clients on the PATH. What the project's last team had comes first, and then a mixed
 * one, since different models object to different things.
 */
export function offeredLineups(team: Team): LineupAgent[][] {
  const found = clientsFound();
  if (found.length === 0) {
    throw new Refusal(
      `No agent client is on the PATH. Install one with ${listed(CLIENTS.map(howToInstall), 'or')}. Nothing was changed.`,
    );
  }
  const names = namesFor(team);
  const inTurn = (clients: readonly Client[]): LineupAgent[] =>
    names.flatMap((name, index) => {
      const client = clients[index % clients.length];
      return client ? [{ name, client, model: null }] : [];
    });
  const earlier = (knownSession(team) ? readLineup(team) : readLineups(team.root)[0])?.agents;
  const offers = [
    ...(earlier?.every(({ client }) => found.includes(client)) ? [[...earlier]] : []),
    inTurn(found),
    ...found.map((client) => inTurn([client])),
  ];
  return [...new Map(offers.map((agents) => [agentsText(agents), agents])).values()];
}
