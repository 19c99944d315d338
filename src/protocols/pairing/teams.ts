import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt, Refusal } from '../../platform/errors.ts';
import { exists, namesIn, readText } from '../../files/read.ts';
import { FLAT_TEAM, SESSIONS_FOLDER, teamFolder } from '../../platform/project.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { ACTIVE_TEAM, TEAMS_PATH } from './files.ts';
import { isPresent, unique } from '../../platform/lists.ts';

/** A team that exists, in its project. */
export interface Team {
  readonly root: string;
  readonly team: string;
}

const teamListSchema = z.lazy(() =>
  z.array(
    z.object({
      name: z.string(),
      isActive: z.boolean(),
      isClosed: z.boolean(),
      branch: z.optional(z.nullable(z.string())),
    }),
  ),
);
export type TeamSummary = z.infer<typeof teamListSchema>[number];
export const TEAM_LIST = fileKind(TEAMS_PATH, jsonFormat(teamListSchema));

const TEAM_MARKERS = ['LOG.md', 'ADVICE.md', 'events.jsonl', '.runtime-mode', 'agent-state', 'tasks'];

function isFolderName(name: string): boolean {
  return name === FLAT_TEAM || /^[^./\\\x00-\x1f][^/\\\x00-\x1f]{0,200}$/.test(name);
}

function teamNames(root: string): string[] {
  const isTeam = (name: string): boolean =>
    TEAM_MARKERS.some((marker) => exists(root, `${teamFolder(name)}/${marker}`));
  return [FLAT_TEAM, ...namesIn(root, SESSIONS_FOLDER).filter(isFolderName)].filter(isTeam);
}

/** The team's folder name, which may spell its accents another way than `name` does. */
function existingTeam(root: string, name: string): string | null {
  if (!isFolderName(name)) return null;
  if (exists(root, teamFolder(name))) return name;
  return namesIn(root, SESSIONS_FOLDER).find((folder) => folder.normalize() === name.normalize()) ?? null;
}

export function activeTeam(root: string): string | null {
  const name = attempt(() => readText(root, ACTIVE_TEAM))?.trim() ?? '';
  return name === '' ? null : existingTeam(root, name);
}

export function isClosed({ root, team }: Team): boolean {
  return exists(root, `${teamFolder(team)}/.closed.json`);
}

/** The active team counts from the moment that it has a folder. */
export function openTeams(root: string): string[] {
  const names = unique([...teamNames(root), activeTeam(root)].filter(isPresent));
  return names.filter((team) => !isClosed({ root, team }));
}

export function listTeams(root: string): TeamSummary[] {
  const active = activeTeam(root);
  return teamNames(root).map((name) => ({
    name,
    isActive: name === active,
    isClosed: isClosed({ root, team: name }),
  }));
}

export function namedTeam(root: string, name: string): string {
  const team = existingTeam(root, name);
  if (team !== null) return team;
  const others = teamNames(root);
  const hint =
    others.length > 0 ? `This project has ${listed(others)}.` : 'Start one with popcorn init TEAM.';
  throw new Refusal(`There is no team named ${JSON.stringify(excerpt(name))}. ${hint}`);
}

function lastChanged(root: string, team: string): number {
  const markers = [...TEAM_MARKERS, '.closed.json'];
  return Math.max(
    ...markers.map((marker) => attempt(() => statSync(join(root, teamFolder(team), marker)).mtimeMs) ?? 0),
  );
}

export function changedLast(root: string, teams: readonly string[]): string | null {
  const dated = teams.map((name) => ({ name, at: lastChanged(root, name) }));
  return dated.sort((a, b) => b.at - a.at)[0]?.name ?? null;
}

/** Whether something happening at `path` could add, close or switch a team. */
export function affectsTeams(path: string): boolean {
  const [folder, name, ...deeper] = path.split('/');
  // What these two markers announce lies outside the project, and is read with the list of teams.
  if (folder === SESSIONS_FOLDER && /\/\.(verification|uncommitted\.json)$/.test(path)) return true;
  return (
    folder === SESSIONS_FOLDER &&
    deeper.length === 0 &&
    (name === undefined || path === ACTIVE_TEAM || !name.startsWith('.'))
  );
}
