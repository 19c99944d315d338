import type { Command, Option } from 'commander';
import { Refusal } from '../platform/errors.ts';
import { notify } from './output.ts';

// Options that stand before a command are the console's. None is dropped in silence.

/** The commands that write nothing, and so may follow `--read-only`. */
const ONLY_READ = new Set([
  ...['brief', 'completion', 'diff', 'feed', 'replay', 'status', 'summary'],
  ...['agent status', 'comms audit', 'loop list', 'loop retro', 'loop show', 'retro show'],
  ...[
    'advice-status',
    'chat-read',
    'close-check',
    'cursor-get',
    'health',
    'help',
    'status',
    'task-revision',
  ].map((name) => `session ${name}`),
]);

function givenOptions(program: Command): Option[] {
  return program.options.filter((option) => program.getOptionValueSource(option.attributeName()) === 'cli');
}

function checkReadOnly(program: Command, names: readonly string[]): void {
  if (program.getOptionValue('readOnly') !== true || ONLY_READ.has(names.join(' '))) return;
  throw new Refusal(`${names.join(' ')} may write, and --read-only forbids that.`);
}

function noteUnused({ long = '' }: Option, names: readonly string[]): void {
  if (long !== '--read-only') notify(`popcorn: ${long} has no effect on ${names.join(' ')}.`);
}

/** Gives the command each leading option that it also has, unless it was given its own. */
export function handOn(program: Command, command: Command): void {
  const path: Command[] = [];
  for (let each = command; each.parent; each = each.parent) path.unshift(each);
  const names = path.map((each) => each.name());
  if (names.length === 0) return;
  const takerOf = (option: Option): Command | undefined =>
    path.findLast(({ options }) => options.some(({ long }) => long === option.long));
  if (!command.options.some(({ long }) => long === '--read-only')) checkReadOnly(program, names);
  for (const option of givenOptions(program)) {
    const key = option.attributeName();
    const taker = takerOf(option);
    if (!taker) noteUnused(option, names);
    else if (taker.getOptionValueSource(key) === 'cli') {
      program.setOptionValue(key, taker.getOptionValue(key));
    } else taker.setOptionValueWithSource(key, program.getOptionValue(key), 'cli');
  }
}

/** The same for `session`, which reads its own words. */
export function sessionArguments(program: Command, words: readonly string[]): string[] {
  checkReadOnly(program, ['session', ...words.slice(0, 1)]);
  const options = givenOptions(program).flatMap((option) => {
    const key = option.attributeName();
    if (key === 'dir' || key === 'team') return [`--${key}`, String(program.getOptionValue(key))];
    noteUnused(option, ['session']);
    return [];
  });
  return [...options, ...words];
}
