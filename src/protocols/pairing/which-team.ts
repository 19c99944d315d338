import { isSeparate } from '../../files/home.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import type { Project } from '../../platform/project.ts';
import { listed } from '../../platform/words.ts';
import { sameAgent } from '../names.ts';
import { knownTeammates } from './operations/checks.ts';
import { readSession } from './operations/team-write.ts';
import { activeTeam, changedLast, listTeams, namedTeam, openTeams, type Team } from './teams.ts';
import { worktreeOf } from './worktree.ts';
import { isFolder } from '../../platform/folders.ts';

// Which of a project's teams a command or an event is about, when no flag names one.

function workingIn(folder: string, root: string, teams: readonly string[]): string[] {
  return teams.filter((team) => worktreeOf({ root, team }) === folder);
}

/** The other open teams, which work elsewhere. */
export function teamsBeside(team: Team): Team[] {
  const others = openTeams(team.root).flatMap((name) =>
    name === team.team ? [] : { root: team.root, team: name },
  );
  return others.filter((other) => worktreeOf(other) !== worktreeOf(team) && isFolder(worktreeOf(other)));
}

/** Where a command that is run in `checkout` finds the team's code. A team with no worktree of its own may have agents in any. */
export function codeFolderOf(team: Team, checkout: string): string {
  const own = worktreeOf(team);
  return own !== team.root || teamsBeside(team).some((other) => worktreeOf(other) === checkout)
    ? own
    : checkout;
}

/** The team that popcorn started this process for. */
export function inheritedTeam(): string | null {
  return process.env.POPCORN_TEAM || null;
}

/** The open teams that a command may mean: that of its worktree, else that of the project's own folder, else any. */
function likelyTeams({ root, checkout }: Project): string[] {
  const open = openTeams(root);
  const inherited = open.filter((team) => team === inheritedTeam());
  if (inherited.length > 0) return inherited;
  const here = workingIn(checkout, root, open);
  const nearest = here.length > 0 ? here : workingIn(root, root, open);
  if (nearest.length === 0) return open;
  const active = activeTeam(root);
  return active !== null && nearest.includes(active) ? [active] : nearest;
}

/** The team that a lead's command means. Null when none is open, and a refusal when several could be meant. */
export function teamMeant(project: Project): string | null {
  const teams = likelyTeams(project);
  if (teams.length <= 1) return teams[0] ?? activeTeam(project.root);
  throw new Refusal(`Teams ${listed(teams)} are open. Name one with --team, or run this in its worktree.`);
}

function noActiveTeam(root: string): Failure {
  return new Failure(
    `No team is active in ${root}. Start one with popcorn init TEAM, or name one with --team.`,
  );
}

/** The team to write to. */
export function teamToChange(project: Project, named: string | undefined): Team {
  const { root } = project;
  const team = named === undefined ? teamMeant(project) : namedTeam(root, named);
  if (team !== null) return { root, team };
  throw noActiveTeam(root);
}

/** As with the reference script, `session` does not fall back on a team of the project's folder that is not the active one. */
export function teamOfSessionCommand(project: Project, named: string | undefined): Team {
  const team = teamToChange(project, named);
  const isCurrent = [activeTeam(team.root), inheritedTeam()].includes(team.team) || isSeparate(team);
  if (named !== undefined || isCurrent) return team;
  throw noActiveTeam(team.root);
}

/** The team to look at, which in doubt is the active one, else the one changed last. A linked worktree shows its own, even closed. */
export function teamToShow(project: Project): string | null {
  const { root, checkout } = project;
  const all = listTeams(root).map(({ name }) => name);
  const likely = likelyTeams(project);
  const own = checkout === root ? [] : workingIn(checkout, root, all);
  const isOver = own.length > 0 && !own.some((team) => likely.includes(team)) && inheritedTeam() === null;
  const teams = isOver ? own : likely;
  const active = activeTeam(root);
  if (teams.length === 0) return active ?? changedLast(root, all);
  return active !== null && teams.includes(active) ? active : changedLast(root, teams);
}

function knows(team: Team, agent: string | null): boolean {
  return agent !== null && knownTeammates(team).some((name) => sameAgent(name, agent));
}

/** An agent with no task under way goes on into a later team of the same worktree that has its name. */
function hasMovedOn(from: Team, to: Team, agent: string | null): boolean {
  if (isSeparate(from) || isSeparate(to) || !knows(to, agent)) return false;
  const { tasks } = readSession(from);
  return !tasks.some(
    ({ status, driver, navigator }) =>
      status === 'in_progress' && (sameAgent(driver, agent) || sameAgent(navigator, agent)),
  );
}

export interface Caller {
  /** The team that its conversation or its environment names. */
  readonly team: string | null;
  readonly agent: string | null;
}

/**
 * The team of whoever runs a hook or an agent's command: the one that its identity names, else one
 * that has an agent of its name, else that of its worktree. A team with a home of its own draws in no stranger.
 */
export function callersTeam({ root, checkout }: Project, { team: named, agent }: Caller): string | null {
  const open = openTeams(root);
  const active = open.find((team) => team === activeTeam(root)) ?? null;
  if (named !== null && open.includes(named)) {
    const isReplaced = active !== null && active !== named;
    return isReplaced && hasMovedOn({ root, team: named }, { root, team: active }, agent) ? active : named;
  }
  const isLive = (team: string): boolean => team === active || isSeparate({ root, team });
  const here = workingIn(checkout, root, open);
  const [usual = null] = [
    ...here.filter((team) => team === active),
    ...here.filter(isLive),
    ...open.filter((team) => team === active && !isSeparate({ root, team })),
  ];
  // An agent whose team has closed must not pass for its namesake in another worktree.
  if (named !== null && isSeparate({ root, team: named })) return here.find(isLive) ?? named;
  const isKnownTo = (team: string): boolean => knows({ root, team }, agent);
  if (agent === null || named !== null) return usual;
  // A team that has no agents yet takes whoever comes.
  if (usual !== null && (isKnownTo(usual) || knownTeammates({ root, team: usual }).length === 0)) {
    return usual;
  }
  const [only, ...others] = open.filter((team) => (usual !== null || isLive(team)) && isKnownTo(team));
  return only !== undefined && others.length === 0 ? only : usual;
}
