import { Argument, type Command } from 'commander';
import { abort, stopRunner } from '../../actions/loop/abort.ts';
import { approve } from '../../actions/loop/approve.ts';
import { addFinding, allowDeletions, withdrawFinding, type NewFinding } from '../../actions/loop/findings.ts';
import { merge } from '../../actions/loop/merge.ts';
import { reject, type Rejection } from '../../actions/loop/reject.ts';
import { resume, type ResumeRequest } from '../../actions/loop/resume.ts';
import { listed } from '../../platform/words.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import { BACKENDS } from '../../protocols/loop/record.ts';
import { projectOf, withExample, withProject } from '../options.ts';
import { listLoops, printAdr, printRetro, showLoop } from './loop/reading.ts';
import { startLoop, takeStep } from './loop/supervising.ts';

function repeated(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

const START_EXAMPLE = 'csv-export --objective "Export the report as CSV" --verify "npm ci && npm test"';

export function define(loop: Command): void {
  withExample(loop, `popcorn loop start ${START_EXAMPLE}`, 'popcorn loop approve csv-export');
  const subcommand = (name: string, summary: string, example: string): Command =>
    withExample(withProject(loop.command(name).description(summary)), `popcorn loop ${name} ${example}`);
  const onLoop = (name: string, summary: string, example = ''): Command =>
    subcommand(name, summary, `csv-export ${example}`.trim()).argument('<id>');

  subcommand('start', 'Start a loop, and run it up to its first gate', START_EXAMPLE)
    .argument('<id>', 'names the loop and its branch')
    .requiredOption('--objective <text>', 'what to build')
    .requiredOption('--verify <command>', 'proves the work; it must pass in a fresh checkout')
    .option('--backend <name>', `${listed(BACKENDS, 'or')} (default: the first that is installed)`)
    .option('--model <name>', "the executor's model (default: the backend's cheapest)")
    .option('--run <command>', 'your own executor, which gets the packet on stdin')
    .option('--constraint <text>', 'a rule for the executor; repeat it for more', repeated)
    .option('--from-retros', "add the constraints that earlier loops' retros suggest")
    .option('--persona <file>', 'who the executor should be: any text, or an agent definition')
    .option(
      '--allow-delete <path>',
      'a file, folder or glob that may be deleted; repeat it for more',
      repeated,
    )
    .option('--time-limit <minutes>', 'for each run (default: loop.timeLimitMinutes in the config)', Number)
    .action(startLoop);

  onLoop('approve', 'Approve the gate, and run on to the next')
    .option('--digest <digest>', 'refuse unless the content still has this digest, from show --json')
    .action((id: string, { digest }: { digest?: string }, command: Command) =>
      takeStep(command, id, (runner) => approve(runner, digest)),
    );

  onLoop(
    'reject',
    'Send the work back with a correction packet',
    '--feedback "Quote fields that hold commas"',
  )
    .requiredOption('--feedback <text>', 'what is wrong')
    .option('--again', 'go on after three corrections at this gate')
    .action((id: string, rejection: Rejection, command: Command) =>
      takeStep(command, id, (runner) => reject(runner, rejection)),
    );

  onLoop(
    'finding',
    'Add a finding of your own',
    '--text "Writes to the database directly" --severity moderate --reference ADR-7',
  )
    .requiredOption('--text <text>', 'what is wrong')
    .requiredOption('--severity <level>', 'moderate goes back to the executor; minor is yours to fix')
    .option('--reference <source>', 'the ADR or convention; a moderate finding needs one')
    .action((id: string, finding: NewFinding, command: Command) =>
      takeStep(command, id, (runner) => addFinding(runner, finding)),
    );

  onLoop('withdraw', 'Withdraw one of your findings', '1')
    .argument('<number>')
    .action((id: string, number: string, _: unknown, command: Command) =>
      takeStep(command, id, (runner) => withdrawFinding(runner, number)),
    );

  onLoop('allow-delete', 'Allow the deletion of files', 'src/old-export.ts')
    .argument('<paths...>', 'files, folders or globs, from the top of the repository')
    .action((id: string, paths: string[], _: unknown, command: Command) =>
      takeStep(command, id, (runner) => allowDeletions(runner, paths)),
    );

  onLoop('merge', 'Verify the merged result, then move the main branch').action(
    (id: string, _: unknown, command: Command) => takeStep(command, id, merge),
  );

  onLoop('resume', 'Take up a failed or interrupted step, or check the gate again', '--time-limit 40')
    .option('--review', 'review the worktree as it is, without running the executor')
    .option('--model <name>', 'use this model from now on')
    .option('--time-limit <minutes>', 'use this time limit from now on', Number)
    .option('--run <command>', 'use this executor from now on')
    .option('--verify <command>', 'use this verification from now on')
    .option('--constraint <text>', 'add a rule for the executor; repeat it for more', repeated)
    .option('--from-retros', "add the constraints that earlier loops' retros suggest")
    .action((id: string, request: ResumeRequest, command: Command) =>
      takeStep(command, id, (runner) => resume(runner, request)),
    );

  onLoop('abort', 'End the loop, and keep its work on its branch').action(
    async (id: string, _: unknown, command: Command) => {
      await stopRunner(projectOf(command).root, id);
      await takeStep(command, id, abort);
    },
  );

  onLoop('retro', "Print the retro of the loop's history so far").action(printRetro);

  onLoop('show', 'Print what is under review, and where the loop stands', 'diff')
    .addArgument(new Argument('[text]', 'print only this').choices(Object.keys(TEXT_FILES)))
    .option('--json', 'for scripts')
    .action(showLoop);

  onLoop('adr', "Print one of the project's decision records", '0007')
    .argument('<name>', 'its path, or a part of its path or title')
    .action(printAdr);

  subcommand('list', "List the project's loops", '--json').option('--json', 'for scripts').action(listLoops);
}
