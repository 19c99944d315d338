import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

function xdgFolder(variable: string, fallback: string): string {
  const named = process.env[variable] ?? '';
  return join(isAbsolute(named) ? named : join(homedir(), fallback), 'popcorn');
}

export function configFolder(): string {
  return xdgFolder('XDG_CONFIG_HOME', '.config');
}

/** Out of the agents' reach, so it is where commands that we will run are kept. */
export function stateFolder(): string {
  return xdgFolder('XDG_STATE_HOME', '.local/state');
}
