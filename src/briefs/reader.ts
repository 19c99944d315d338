import * as z from 'zod/mini';
import { isName } from '../protocols/names.ts';
import { parseJson } from '../platform/validate.ts';

// Clients that share a process tell their hooks apart only by session, so a brief says whose it is.

const MARKER = /^<!-- popcorn-brief (\{[^\n]{1,4000}\}) -->$/m;

const readerSchema = z.lazy(() =>
  z.object({
    team: z.nullable(z.string()),
    agent: z.string(),
    /** The messages and notifications that the brief holds, which are then not given again. */
    has: z.optional(z.array(z.string())),
  }),
);
/** Its team is null in a project that has none. */
export type Reader = z.infer<typeof readerSchema>;

export function readerMarker({ team, agent, has }: Reader): string {
  return `<!-- popcorn-brief ${JSON.stringify({ team, agent, has: has?.length ? has : undefined })} -->`;
}

/** Whom a prompt is for, when it starts as a brief does. One that quotes a brief further down names nobody. */
export function readerOf(prompt: string): Reader | null {
  const start = prompt.trimStart().split('\n', 2).join('\n').replaceAll('\r', '');
  const reader = parseJson(MARKER.exec(start)?.[1] ?? '', readerSchema).value;
  return reader && isName(reader.agent) ? reader : null;
}
