import { Argument, type Command } from 'commander';
import { installSkill, removeSkill } from '../../actions/team/skill.ts';
import { CLIENTS, type Client } from '../../clients/adapters.ts';
import { projectToSetUp, withExample, withProject } from '../options.ts';
import { printLines } from '../output.ts';

export function define(skill: Command): void {
  withExample(skill, 'popcorn skill install claude');
  const subcommand = (name: string, summary: string, change: typeof installSkill): Command =>
    withExample(withProject(skill.command(name).description(summary)), `popcorn skill ${name} claude`)
      .addArgument(new Argument('<client>').choices(CLIENTS))
      .action((client: Client, _, command: Command) =>
        printLines(change(projectToSetUp(command).root, client)),
      );

  subcommand('install', "Add the lead's workflow as a skill, and the roster as agents", installSkill);
  subcommand('remove', 'Take them out again, but not a file that you have edited', removeSkill);
}
