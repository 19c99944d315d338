import * as z from 'zod/mini';

export const holdSchema = z.lazy(() =>
  z.object({
    scope: z.string(),
    agent: z.string(),
    source: z.enum(['reservation', 'claim', 'write_set']),
    /** Tells this hold from a later one on the same scope, so that ending it ends no other. */
    origin: z.string(),
    since: z.nullable(z.number()),
    expiresAt: z.nullable(z.number()),
    task: z.nullable(z.string()),
  }),
);

/** Paths that an agent has taken, by whichever protocol. */
export type Hold = Readonly<z.infer<typeof holdSchema>>;

export function isExpired({ expiresAt }: Hold, now: number): boolean {
  return expiresAt !== null && expiresAt <= now;
}
