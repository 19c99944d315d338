import type { Dialog } from '../clients/adapter.ts';
import { dialogOn, isDialogOf, wordsAround } from '../clients/prompt.ts';
import { currentState } from '../clients/status.ts';
import { ownBatch } from '../files/own-folder.ts';
import type { Place } from '../files/reading/load.ts';
import { agentKey } from '../protocols/names.ts';
import { addToJournal } from '../protocols/presence/journal.ts';
import { readBindings, type Binding } from '../protocols/presence/panes.ts';
import { readPresence } from '../protocols/presence/presence.ts';
import type { Prompt } from '../protocols/presence/turn.ts';
import { attempt, Failure, Refusal } from '../platform/errors.ts';
import { isoMillis } from '../platform/time.ts';
import { addressOf, type Pane, type Screenshot } from '../platform/tmux-pane.ts';
import { capturePane, pressKeys } from '../platform/tmux.ts';
import { happensSoon, withPane } from './typing.ts';

// Only a key in the console allows anything. No command does, because agents can run commands.

export type Answer = 'allow' | 'deny';

/** A prompt as the lead was shown it. An answer is to this, and to no later one. */
export interface ShownPrompt {
  readonly agent: string;
  readonly prompt: Prompt | null;
  /** What the agent's pane showed at that time. */
  readonly dialog: Dialog | null;
  /** What the pane says of a command besides the command. */
  readonly circumstances?: string;
  /** Why each answer cannot be given from here, or null when it can. */
  readonly obstacles: Record<Answer, string | null>;
}

/** From the user's own state folder, so that no agent decides where a key goes. */
function paneOf(place: Place, agent: string): Binding | undefined {
  return readBindings(place)[agentKey(agent)];
}

function promptsOf(place: Place, agent: string): readonly Prompt[] {
  return readPresence(place, agent)?.turn?.prompts ?? [];
}

function paneObstacle({ isDead, isInMode, isDiverted }: Pane): string | null {
  if (isDead) return 'Its client has ended.';
  if (isInMode) return 'Its pane is in copy mode, which would swallow the key.';
  return isDiverted ? 'Input to its pane is switched off, or is copied to other panes.' : null;
}

/** In any doubt about what the key would allow, there is none. */
function allowObstacle(dialog: Dialog, fitting: readonly Prompt[]): string | null {
  const [prompt] = fitting;
  if (!prompt) return 'Its pane asks about something else than its client reported. Read it there.';
  if (isAmbiguous(fitting)) {
    return `Its pane fits ${fitting.length} things that it has asked for. Read it there.`;
  }
  if (prompt.isWithheld) return 'It would write a file that may hold secrets. Read it in its pane.';
  if (prompt.isCut) return 'It is too long to be shown whole. Read it in its pane.';
  if (dialog.command?.hidden) return 'Its pane has no room for all that it asks. Read it there.';
  return dialog.allowKey === null ? 'Its pane offers no plain choice to allow it just once.' : null;
}

function isAmbiguous(prompts: readonly Prompt[]): boolean {
  return new Set(prompts.map(({ text, whole }) => `${text}\0${whole}`)).size > 1;
}

/** Looks at what an agent asks, in its hook's words and in its pane. */
export async function showPrompt(place: Place, agent: string): Promise<ShownPrompt> {
  const prompts = promptsOf(place, agent);
  const unanswerable = (why: string): ShownPrompt => {
    return { agent, prompt: prompts[0] ?? null, dialog: null, obstacles: { allow: why, deny: why } };
  };
  const binding = paneOf(place, agent);
  if (!binding) return unanswerable(`No tmux pane is bound to ${agent}. Answer in its own terminal.`);
  if (prompts.length > 0 && prompts.every(({ kind }) => kind === 'question' || kind === 'plan')) {
    return unanswerable('Its client offers the choices, so answer in its pane.');
  }
  const shot = await capturePane(binding).catch(() => null);
  if (!shot) return unanswerable(`tmux no longer has its pane, ${binding.pane}.`);
  const dialog = dialogOn(shot);
  const obstacle = paneObstacle(shot.pane);
  if (obstacle !== null) return unanswerable(obstacle);
  if (!dialog) return unanswerable('Its pane shows no permission prompt that can be answered from here.');
  const fitting = prompts.filter((each) => isDialogOf(dialog, each));
  return {
    agent,
    prompt: isAmbiguous(fitting) ? null : (fitting[0] ?? null),
    dialog,
    circumstances: dialog.command ? wordsAround(dialog) : undefined,
    obstacles: { allow: allowObstacle(dialog, fitting), deny: null },
  };
}

function isStillThere(place: Place, { agent, prompt, dialog }: ShownPrompt, shot: Screenshot): boolean {
  const now = dialogOn(shot);
  // The same command may be asked about twice in a row, and only its time tells.
  const isSameAsking = prompt === null || promptsOf(place, agent).some(({ at }) => at === prompt.at);
  return isSameAsking && now !== null && now.text === dialog?.text && now.allowKey === dialog.allowKey;
}

/** The lead's next step is a nudge, whose route depends on whether the turn is over. */
async function afterDenial(place: Place, agent: string): Promise<string> {
  const hasStopped = await happensSoon(() => currentState(place, agent) === 'interrupted');
  return hasStopped ? `Denied. ${agent} waits for a nudge that says what to do instead.` : 'Denied.';
}

/** Presses one key in the agent's pane. A Refusal means that none was pressed. */
export async function answerPrompt(place: Place, shown: ShownPrompt, answer: Answer): Promise<string> {
  const { agent, dialog, obstacles } = shown;
  const binding = paneOf(place, agent);
  const key = answer === 'allow' ? dialog?.allowKey : dialog?.denyKey;
  if (obstacles[answer] !== null || !binding || !key) {
    throw new Refusal(obstacles[answer] ?? `No tmux pane is bound to ${agent} any more.`);
  }
  return withPane(binding, async (pane) => {
    const shot = await capturePane(addressOf(pane));
    const obstacle = isStillThere(place, shown, shot)
      ? paneObstacle(shot.pane)
      : 'That prompt is no longer there.';
    if (obstacle !== null) throw new Refusal(`${obstacle} No key was pressed.`);
    const at = isoMillis(Date.now());
    await pressKeys(pane, key);
    const isGone = async (): Promise<boolean> =>
      !isStillThere(place, shown, await capturePane(addressOf(pane)));
    if (!(await happensSoon(isGone))) {
      throw new Failure(
        `The key was pressed, and ${agent}'s prompt is still there. Look at pane ${pane.id}.`,
      );
    }
    if (answer === 'deny') return afterDenial(place, agent);
    // No event will say when the wait ended.
    attempt(() => {
      const batch = ownBatch(place.root);
      addToJournal(batch, place.team, { at, agent, state: 'working' });
      batch.commit();
    });
    return `Allowed once. ${agent} goes on.`;
  });
}
