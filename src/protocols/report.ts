import type { Warning } from '../files/reading/files.ts';

// What every protocol hands to the board. The board merges these, and knows no protocol's files.

/** One thing that happened. */
export interface Entry {
  /** Null when the files do not hold it. */
  readonly at: number | null;
  /** Its place on the timeline: its time, or the time of what came before it. */
  readonly order: number;
  readonly kind: string;
  /** A more exact word for the screen, such as `objection` for the kind `advice`. */
  readonly label: string;
  readonly agent: string | null;
  readonly task: string | null;
  readonly text: string;
  /** Whether the agent did this itself, which makes it a heartbeat. */
  readonly isOwn: boolean;
  /** With `text`, tells this entry from others of its history after their file is rewritten. */
  readonly key: string;
  /** The ID of the advice that it raises or answers. */
  readonly advice?: string;
  /** How long it lasted, for a stall, a prompt or a failure that is over. */
  readonly length?: number;
}

type EntryFields = Pick<Entry, 'at' | 'kind' | 'agent' | 'text'> & Partial<Entry>;

export function entry({
  at,
  kind,
  agent,
  text,
  order = at ?? 0,
  label = kind,
  task = null,
  isOwn = true,
  key = `${kind} ${agent ?? ''} ${(at ?? 0) / 1000}`,
  ...more
}: EntryFields): Entry {
  return { at, order, kind, label, agent, task, text, isOwn, key, ...more };
}

/** The entries of one source, oldest first. It stays the same value until that source changes. */
export interface History {
  readonly source: string;
  readonly entries: readonly Entry[];
  /** The last entry is still being written. */
  readonly isUnfinished?: boolean;
}

/** A heartbeat that is not worth a line on the timeline. */
export interface Heartbeat {
  readonly agent: string;
  readonly at: number;
  readonly what: string;
  /** How many times it happened; for sparklines. */
  readonly times?: number;
}

export interface Member {
  readonly name: string;
  readonly role: string | null;
  readonly phase: string | null;
  readonly task: string | null;
  readonly due: readonly Due[];
  /** It has left, or sits on the bench. */
  readonly isOff: boolean;
  /** Others count on it, so its silence needs the lead. */
  readonly isExpected: boolean;
}

/** An agent that is known, and of which nothing is asked. */
export function bystander(name: string, isOff = false): Member {
  return { name, role: null, phase: null, task: null, due: [], isOff, isExpected: false };
}

export type DueCode =
  | 'retro_due'
  | 'shutdown'
  | 'handoff_due'
  | 'retire_due'
  | 'ready_due'
  | 'verdict_due'
  | 'chat_unread'
  | 'checkpoint_due'
  | 'review_due'
  | 'open_advice';

export interface Due {
  readonly code: DueCode;
  /** For the lead: `2 unread in T2 chat`. */
  readonly summary: string;
  /** For the agent: what to do, with the command. */
  readonly request: string;
}

/** Most urgent first. */
export const NEED_KINDS = [
  'objection',
  'escalation',
  'blocked',
  'permission_prompt',
  'failed',
  'exited',
  'gate_gave_way',
  'unreadable',
  'hooks_broken',
  'unwakeable',
  'standstill',
  'dismissed',
  'finished',
  'verification',
  'silent_incursion',
  'outside_write_set',
  'soft_lock',
  'stale',
  'gate_review',
  'ack_due',
  'action_requested',
  'grill',
  'no_navigator',
  'rotation',
  'incursion',
  'overlap',
  'unreviewed',
  'uncommitted',
  'before_ready',
  'unconfirmed',
  'completed_by_other',
  'context_low',
  'handoff_due',
  'idle',
  'retro_due',
  'question',
] as const;

export type NeedKind = (typeof NEED_KINDS)[number];

export type Remedy =
  | { readonly action: 'nudge'; readonly agent: string; readonly text: string }
  | { readonly action: 'assign'; readonly task: string }
  | { readonly action: 'resolve'; readonly advice: string }
  | { readonly action: 'edit'; readonly file: string }
  | { readonly action: 'pane'; readonly agent: string }
  | { readonly action: 'restart'; readonly agent: string; readonly isFresh: boolean }
  | { readonly action: 'answer'; readonly agent: string }
  | { readonly action: 'decide'; readonly task: string }
  | { readonly action: 'settle'; readonly subject: string }
  | { readonly action: 'verify' }
  | { readonly action: 'finish' }
  | { readonly action: 'dismiss'; readonly notice: string }
  | { readonly action: 'diff'; readonly subject: string }
  | { readonly action: 'hooks'; readonly client: string }
  | { readonly action: 'reply'; readonly post: string }
  | { readonly action: 'ack'; readonly message: string }
  | { readonly action: 'review'; readonly loop: string };

/** Something that needs the lead. */
export interface Need {
  readonly kind: NeedKind;
  /** Ranks it with another kind. Scripts read `kind`, so a released one stays as it is. */
  readonly rankAs?: NeedKind;
  readonly subject: string;
  /** Holds no age, so that it reads the same for as long as the need lasts. */
  readonly text: string;
  readonly since: number | null;
  readonly remedy: Remedy;
}

export function nudgeRemedy(agent: string, text: string): Remedy {
  return { action: 'nudge', agent, text };
}

export interface Report {
  readonly members?: readonly Member[];
  readonly histories?: readonly History[];
  readonly heartbeats?: readonly Heartbeat[];
  readonly needs?: readonly Need[];
  /** Beyond those of the files' own formats, which the board collects itself. */
  readonly warnings?: readonly Warning[];
}
