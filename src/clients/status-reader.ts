import type { Conversation } from '../protocols/presence/presence.ts';

/** What a client says of itself, apart from its hook events. */
export interface OwnStatus {
  readonly state: 'working' | 'resting' | 'asking';
  readonly reason: string;
  readonly at: number;
  readonly what: string;
}

export interface StatusReader {
  /** `pid` is the client's process, where that is known. */
  ownStatus(conversation: Conversation, pid: number | null): OwnStatus | null;
}
