import * as z from 'zod/mini';

/** The one record of what an agent has been given. What is in it counts as read, and is never given again. */
export const givenSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** The keys of its notifications. */
    keys: z.array(z.string()),
    /** When it was last reminded of each thing. */
    reminders: z.record(z.string(), z.string()),
    /** How the team's files stood when nothing was left to give, or else empty. Null before the first delivery. */
    stamp: z.nullable(z.string()),
  }),
);
export type Given = z.infer<typeof givenSchema>;

export function chatKey(task: string, index: number): string {
  return `chat ${task} ${index}`;
}

/** Whether a line of a chat only repeats, for those who read the files, what reaches an agent in another form. */
export function isChatCopy(kind: string, isFromTeammate: boolean): boolean {
  return isFromTeammate ? kind === 'submit' || kind === 'approve' : /^(assign$|nudge$|decision:)/.test(kind);
}
