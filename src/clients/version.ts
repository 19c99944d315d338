import { execa } from 'execa';
import { Refusal } from '../platform/errors.ts';
import { findProgram } from '../platform/programs.ts';
import { SECOND } from '../platform/time.ts';
import { ADAPTERS, type Client } from './adapters.ts';

const ANSWERS_WITHIN = 6 * SECOND;

/** Null for a client that does not say, such as a build from source. */
async function versionOf(client: Client): Promise<string | null> {
  const program = findProgram(client);
  if (program === null) return null;
  const options = { reject: false, stdin: 'ignore', timeout: ANSWERS_WITHIN, killSignal: 'SIGKILL' } as const;
  const { stdout } = await execa(program, ['--version'], options);
  return /\b(?!0\.0\.0\b)\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? null;
}

export interface Fitness {
  /** Why the version on the PATH cannot take part, or null. */
  readonly obstacle: string | null;
  /** What the lead should know that it cannot do, a sentence each. */
  readonly limits: readonly string[];
}

export async function fitnessOf(
  client: Client,
  oldestVersion = ADAPTERS[client].oldestVersion,
): Promise<Fitness> {
  const { title, npmPackage, limits } = ADAPTERS[client];
  const version = await versionOf(client);
  const isBefore = (other: string): boolean =>
    version !== null && version.localeCompare(other, 'en', { numeric: true }) < 0;
  const obstacle = `popcorn needs ${title} ${oldestVersion} or later, and the ${client} on the PATH is ${version ?? ''}. Upgrade it with: npm install -g ${npmPackage}@latest`;
  return {
    obstacle: isBefore(oldestVersion) ? obstacle : null,
    limits: limits(isBefore).map((limit) => `${title} ${limit}.`),
  };
}

/** Refuses a client that is too old. Gives the limits of all. */
export async function checkVersions(clients: readonly Client[]): Promise<string[]> {
  const all = await Promise.all([...new Set(clients)].map((client) => fitnessOf(client)));
  const obstacles = all.flatMap(({ obstacle }) => obstacle ?? []);
  if (obstacles.length > 0) throw new Refusal([...obstacles, 'Nothing was changed.'].join('\n'));
  return all.flatMap(({ limits }) => limits);
}
