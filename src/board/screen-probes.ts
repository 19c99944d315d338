import type { ScreenMarks } from '../clients/adapter.ts';
import { readScreen, type ScreenReading } from '../clients/screen.ts';
import { flowed, framedDialog, parseRows } from '../clients/screen-rows.ts';
import type { Files } from '../files/reading/files.ts';
import { clientSessionOf } from '../protocols/identity/client-sessions.ts';
import { sameAgent } from '../protocols/names.ts';
import { bindingOf, type Binding } from '../protocols/presence/panes.ts';
import type { Finding } from '../protocols/presence/probes.ts';
import type { Turn } from '../protocols/presence/turn.ts';
import { agentTeamOf } from '../protocols/teams/roster.ts';
import { screenshotOf, type PaneAddress } from '../platform/tmux-pane.ts';
import { parseTime, SECOND } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';

// The times at which only a client's screen can tell its state.

/** Where to look at an agent. Agents can write all but the binding, so nothing is ever typed by this. */
export function paneAddressOf(files: Files, agent: string): PaneAddress | null {
  const reported = clientSessionOf(files, agent)?.pane;
  const teammate = agentTeamOf(files)?.members.find(({ name }) => sameAgent(name, agent))?.pane;
  const known = reported
    ? { pane: reported.id, socket: reported.socket }
    : teammate
      ? { pane: teammate }
      : null;
  return bindingOf(files, agent) ?? known;
}

function glanceAt(address: PaneAddress): ScreenReading | null {
  const shot = screenshotOf(address);
  return shot && readScreen(shot);
}

/** Before its first event a client may wait at a dialog, for which no hook can have been trusted yet. */
export function dialogAtStart(binding: Binding): Finding | null {
  const dialog = glanceAt(binding)?.dialog ?? null;
  if (dialog === null) return null;
  const reason =
    dialog === 'trust' ? 'whether to trust the project and its hooks' : 'something before it starts';
  return { state: 'asking', reason, source: 'screen', what: 'it shows a dialog', at: null };
}

/** A client may run our hook before it draws its dialog. */
const DRAWING_TAKES = SECOND;

/** No event marks an approval, and the command that was approved may run for minutes. */
export function answerOnScreen({ prompts }: Turn, pane: PaneAddress): Finding | null {
  const askedAt = parseTime(prompts.at(-1)?.at);
  if (askedAt === null || Date.now() - askedAt < DRAWING_TAKES) return null;
  const screen = glanceAt(pane);
  // After a refusal the dialog goes too, and an event says so a moment later.
  if (!screen?.isWorking) return null;
  return { state: 'working', reason: '', source: 'screen', what: 'it has gone on from its prompt', at: null };
}

/** Why a client is silent in the middle of a turn, where no hook has told. */
export function unreportedStop({ calls }: Turn, pane: PaneAddress, marks: ScreenMarks): Finding | null {
  const shot = screenshotOf(pane);
  if (!shot) return null;
  const { dialog, input, isWorking } = readScreen(shot);
  if (marks.withdrawsPrompt && input !== null && !isWorking && calls.length === 0) {
    return {
      state: 'resting',
      reason: 'interrupted',
      source: 'screen',
      what: 'it is at its prompt',
      at: null,
    };
  }
  const framed = dialog === 'other' ? framedDialog(parseRows(shot.rows)) : null;
  if (!framed) return null;
  const reason = excerpt(flowed(framed.words.map((text) => ({ text }))), 300);
  return { state: 'asking', reason, source: 'screen', what: 'it shows a dialog', at: null };
}
