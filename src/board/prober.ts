import { ADAPTERS } from '../clients/adapters.ts';
import { ownStatusOf, unreportedStates } from '../clients/status.ts';
import { contextPercentOf, isBehind, ownMark, tallyAfter } from '../clients/usage.ts';
import { virtualWrite, type FileChange } from '../files/reading/change.ts';
import { fileOf, filesByPath, readChanges, type Files } from '../files/reading/files.ts';
import { CLIENT_SESSIONS, clientSessionOf } from '../protocols/identity/client-sessions.ts';
import { agentKey, isName, isTeammate } from '../protocols/names.ts';
import { sessionOf } from '../protocols/pairing/session.ts';
import { bindingOf, PANES } from '../protocols/presence/panes.ts';
import { PRESENCE, presencesOf, type Conversation, type Presence } from '../protocols/presence/presence.ts';
import { PROBES_PATH, type Finding, type Probe, type Usage } from '../protocols/presence/probes.ts';
import { readTally, type Tally } from '../protocols/presence/tally.ts';
import { KILLED, type Turn } from '../protocols/presence/turn.ts';
import { MB } from '../platform/limits.ts';
import { ProcessWatch } from '../platform/process-watch.ts';
import { MINUTE, parseTime, SECOND } from '../platform/time.ts';
import { answerOnScreen, dialogAtStart, paneAddressOf, unreportedStop } from './screen-probes.ts';
import { WindowWatch } from './window-watch.ts';

/** So much of a transcript is read between two keys. */
const BYTES_A_LOOK = 8 * MB;
const STARTING_TAKES = MINUTE;
const ENDING_TAKES = 3 * SECOND;
const GLANCE_EVERY = 5 * SECOND;

function ended(reason: string): Finding {
  return { state: 'exited', reason, source: 'process', what: 'it has ended', at: null };
}

const WITNESSED_KEPT = 16;

function witnessedBy({ finding }: Probe, before: Probe | undefined): Probe['witnessed'] {
  const known = before?.witnessed;
  if (finding?.source !== 'process' && finding?.source !== 'screen') return known;
  const { state, at } = finding;
  if (at === null || known?.at(-1)?.at === at) return known;
  return [...(known ?? []), { state, at }].slice(-WITNESSED_KEPT);
}

/** Whether what the probes go by has changed. */
export function isProbed(before: Files, after: Files): boolean {
  return (
    before.team !== after.team ||
    filesByPath(before, PRESENCE) !== filesByPath(after, PRESENCE) ||
    filesByPath(before, CLIENT_SESSIONS) !== filesByPath(after, CLIENT_SESSIONS) ||
    filesByPath(before, PANES) !== filesByPath(after, PANES)
  );
}

function usageIn(tally: Tally, conversation: Conversation): Usage | undefined {
  const mark = ownMark(tally, conversation);
  if (isBehind(mark) || (tally.tokens === null && !mark)) return undefined;
  return {
    tokens: tally.tokens,
    split: tally.split,
    contextPercent: contextPercentOf(mark, conversation),
    model: mark?.model ?? null,
  };
}

/** Finds out what hooks do not tell: whether each client lives, what it says of itself, and what it has used. */
export class Prober {
  readonly #root: string;
  readonly #bytes: number;
  readonly #processes = new ProcessWatch();
  readonly #windows = new WindowWatch(this.#processes);
  /** Each goes on from the one that the hook stored at this turn's last event. */
  readonly #tallies = new Map<string, { turn: Turn; tally: Tally }>();
  readonly #glancedAt = new Map<string, number>();
  #probes = new Map<string, Probe>();
  #text = '{}';

  constructor(root: string, bytes = BYTES_A_LOOK) {
    this.#root = root;
    this.#bytes = bytes;
  }

  /** The change to the virtual file, if there is any. */
  look(files: Files): FileChange[] {
    const presences = presencesOf(files).filter(({ agent }) => isName(agent));
    const subagents = presences.flatMap(({ conversation }) => conversation?.subagent ?? []);
    const probes = new Map<string, Probe>();
    const byKey = new Map(presences.map((presence) => [agentKey(presence.agent), presence]));
    const bound = Object.keys(fileOf(files, PANES)?.doc?.value ?? {});
    for (const key of new Set([...byKey.keys(), ...bound])) {
      const presence = byKey.get(key);
      const probe =
        this.#probeLaunch(files, key, presence?.turn ?? null) ??
        (presence && this.#probe(files, presence, subagents));
      if (probe) probes.set(key, { ...probe, witnessed: witnessedBy(probe, this.#probes.get(key)) });
    }
    this.#probes = probes;
    const text = JSON.stringify(Object.fromEntries(probes));
    if (text === this.#text) return [];
    this.#text = text;
    return [virtualWrite(PROBES_PATH, text)];
  }

  #tally(files: Files, agent: string, turn: Turn, conversation: Conversation, subagents: string[]): Tally {
    const key = `${files.team ?? ''} ${agentKey(agent)}`;
    const known = this.#tallies.get(key);
    const stored = known?.turn === turn ? known.tally : readTally(this.#root, agent, files.team);
    const offsetIn = (tally: Tally): number => ownMark(tally, conversation)?.offset ?? 0;
    const start = known && offsetIn(known.tally) > offsetIn(stored) + this.#bytes ? known.tally : stored;
    const tally = tallyAfter(start, conversation, { bytes: this.#bytes, helpersBut: subagents });
    this.#tallies.set(key, { turn, tally });
    return tally;
  }

  /** A finding that holds no time is dated by the look that first made it, if the one before did not. */
  #dated(agent: string, finding: Finding): Finding {
    const before = this.#probes.get(agentKey(agent));
    if (finding.at !== null || before === undefined) return finding;
    const isKnown = before.finding?.state === finding.state && before.finding.source === finding.source;
    return { ...finding, at: isKnown ? (before.finding?.at ?? null) : Date.now() };
  }

  /** Null unless popcorn has started the agent's client, and no event has come from it yet. */
  #probeLaunch(files: Files, agent: string, turn: Turn | null): Probe | null {
    const binding = bindingOf(files, agent);
    const launchedAt = parseTime(binding?.launch?.at);
    if (!binding?.launch || launchedAt === null) return null;
    // The client that was replaced may have reported its end after this one was started.
    const heardAt = turn?.state === 'exited' ? (parseTime(turn.at) ?? 0) - ENDING_TAKES : parseTime(turn?.at);
    if (launchedAt < (heardAt ?? 0)) return null;
    const life = this.#processes.stateOf(binding.launch.process);
    const isOfEarlierTeam = launchedAt < (sessionOf(files)?.events[0]?.at ?? 0);
    if (life === 'ended' && (isOfEarlierTeam || turn?.state === 'exited')) return null;
    const wasAsking = this.#probes.get(agent)?.finding?.state === 'asking';
    const mayAsk = wasAsking || !this.#probes.has(agent) || Date.now() - launchedAt < STARTING_TAKES;
    const finding = life === 'ended' ? ended('it ended as it started') : mayAsk && dialogAtStart(binding);
    return {
      isRunning: life === 'running',
      launchedAt,
      ...(finding && { after: turn?.at, finding: this.#dated(agent, finding) }),
    };
  }

  #onScreen(files: Files, agent: string, turn: Turn): Finding | null {
    const { after, finding } = this.#probes.get(agentKey(agent)) ?? {};
    if (after === turn.at && finding?.source === 'screen') return finding;
    const pane = paneAddressOf(files, agent);
    return pane ? answerOnScreen(turn, pane) : null;
  }

  /** Only after a silence, and not at every look, since each glance starts tmux. */
  #whySilent(files: Files, agent: string, turn: Turn, { client }: Conversation): Finding | null {
    const marks = ADAPTERS[client].screen;
    const mayHaveStopped = (marks.hasUnreportedDialogs ?? marks.withdrawsPrompt) && turn.state === 'working';
    const pane = mayHaveStopped && paneAddressOf(files, agent);
    const key = agentKey(agent);
    const { after, finding } = this.#probes.get(key) ?? {};
    const known = after === turn.at && finding?.source === 'screen' ? finding : null;
    const quietSince = Math.max(parseTime(turn.at) ?? 0, this.#glancedAt.get(key) ?? 0);
    if (!pane) return null;
    if (Date.now() - quietSince < GLANCE_EVERY) return known;
    this.#glancedAt.set(key, Date.now());
    return unreportedStop(turn, pane, marks);
  }

  #probe(files: Files, { agent, turn, conversation, isHere }: Presence, subagents: string[]): Probe | null {
    if (turn === null || conversation === null) return null;
    const session = clientSessionOf(files, agent);
    const process = session?.sessionId === conversation.session ? session.process : null;
    const life = process === null || turn.state === 'exited' ? 'unknown' : this.#processes.stateOf(process);
    const isRunning = life === 'running' && session?.isProcessShared === false;
    if (!isHere && !isRunning) return null;

    const tally = isTeammate(agent) ? this.#tally(files, agent, turn, conversation, subagents) : null;
    const usage = (isHere && tally && usageIn(tally, conversation)) || undefined;
    const findState = (): Finding | null => {
      if (life === 'ended') return ended(KILLED);
      // A daemon takes a turn to its end whether or not anybody looks on.
      const binding = life === 'running' && !isRunning && turn.state !== 'working' && bindingOf(files, agent);
      if (binding && this.#windows.isGone(binding, conversation.client)) return ended('its window is gone');
      if (turn.state === 'exited' || (tally === null && turn.prompts.length === 0)) return null;
      const status = ownStatusOf(conversation, process);
      const found = unreportedStates(
        turn,
        conversation,
        tally ? ownMark(tally, conversation) : undefined,
        status,
      );
      if (found.length > 0 || status !== null) return found.at(-1) ?? null;
      return turn.prompts.length > 0
        ? this.#onScreen(files, agent, turn)
        : this.#whySilent(files, agent, turn, conversation);
    };
    const finding = findState();
    return { isRunning, usage, ...(finding && { after: turn.at, finding: this.#dated(agent, finding) }) };
  }
}

/** The files with one look's probes, for a command that reads once. */
export function withProbes(root: string, files: Files): Files {
  return readChanges(files, new Prober(root, Infinity).look(files));
}
