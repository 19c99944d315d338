import * as z from 'zod/mini';
import { looseText, parseJson } from '../platform/validate.ts';

const anything = z.optional(z.unknown());
/** A field of a shape that we do not expect must not cost the event, which may be one to block. */
const text = z.catch(looseText, '');

const eventSchema = z.lazy(() =>
  z.object({
    hook_event_name: z.string(),
    session_id: text,
    transcript_path: text,
    cwd: text,
    model: text,
    permission_mode: text,
    /** Claude Code's `{ context_window_size }`. */
    context_window: anything,

    /** Set for a subagent and for a teammate inside its lead's process, and empty for a main session. */
    agent_id: text,
    agent_type: text,
    agent_transcript_path: text,
    teammate_name: text,
    team_name: text,

    tool_name: text,
    tool_use_id: text,
    tool_input: anything,
    tool_response: anything,
    /** Codex only asks what the hooks would say, and runs nothing. */
    review_only: anything,
    /** The human stopped the tool call. */
    is_interrupt: anything,

    prompt: text,
    last_assistant_message: text,
    stop_hook_active: anything,
    background_tasks: anything,
    /** Why a turn or a tool call failed. */
    error: text,
    notification_type: text,
    message: text,
    /** Why a session started: `startup`, `resume`, `clear` or `compact`. */
    source: text,
    /** Why it ended. */
    reason: text,
    trigger: text,
    compact_summary: text,
    task_id: text,
    task_subject: text,
    /** Ours: the event was over the limit, and only its start was read. */
    is_cut: anything,
  }),
);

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
