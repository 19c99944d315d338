import { existsSync } from 'node:fs';
import { Refusal } from '../../platform/errors.ts';
import { tryGit } from '../../platform/git.ts';
import { findProject, type Project } from '../../platform/project.ts';
import { excerpt } from '../../platform/words.ts';
import { workFolder, worktreeFolder, type Branch } from '../../protocols/branch/branch.ts';
import { checkoutOf, relocated } from '../../protocols/branch/relocate.ts';
import { createWorktree, hasWorktree, newBranch } from '../../protocols/branch/worktree.ts';
import { checkName } from '../../protocols/names.ts';
import { readBranch, saveBranch } from '../../protocols/pairing/own-branch.ts';
import { listTeams, type Team } from '../../protocols/pairing/teams.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';
import { exclusively } from '../exclusively.ts';
import { projectKey } from '../../protocols/projects.ts';
import { forkPoint } from '../../protocols/branch/content.ts';
import { isFolder } from '../../platform/folders.ts';
import { isSeparate } from '../../files/home.ts';
import { readLineup } from './lineup.ts';

// Where a team works: on a branch of its own, or in the worktree in which it was started.

function unusedFolder({ root, team }: Team): string {
  // A colon would split the PATH that a package manager makes for its scripts.
  const stem = worktreeFolder(root, team.replace(/[ :+]/g, '-'));
  let folder = stem;
  for (let number = 2; existsSync(folder); number += 1) folder = `${stem}-${number}`;
  return folder;
}

async function isBranchName(cwd: string, name: string): Promise<boolean> {
  return !/^(-|HEAD$|@$)/.test(name) && (await tryGit(cwd, ['check-ref-format', `refs/heads/${name}`])).ok;
}

/** The record of the team's branch, which may be yet to make. Refuses where the team cannot have that branch. */
export async function planBranch({ root, checkout }: Project, name: string, branch: string): Promise<Branch> {
  const team = { root, team: checkName(name, 'team name') };
  const isStarted = listTeams(root).some((each) => each.name === name);
  const known = readBranch(team);
  // A record without a team is from a start that did not finish, or from a team that was deleted.
  if (known?.branch === branch && (isStarted || existsSync(known.worktree))) return known;
  if (isStarted) {
    const where = known ? `on ${known.branch}` : `in ${worktreeOf(team)}`;
    throw new Refusal(`Team ${name} works ${where}. Give the team for ${excerpt(branch, 80)} another name.`);
  }
  const record = await newBranch(checkout, 'team', { branch, worktree: unusedFolder(team) });
  if (!(await isBranchName(checkout, branch))) {
    throw new Refusal(`${JSON.stringify(excerpt(branch, 80))} cannot be the name of a git branch.`);
  }
  const taken = await checkoutOf(record.top, branch);
  if (taken !== undefined) {
    throw new Refusal(`${branch} is checked out in ${taken}. Run popcorn up there, or name another branch.`);
  }
  return { ...record, base: await forkPoint(record) };
}

/** Gives the team its branch, a new one or one that exists, and checks that out. Gives the folder to work in. It can be run again. */
export function openBranch(project: Project, name: string, branch: string): Promise<string> {
  const team = { root: project.root, team: name };
  // Git does not add two worktrees safely at once.
  return exclusively(
    { key: `worktrees-${projectKey(team.root)}`, title: "the project's worktrees" },
    async () => {
      const planned = await planBranch(project, name, branch);
      const record = { ...planned, ...(await relocated(team.root, planned)) };
      if (hasWorktree(record)) {
        saveBranch(team, record);
        return workFolder(record);
      }
      if (record.gitFolder !== null && existsSync(record.worktree)) {
        throw new Refusal(
          `Git no longer knows ${record.worktree}, which may hold work. Move it aside, and try again.`,
        );
      }
      // First, so that the next attempt takes up what an interrupted one leaves.
      saveBranch(team, { ...record, gitFolder: null });
      saveBranch(team, { ...record, gitFolder: await createWorktree(record) });
      return workFolder(record);
    },
  );
}

/** Where the agents of a team that exists are started. Its own worktree is made again if it is gone. */
export async function workplaceOf(team: Team, checkout = team.root): Promise<string> {
  const { root } = team;
  const own = readBranch(team);
  if (own !== null) return openBranch({ root, checkout }, team.team, own.branch);
  const folder = worktreeOf(team);
  if (folder !== root && isFolder(folder)) return folder;
  const lineup = readLineup(team);
  if (folder !== root && checkout === root && isSeparate(team)) {
    throw new Refusal(
      `The worktree of team ${team.team}, ${folder}, is gone. Run popcorn up in another one.`,
    );
  }
  if (lineup === null) return checkout;
  // A client resumes a conversation only where it was held.
  return isFolder(lineup.folder) && findProject(root, lineup.folder).checkout === lineup.folder
    ? lineup.folder
    : checkout;
}
