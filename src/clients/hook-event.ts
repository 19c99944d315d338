import * as z from 'zod/mini';
import { looseText, parseJson } from '../platform/validate.ts';

const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: looseText,
  transcript_path: looseText,
  cwd: looseText,
  model: looseText,
  /** Claude Code's `{ context_window_size }`. */
  context_window: z.optional(z.unknown()),

  /** Set for a subagent and for a teammate inside its lead's process, and empty for a main session. */
  agent_id: looseText,
  agent_type: looseText,
  agent_transcript_path: looseText,
  teammate_name: looseText,
  team_name: looseText,

  tool_name: looseText,
  tool_use_id: looseText,
  tool_input: z.optional(z.unknown()),
  tool_response: z.optional(z.unknown()),
  /** Codex only asks what the hooks would say, and runs nothing. */
  review_only: z.optional(z.unknown()),
  /** The human stopped the tool call. */
  is_interrupt: z.optional(z.unknown()),

  prompt: looseText,
  last_assistant_message: looseText,
  stop_hook_active: z.optional(z.unknown()),
  background_tasks: z.optional(z.unknown()),
  /** Why a turn or a tool call failed. */
  error: z.catch(looseText, ''),
  notification_type: looseText,
  message: z.catch(looseText, ''),
  /** Why a session started: `startup`, `resume`, `clear` or `compact`. */
  source: looseText,
  /** Why it ended. */
  reason: z.catch(looseText, ''),
  trigger: looseText,
  compact_summary: looseText,
  task_id: looseText,
  task_subject: looseText,
  /** Ours: the event was over the limit, and only its start was read. */
  is_cut: z.optional(z.unknown()),
});

/** What a client sends to a hook. All use one shape, and a text that is left out is empty. */
export type HookEvent = z.infer<typeof eventSchema>;

export function parseEvent(payload: string): HookEvent | null {
  return parseJson(payload, eventSchema).value;
}

export function toolInput({ tool_input: input }: HookEvent, field: string): string {
  const value: unknown = typeof input === 'object' && input !== null ? Reflect.get(input, field) : undefined;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** What differs between clients in their hook events, and in the processes that send them. */
export interface EventReader {
  isEdit(event: HookEvent): boolean;
  /** The files that the tool call writes, as the client names them. */
  editedFiles(event: HookEvent): string[];
  hasFailed(event: HookEvent): boolean;
  /** Whether context given in answer is sure to be in a request to the model. */
  showsContext(event: HookEvent): boolean;
  /** The client cuts a longer answer, or moves it to a file. */
  readonly replyRoom: number;
  /** The variable in which an agent's commands find the ID of their session. */
  readonly sessionVariable: string;
  /** Whether the client with this command line ends with its turn. */
  isHeadless(commandLine: string): boolean;
  /** Whether that process may serve several sessions, all with the variables of the first. */
  isShared(commandLine: string): boolean;
}
