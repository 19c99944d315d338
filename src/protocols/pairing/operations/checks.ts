import { Failure, Refusal } from '../../../platform/errors.ts';
import { checkMessageSize } from '../../../platform/limits.ts';
import { isOneOf } from '../../../platform/lists.ts';
import { teamFolder } from '../../../platform/project.ts';
import { excerpt } from '../../../platform/words.ts';
import { namesIn } from '../../../files/read.ts';
import { agentName, checkAgent, isName, sameAgent } from '../../names.ts';
import { ROLES, type Role } from '../rules/tasks.ts';
import type { Team } from '../teams.ts';

export function checkText(text: string, what: string): string {
  if (text.trim() === '') throw new Failure(`The ${what} is empty. Give it some text.`);
  checkMessageSize(text);
  return text;
}

/** For a word that stands inside a heading, such as a chat message's kind. */
export function checkWord(word: string, what: string): string {
  if (/^[^\s|#\x00-\x1f\x7f-\x9f]{1,64}$/.test(word)) return word;
  throw new Refusal(
    `The ${what} must be one word without | or #, and ${JSON.stringify(excerpt(word, 80))} is not.`,
  );
}

export function checkLine(text: string, what: string): string {
  if (/^[^\x00-\x08\x0a-\x1f\u2028\u2029]{0,500}$/.test(text)) return text.trim();
  throw new Refusal(`The ${what} must be one line of at most 500 characters.`);
}

export function checkRole(typed: string): Role {
  const role = typed.toLowerCase();
  if (isOneOf(ROLES, role)) return role;
  throw new Refusal(`${JSON.stringify(excerpt(typed, 40))} is not a role. Use driver, navigator or advisor.`);
}

export function checkCount(typed: string, what: string): number {
  if (/^\d{1,15}$/.test(typed)) return Number(typed);
  throw new Refusal(
    `The ${what} must be a whole number of 0 or more, and ${JSON.stringify(excerpt(typed, 40))} is not.`,
  );
}

export function checkPaths(paths: readonly string[]): readonly string[] {
  const bad = paths.find((path) => path.trim() === '' || /[\x00-\x1f]/.test(path));
  if (bad !== undefined) throw new Refusal(`${JSON.stringify(excerpt(bad))} is not a path.`);
  checkMessageSize(paths.join(''));
  return paths;
}

/** The agents that have a state file. */
export function knownTeammates({ root, team }: Team): string[] {
  return namesIn(root, `${teamFolder(team)}/agent-state`)
    .filter((file) => file.endsWith('.json'))
    .map((file) => agentName(file.slice(0, -'.json'.length)));
}

/** The name as the team already spells it, so that `ADA` writes to the files of `ada`. */
export function checkTeammate(team: Team, typed: string): string {
  const name = checkAgent(typed);
  const known = knownTeammates(team);
  return known.includes(name) ? name : (known.find((each) => sameAgent(each, name) && isName(each)) ?? name);
}
