import * as z from 'zod/mini';

/** Why a snapshot was taken. `subject` is the task, the advice's ID, or the start of the checkpoint's text. */
export const markSchema = z.object({
  reason: z.enum(['start', 'checkpoint', 'advice', 'answer', 'end']),
  subject: z.string(),
});
export type Mark = z.infer<typeof markSchema>;
