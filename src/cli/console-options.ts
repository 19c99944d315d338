import { InvalidArgumentError, type Command } from 'commander';
import type { ConsoleOptions } from '../console/run.ts';
import type { Source } from '../console/source.ts';
import { loadConfig } from '../platform/config.ts';
import { reportError } from './output.ts';

export interface ScreenFlags {
  readonly theme?: string;
  readonly ascii?: boolean;
  readonly mouse?: boolean;
  readonly readOnly?: boolean;
}

export function withScreen(command: Command): Command {
  return command
    .option('--theme <name|file>', 'default, dark, light, high-contrast, mono, or your own')
    .option('--ascii', 'draw with ASCII only')
    .option('--mouse', 'scroll and select with the mouse');
}

export function positiveNumber(typed: string): number {
  const value = Number(typed);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('It must be a number above 0.');
}

export function hasScreen(): boolean {
  return process.stdout.isTTY && process.stdin.isTTY && process.env.TERM !== 'dumb';
}

/** The flags, else the config file, else what the terminal suggests. */
export async function consoleOptions(flags: ScreenFlags): Promise<ConsoleOptions> {
  const [{ needsAscii }, { colourDepth, loadTheme, paletteOf }] = await Promise.all([
    import('../console/terminal/ascii.ts'),
    import('../console/terminal/theme.ts'),
  ]);
  const config = loadConfig();
  return {
    config,
    palette: paletteOf(loadTheme(flags.theme ?? config.theme), colourDepth()),
    isAscii: flags.ascii ?? config.ascii ?? needsAscii(),
    usesMouse: flags.mouse ?? config.mouse,
    isReadOnly: flags.readOnly === true,
  };
}

/** Runs the console, and ends the process with it: nothing that is still pending may hold the terminal. */
export async function showConsole(source: Source, options: ConsoleOptions): Promise<never> {
  const { runConsole } = await import('../console/run.ts');
  await runConsole(source, options).then((exitCode) => (process.exitCode = exitCode), reportError);
  process.exit();
}
