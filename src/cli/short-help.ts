import type { Command } from 'commander';
import { GROUPS } from './catalog.ts';

const USAGES: Partial<Record<string, string>> = { run: 'run PLAN.md', nudge: 'nudge NAME TEXT' };

const row = (name: string, text: string): string => `  ${name.padEnd(17)}${text}`;

/** What `popcorn --help` prints. It fits a terminal of 80x24. */
export function shortHelp(program: Command): string {
  const [[title, everyday] = ['', {}], ...others] = Object.entries(GROUPS);
  const flags = program.options.flatMap(({ long, hidden }) => (hidden ? [] : (long ?? [])));
  const options = program.createHelp().boxWrap(flags.join(' '), 60).split('\n');
  return [
    'Usage: popcorn [command] [options]',
    '',
    `${title}:`,
    ...Object.entries(everyday).map(([name, { summary }]) => row(USAGES[name] ?? name, summary)),
    row('(no command)', 'Open the console on this project; ? there shows the keys'),
    '',
    'More:',
    ...others.map(([group, commands]) => row(group, Object.keys(commands).join(', '))),
    ...options.map((line, index) => row(index === 0 ? 'Options' : '', line)),
    '',
    'popcorn help COMMAND explains one, and popcorn help all describes the rest.',
    '',
  ].join('\n');
}
