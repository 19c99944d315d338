// What a client tells a hook, and what the hook answers, in terms that hold for every client.

export type EventKind =
  | 'start'
  | 'subagent-start'
  | 'prompt'
  | 'before-tool'
  | 'after-tool'
  /** A dialog asks the human about `tool`. */
  | 'permission'
  /** A dialog is open, and only `message` may say about what. */
  | 'dialog'
  /** The turn is about to end, and a block makes it go on. */
  | 'stop'
  | 'subagent-stop'
  /** The stop of a teammate in an Agent Team. */
  | 'teammate-idle'
  /** The client has sat at its prompt for a while. */
  | 'idle'
  | 'task-completion'
  | 'before-compaction'
  | 'after-compaction'
  | 'interruption'
  /** The turn ended on the error in `message`. */
  | 'failure'
  | 'end';

/** A change to the client's own list of tasks. What it leaves alone is empty. */
export interface TaskUpdate {
  readonly id: string;
  readonly owner: string;
  readonly subject: string;
  readonly status: string;
}

export interface ToolCall {
  readonly kind: 'command' | 'edit' | 'read' | 'question' | 'plan' | 'delegation' | 'other';
  /** Empty where the client gives its calls none. */
  readonly id: string;
  /** The client's name for the tool, to show. */
  readonly name: string;
  /** What it runs in a shell. An edit may have one too. */
  readonly command: string;
  /** What it edits or reads, as the client names them. */
  readonly files: readonly string[];
  /** What any other tool works on, such as a pattern, a URL, a question or a plan's title. */
  readonly subject: string;
  /** All that the human would allow, with an edit as `-` and `+` lines. Few events need it. */
  readonly detail: () => string;
  readonly taskUpdate: TaskUpdate | null;
  readonly hasFailed: boolean;
  /** As the client gave it, for its adapter alone. */
  readonly input: unknown;
}

/** A text that the client does not give is empty. */
export interface HookEvent {
  readonly kind: EventKind;
  /** The client's name for the event, to show. */
  readonly name: string;
  readonly session: string;
  readonly transcript: string;
  readonly cwd: string;
  readonly model: string;
  /** How many tokens the context holds before the client compacts it. */
  readonly window: number | null;

  /** Set for a subagent and for a teammate inside its lead's process, and empty for a main session. */
  readonly subagent: string;
  readonly subagentTranscript: string;
  readonly agentType: string;
  readonly teammate: string;

  readonly tool: ToolCall | null;
  readonly prompt: string;
  readonly lastWords: string;
  /** A dialog's words, a failure's cause or a compaction's summary. */
  readonly message: string;
  /** Why a session starts or ends (`clear`, `resume`, `compact`), or who asked for a compaction. */
  readonly cause: string;
  /** This stop follows one that a hook held. */
  readonly wasHeld: boolean;
  /** Subagents or commands work on after this stop. */
  readonly hasHelpers: boolean;
  /** The human stopped the tool call. */
  readonly isInterrupted: boolean;
  /** Context given in answer is sure to be in a request to the model. */
  readonly showsContext: boolean;
  /** The payload was over the limit, and only its start was read. */
  readonly isCut: boolean;
}

export function hookEvent(given: Pick<HookEvent, 'kind' | 'name'> & Partial<HookEvent>): HookEvent {
  return {
    session: '',
    transcript: '',
    cwd: '',
    model: '',
    window: null,
    subagent: '',
    subagentTranscript: '',
    agentType: '',
    teammate: '',
    tool: null,
    prompt: '',
    lastWords: '',
    message: '',
    cause: '',
    wasHeld: false,
    hasHelpers: false,
    isInterrupted: false,
    showsContext: true,
    isCut: false,
    ...given,
  };
}

/** What an adapter is to say. At most one of `dismissal`, `block` and the rest is set. */
export interface Answer {
  /** Ends a teammate, for this reason. */
  readonly dismissal?: string;
  /** Stops the tool call, or makes the agent go on instead of stopping. */
  readonly block?: string;
  /** For the model's next request. */
  readonly context?: string;
  /** Runs this in place of the call's command, without asking. A client that cannot do so passes over it. */
  readonly allow?: string;
  /** For the human. */
  readonly notice?: string;
}

/** How a hook's process says it. */
export interface Output {
  readonly exit?: 2;
  readonly stdout?: object;
  readonly stderr?: string;
}
