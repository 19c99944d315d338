import type { Actor } from '../../protocols/pairing/operations/team-write.ts';

export interface Call {
  /** For operations that name their agent, which then speaks for itself. */
  readonly team: Actor;
  /** For the others: the same team, with the caller from POPCORN_AGENT if there is one. */
  readonly caller: Actor;
  /** The argument at `index`, or the empty string. */
  readonly arg: (index: number) => string;
  readonly rest: (from: number) => string[];
  /** The arguments from `from` on, joined as loose words are. */
  readonly text: (from: number) => string;
  /** Names the agent who spoke, where no argument does. */
  readonly spokenBy: (agent: string) => void;
}

export interface Subcommand {
  /**
   * Its arguments, which also decide how they are checked: those in brackets are optional, one that
   * ends in `...` takes all further words, and AGENT is the agent who speaks for itself.
   */
  readonly usage: string;
  readonly summary: string;
  readonly run: (call: Call) => Promise<unknown> | undefined;
}
