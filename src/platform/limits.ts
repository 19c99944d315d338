import { Refusal } from './errors.ts';

export const KB = 1024;
export const MB = 1024 * KB;

/** The stated limits. docs/formats.md gives them to users. */
export const LIMITS = {
  messageBytes: 256 * KB,
  /** For a file that is read whole. Logs that are read from their end may be of any size. */
  fileBytes: 64 * MB,
  /** Each line costs memory, even a blank one. */
  fileLines: 1_000_000,
  hookPayloadBytes: 8 * MB,
  nameBytes: 64,
  tasks: 5000,
  advice: 50_000,
  agents: 500,
} as const;

export function checkMessageSize(text: string): void {
  const bytes = Buffer.byteLength(text);
  if (bytes <= LIMITS.messageBytes) return;
  throw new Refusal(
    `The text is ${Math.ceil(bytes / KB)} KB, and the limit is ${LIMITS.messageBytes / KB} KB. Put it in a file, and give the path.`,
  );
}

export function checkRoomFor(what: 'tasks' | 'advice' | 'agents', present: number): void {
  if (present < LIMITS[what]) return;
  throw new Refusal(
    `This team is at the limit for ${what}, ${LIMITS[what]}. Close it, and start another with popcorn init.`,
  );
}
