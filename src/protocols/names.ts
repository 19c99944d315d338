import { Refusal } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { excerpt } from '../platform/words.ts';

/** The human at the console, or the agent that leads for them. */
export const LEAD = 'lead';
/** What the edit log calls an agent whose name its hook could not tell. */
export const UNKNOWN = 'unknown';

/** A name as the board shows it: without `@` or the plugin's prefix, with accents in one form. */
export function agentName(written: string): string {
  const name = written.trim().replace(/^@?(popcorn-xp:)*/i, '');
  return /^[ -~]*$/.test(name) ? name : name.normalize();
}

/** Mailbox handles are upper case by habit, so one agent is known by its name in any case. */
export function agentKey(name: string): string {
  return name.toLowerCase();
}

export function sameAgent(a: string | null | undefined, b: string | null | undefined): boolean {
  return typeof a === 'string' && typeof b === 'string' && agentKey(a) === agentKey(b);
}

export function isTeammate(name: string | null): name is string {
  return name !== null && name !== '' && !sameAgent(name, LEAD) && name !== UNKNOWN;
}

/** Names become file names and parts of headings, so they hold nothing that could leave a folder or end a field. */
export function isName(name: string): boolean {
  if (name === '' || Buffer.byteLength(name) > LIMITS.nameBytes || name.includes('..')) return false;
  // Unicode classes take a millisecond to compile, which the usual name need not pay.
  return /^\w[\w.:+-]*$/.test(name) || /^[\p{L}\p{N}_](?: ?[\p{L}\p{M}\p{N}_.:+-])*$/u.test(name);
}

export function checkName(name: string, what = 'agent name'): string {
  if (isName(name)) return name;
  throw new Refusal(
    `${JSON.stringify(excerpt(name, 80))} is not a valid ${what}. Start with a letter or digit, and use up to ${LIMITS.nameBytes} letters, digits, single spaces and _ . : + -`,
  );
}

export function checkAgent(written: string): string {
  return checkName(agentName(written));
}

/** Who is running this process, when its environment says so. */
export function callingAgent(): string | null {
  const name = agentName(process.env.POPCORN_AGENT ?? '');
  return isName(name) ? name : null;
}
