import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { finish } from '../../actions/finish.ts';
import { Refusal } from '../../platform/errors.ts';
import { listed } from '../../platform/words.ts';
import { readBranch } from '../../protocols/pairing/own-branch.ts';
import { listTeams, openTeams, type Team } from '../../protocols/pairing/teams.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';
import { namedPlace, teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';
import { untilSignal } from '../signals.ts';

/** A team that has closed may still be to merge. */
function teamToFinish(command: Command): Team {
  const { root, checkout, team: named } = namedPlace(command);
  const unmerged = listTeams(root)
    .map(({ name: team }) => ({ root, team }))
    .filter((team) => named === null && readBranch(team) !== null && existsSync(worktreeOf(team)));
  const here = unmerged.find((team) => worktreeOf(team) === checkout);
  if (here || openTeams(root).length > 0) return here ?? teamOf(command);
  if (unmerged.length <= 1) return unmerged[0] ?? teamOf(command);
  throw new Refusal(`Teams ${listed(unmerged.map(({ team }) => team))} have a branch. Name one with --team.`);
}

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn finish', 'popcorn finish --merge --team checkout')
    .option('--merge', "then merge the team's branch, once the merged result has passed")
    .action(async ({ merge = false }: { merge?: boolean }) => {
      const stop = new AbortController();
      void untilSignal().then(() => stop.abort());
      await finish(teamToFinish(command), { merges: merge }, { tell: print, interruption: stop.signal });
    });
}
