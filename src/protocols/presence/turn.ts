import * as z from 'zod/mini';
import { SECOND } from '../../platform/time.ts';

// Where an agent's turn stands, as its hooks have told it. Times are ISO.

export const STATES = ['working', 'resting', 'asking', 'failed', 'exited'] as const;
/** `resting` sits at its prompt, and `asking` shows a dialog that only a human can answer. */
export type State = (typeof STATES)[number];

/** Who acted: empty for the agent itself, or the ID of a nameless subagent of its own, a helper. */
const actor = z.string();

const callSchema = z.object({
  by: actor,
  id: z.string(),
  at: z.string(),
  text: z.string(),
  /** It waits for a subagent. */
  isDelegation: z.optional(z.boolean()),
});

const promptSchema = z.object({
  by: actor,
  at: z.string(),
  kind: z.enum(['command', 'edit', 'tool', 'question', 'plan', 'unknown']),
  /** One line: the command, `Edit src/a.ts`, or the question. Equal to the text of its call. */
  text: z.string(),
  /** All that would be allowed: the command, or the edit as `-` and `+` lines. */
  whole: z.string(),
  isCut: z.boolean(),
  /** It holds the content of a file that we keep only by name, so `whole` is empty. */
  isWithheld: z.optional(z.boolean()),
});
export type Prompt = z.infer<typeof promptSchema>;

export const turnSchema = z.object({
  /** Of the agent itself. `stateOf` adds its prompts and helpers. */
  state: z.enum(['working', 'resting', 'failed', 'exited']),
  since: z.string(),
  /** Why it rests (see `RestReason`), failed or exited. */
  reason: z.string(),
  /** The latest event, and its time. */
  event: z.string(),
  at: z.string(),
  calls: z.array(callSchema),
  prompts: z.array(promptSchema),
  helpers: z.array(actor),
  words: z.nullable(z.object({ at: z.string(), text: z.string() })),
});
export type Turn = z.infer<typeof turnSchema>;

/** `finished` is a subagent that only its lead agent can resume. */
export type RestReason = 'started' | 'stopped' | 'interrupted' | 'finished';

/** The reason for an exit that no event told of. */
export const KILLED = 'its process is gone';

export type Step =
  | { readonly type: 'work' }
  /** A heartbeat that changes nothing. */
  | { readonly type: 'alive' }
  | { readonly type: 'call'; readonly id: string; readonly text: string; readonly isDelegation?: true }
  | { readonly type: 'result'; readonly id: string; readonly text: string }
  | { readonly type: 'ask'; readonly prompt: Omit<Prompt, 'by' | 'at'> }
  | { readonly type: 'rest'; readonly reason: RestReason; readonly hasHelpers?: boolean }
  | { readonly type: 'fail'; readonly reason: string }
  | { readonly type: 'exit'; readonly reason: string };

/** A hook event, in terms that hold for every client. */
export interface Happening {
  readonly event: string;
  readonly at: string;
  readonly by: string;
  readonly step: Step;
  readonly words?: string;
}

/** A call that another hook refused never reports a result, so the lists need a bound. */
const MAX_OPEN = 16;

function entering(turn: Turn, state: Turn['state'], at: string, reason = ''): Turn {
  return turn.state === state && turn.reason === reason ? turn : { ...turn, state, since: at, reason };
}

/** The actor has gone on, so its prompts are over, and the calls that waited on them. */
function withoutPromptsOf(turn: Turn, by: string): Turn {
  const asked = turn.prompts.filter((prompt) => prompt.by === by).map(({ text }) => text);
  return {
    ...turn,
    prompts: turn.prompts.filter((prompt) => prompt.by !== by),
    calls: turn.calls.filter((call) => call.by !== by || !asked.includes(call.text)),
  };
}

function withoutActor(turn: Turn, by: string): Turn {
  return {
    ...turn,
    prompts: turn.prompts.filter((prompt) => prompt.by !== by),
    calls: turn.calls.filter((call) => call.by !== by),
    helpers: turn.helpers.filter((helper) => helper !== by),
  };
}

function acting(turn: Turn, { by, at }: Happening): Turn {
  if (by === '') return entering(turn, 'working', at);
  return turn.helpers.includes(by) ? turn : { ...turn, helpers: [...turn.helpers, by].slice(-MAX_OPEN) };
}

function afterResult(turn: Turn, by: string, id: string, text: string): Turn {
  const call = turn.calls.find((each) => each.by === by && each.id === id);
  if (!call) return withoutPromptsOf(turn, by);
  // A call that ran beside the one which is asked about answers nothing.
  const isAnswered = (prompt: Prompt): boolean =>
    prompt.by === by && (prompt.text === text || prompt.kind === 'unknown');
  return {
    ...turn,
    calls: turn.calls.filter((each) => each !== call),
    prompts: turn.prompts.filter((prompt) => !isAnswered(prompt)),
  };
}

const NOTHING_OPEN = { calls: [], prompts: [], helpers: [] };

function afterStep(turn: Turn, happening: Happening): Turn {
  const { step, by, at } = happening;
  switch (step.type) {
    case 'alive':
      return turn;
    case 'work':
      return acting(withoutActor(turn, by), happening);
    case 'call': {
      const next = acting(withoutPromptsOf(turn, by), happening);
      const call = { by, id: step.id, at, text: step.text, isDelegation: step.isDelegation };
      return { ...next, calls: [...next.calls, call].slice(-MAX_OPEN) };
    }
    case 'result':
      return acting(afterResult(turn, by, step.id, step.text), happening);
    case 'ask': {
      const others = turn.prompts.filter(
        (prompt) =>
          prompt.by !== by || prompt.text !== step.prompt.text || prompt.whole !== step.prompt.whole,
      );
      const prompts = [...others, { ...step.prompt, by, at }].slice(-MAX_OPEN);
      return { ...acting(turn, happening), prompts };
    }
    case 'rest':
      if (by !== '') return withoutActor(turn, by);
      return entering(
        step.hasHelpers ? withoutActor(turn, by) : { ...turn, ...NOTHING_OPEN },
        'resting',
        at,
        step.reason,
      );
    case 'fail':
      if (by !== '') return withoutActor(turn, by);
      return entering(withoutActor(turn, by), 'failed', at, step.reason);
    case 'exit':
      // popcorn says why it ends a client, before the client says that it has ended.
      if (turn.state === 'exited') return turn;
      return entering({ ...turn, ...NOTHING_OPEN }, 'exited', at, step.reason);
  }
}

/** A client that has lost its terminal may go on with its turn until it is killed. */
const KILLED_WITHIN = 10 * SECOND;

/** popcorn has said that it ends the client, whose last hooks are still under way. A new client begins otherwise. */
function isStraggler({ state, event, reason, at }: Turn, { step, at: now }: Happening): boolean {
  const isOfOldTurn = step.type === 'rest' ? step.reason !== 'started' : step.type !== 'work';
  const isAnnounced = state === 'exited' && event === reason;
  return isAnnounced && isOfOldTurn && Date.parse(now) - Date.parse(at) < KILLED_WITHIN;
}

export function turnAfter(before: Turn | undefined, happening: Happening): Turn {
  if (before && isStraggler(before, happening)) return before;
  const { event, at, words } = happening;
  const turn = before ?? { state: 'working', since: at, reason: '', event, at, words: null, ...NOTHING_OPEN };
  return { ...afterStep(turn, happening), event, at, words: words ? { at, text: words } : turn.words };
}

/** The state of the agent with its helpers, which may work or ask while it sits at its prompt. */
export function stateOf(turn: Turn): { state: State; since: string; reason: string } {
  const [prompt] = turn.prompts;
  if (prompt) return { state: 'asking', since: prompt.at, reason: prompt.text };
  const isWaitingForHelper = turn.state === 'resting' && turn.helpers.length > 0;
  return isWaitingForHelper ? { state: 'working', since: turn.since, reason: '' } : turn;
}
