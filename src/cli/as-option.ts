import { Option, type Command } from 'commander';
import { speakingAgent } from '../clients/speaker.ts';
import { Failure } from '../platform/errors.ts';
import { projectOf } from './options.ts';

interface AsOption {
  readonly description: string;
  readonly check: (typed: string) => string;
  readonly isOptional?: boolean;
}

/** `--as`, with which an agent says who it is. Left out, it is whoever runs the command. */
export function withAs(command: Command, { description, check, isOptional = false }: AsOption): Command {
  const option = new Option('--as <name>', `${description} (default: your session's, else $POPCORN_AGENT)`);
  return command.addOption(option.argParser(check)).hook('preAction', () => {
    if (command.getOptionValue('as') !== undefined) return;
    const speaker = speakingAgent(projectOf(command).root);
    if (speaker !== null) command.setOptionValue('as', check(speaker));
    else if (!isOptional) throw new Failure('Say who you are with --as NAME.');
  });
}
