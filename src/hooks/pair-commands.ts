import { literalCommands, type LiteralCommand } from '../platform/literal-commands.ts';
import { shellWord } from '../platform/words.ts';
import { agentLauncherPath, hasPairOnPath } from '../protocols/launcher.ts';

// A client that has a rule for `pair` still asks when the text of a command has `$`, backticks or a line that
// starts with `#`. So a line of nothing but `pair` commands is allowed here, with its text quoted as text.

function isPair(root: string, { words: [program, command] }: LiteralCommand): boolean {
  return program === 'pair' ? hasPairOnPath(root) : program === agentLauncherPath(root) && command === 'pair';
}

/** The line to run in place of this one, or null when it does anything else. */
export function quotedPairCommands(root: string, line: string): string | null {
  const commands = literalCommands(line);
  if (!commands?.length || !commands.every((command) => isPair(root, command))) return null;
  return commands
    .map(({ words, input, needsSuccess }, index) => {
      const all = input === null ? words : [...words.filter((word) => word !== '-'), input];
      return `${index === 0 ? '' : needsSuccess ? ' && ' : '; '}${all.map(shellWord).join(' ')}`;
    })
    .join('');
}
