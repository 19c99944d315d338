import type { Command } from 'commander';
import { assign } from '../../actions/assign.ts';
import { describeAssignment } from '../../actions/assignment.ts';
import { commaList, teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

interface Options {
  readonly title?: string;
  readonly description?: string;
  readonly doneWhen?: string;
  readonly after?: string[];
  readonly driver?: string;
  readonly navigator?: string;
  readonly advisor?: string;
  readonly files?: string[];
  readonly overrideRotation?: boolean;
  readonly reseat?: boolean;
}

const seat = (name: string | undefined): string | null | undefined => (name === '-' ? null : name);

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn assign --title "Parse fractions" --files src/quantity.ts',
    'popcorn assign    # the next task, with the pair rotated',
  )
    .argument('[task]', 'default: a new task if --title is given, else the next that nothing blocks')
    .option('--title <text>', 'what the task is')
    .option('--description <text>', 'what to do and why, in enough words to work from')
    .option('--done-when <text>', 'how to tell that it is finished')
    .option('--after <task>', 'a task that must end first; may be repeated', commaList)
    .option('--driver <agent>', 'default: the last navigator; - leaves a seat empty')
    .option('--navigator <agent>', 'default: the last driver')
    .option('--advisor <agent>', 'default: the last advisor')
    .option('--files <paths...>', "the driver's write set")
    .option('--override-rotation', 'let the last driver drive again; this is logged')
    .option('--reseat', 'take a seat from the agent who holds it')
    .action(async (task: string | undefined, options: Options) => {
      const { title, description, doneWhen, after, files } = options;
      const seats = {
        driver: seat(options.driver),
        navigator: seat(options.navigator),
        advisor: seat(options.advisor),
      };
      const request = {
        task,
        title,
        description,
        doneWhen,
        after,
        files,
        ...seats,
        overridesRotation: options.overrideRotation,
        reseats: options.reseat,
      };
      print(describeAssignment(await assign(teamOf(command), request)));
    });
}
