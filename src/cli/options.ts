import type { Command } from 'commander';
import { namedTeam, type Team } from '../protocols/pairing/teams.ts';
import { teamMeant, teamToChange, teamToShow } from '../protocols/pairing/which-team.ts';
import { crossingNotice, findProject, findProjectToSetUp, type Project } from '../platform/project.ts';
import type { Place } from '../files/reading/load.ts';
import { notify } from './output.ts';
import { callerOf } from '../clients/speaker.ts';

// What several commands share: --dir, --team, and an example under the help.

export function withExample(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    'after',
    `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((example) => `  ${example}`).join('\n')}`,
  );
}

export function withProject(command: Command): Command {
  return command.option('--dir <project>', 'the project (default: found from the current folder)');
}

export function withTeam(command: Command): Command {
  return withProject(command).option(
    '--team <name>',
    'the team (default: that of this worktree, or the only open one)',
  );
}

export function withBySection(command: Command): Command {
  return command.option('--by-section', "one task for each of the plan's sections, with its boxes as steps");
}

function placeOptions(command: Command): { dir?: string; team?: string } {
  return command.optsWithGlobals();
}

const projects = new WeakMap<Command, Project>();

export function projectOf(command: Command): Project {
  const known = projects.get(command);
  if (known) return known;
  const project = findProject(placeOptions(command).dir);
  const notice = crossingNotice(project);
  if (notice !== null) notify(notice);
  projects.set(command, project);
  return project;
}

/** For a command that sets something up. The other look-ups here then give the same project. */
export function projectToSetUp(command: Command): Project {
  const project = findProjectToSetUp(placeOptions(command).dir);
  projects.set(command, project);
  return project;
}

/** The project, and the team that `--team` names; null when it names none. */
export function namedPlace(command: Command): Place & Project {
  const { root, checkout } = projectOf(command);
  const { team } = placeOptions(command);
  return { root, checkout, team: team === undefined ? null : namedTeam(root, team) };
}

/** For looking: with no open team, the one that changed last. */
export function placeToShow(command: Command): Place {
  const { root, team } = namedPlace(command);
  return { root, team: team ?? teamToShow(projectOf(command)) };
}

/** For what works with or without a team. */
export function activePlace(command: Command): Place {
  const { root, team } = namedPlace(command);
  return { root, team: team ?? teamMeant(projectOf(command)) };
}

/** For an agent's command: the team that its hooks take it for, which is none for an agent that works alone. */
export function callersPlace(command: Command): Place {
  const { root, team } = namedPlace(command);
  return { root, team: team ?? callerOf(projectOf(command), command.opts<{ as?: string }>().as).team };
}

export function teamOf(command: Command): Team {
  return teamToChange(projectOf(command), placeOptions(command).team);
}

export function commaList(value: string, previous: readonly string[] = []): string[] {
  return [
    ...previous,
    ...value
      .split(',')
      .map((word) => word.trim())
      .filter(Boolean),
  ];
}

/** For an option that may be given several times. */
export function repeated(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}
