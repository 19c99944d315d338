import type { Conversation } from '../protocols/presence/presence.ts';
import type { Mark } from '../protocols/presence/tally.ts';

/** How a client's transcripts are found and read. They are JSON lines, in formats that nobody promises. */
export interface UsageReader {
  /** The transcript of the agent's own conversation. */
  ownTranscript(conversation: Conversation): string | null;
  /** Those of the subagents that it has started, where they can be listed. */
  helperTranscripts(conversation: Conversation): { subagent: string; path: string }[];
  /** Picks the lines that are worth parsing. */
  readonly wanted: RegExp;
  /** A line that is not understood leaves the mark as it was. */
  read(mark: Mark, line: unknown): Mark;
}
