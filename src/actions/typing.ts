import { basename } from 'node:path';
import { execa } from 'execa';
import { ADAPTERS } from '../clients/adapters.ts';
import { holdsExactly, readScreen, type ScreenReading } from '../clients/screen.ts';
import { Failure, Refusal } from '../platform/errors.ts';
import { delay, SECOND } from '../platform/time.ts';
import { addressOf, type Pane, type PaneAddress, type Screenshot } from '../platform/tmux-pane.ts';
import { capturePane, isOwnPane, locatePane, paste, pressKeys } from '../platform/tmux.ts';
import { exclusively } from './exclusively.ts';

// No list of unsafe screens is complete, so we type only into one that is recognised as an empty prompt.

const SHELL = /^-?(sh|ash|bash|csh|dash|elvish|fish|ksh|mksh|nu|pwsh|tcsh|xonsh|zsh)$/;
/** Whatever runs behind one of these cannot be seen from here. */
const RELAY = /^(ssh|mosh-client|su|sudo|login|tmux)$/;
/** Clients take an Enter that comes straight after a paste as part of it. */
const PASTE_SETTLES = 200;
const MAX_ENTERS = 3;
/** After these, Enter would complete a name or break the line, and not send it. */
const OPEN_ENDING = /(\s[@$#/:]\S*|\\)$/;
const TIMEOUT = 3 * SECOND;

/** tmux names the first process of the foreground job, which is a shell too when a script started the client. */
async function isShellReading({ command, tty }: Pane): Promise<boolean> {
  if (!SHELL.test(command)) return RELAY.test(command);
  const ps = await execa('ps', ['-t', tty.replace('/dev/', ''), '-o', 'stat=', '-o', 'comm='], {
    reject: false,
  });
  if (ps.failed) return true;
  const foreground = [...ps.stdout.matchAll(/^\s*\S*\+\S*\s+(.+)$/gm)];
  return foreground.every(([, program = '']) => SHELL.test(basename(program)));
}

async function paneHazard(pane: Pane): Promise<string | null> {
  if (isOwnPane(pane)) return 'popcorn itself runs there';
  if (pane.isDead) return 'its program has ended';
  if (pane.isInMode) return 'it is in copy mode, which would swallow the text';
  if (pane.isDiverted) return 'its input is switched off or synchronised with other panes';
  if (await isShellReading(pane)) {
    return `${pane.command} is in the foreground, and could run the text as a command`;
  }
  return null;
}

function screenHazard({ client, dialog, input, isWorking }: ScreenReading): string | null {
  if (dialog !== null) return 'it shows a question, which the text would answer';
  if (client === null || input === null) return 'it does not show the empty prompt of an agent client';
  if (isWorking && !ADAPTERS[client].screen.queuesInput) return 'its client is at work';
  return input === '' ? null : 'it holds a half-typed draft';
}

async function checkPrompt(pane: Pane): Promise<void> {
  const shot = await capturePane(addressOf(pane));
  const hazard = (await paneHazard(shot.pane)) ?? screenHazard(readScreen(shot));
  if (hazard !== null) throw new Refusal(`Pane ${pane.id} is not safe to type into: ${hazard}.`);
}

/** Whether a client does something within the time that it takes to react to a key. */
export async function happensSoon(hasHappened: () => boolean | Promise<boolean>): Promise<boolean> {
  const deadline = Date.now() + TIMEOUT;
  do {
    await delay(PASTE_SETTLES);
    if (await hasHappened()) return true;
  } while (Date.now() < deadline);
  return false;
}

function comesToShow(pane: Pane, isWanted: (shot: Screenshot) => boolean): Promise<boolean> {
  return happensSoon(async () => isWanted(await capturePane(addressOf(pane))));
}

function hasDroppedEnter({ client, isWorking }: ScreenReading): boolean {
  return client !== null && !isWorking && ADAPTERS[client].screen.mayDropEnter === true;
}

/** Runs `action` while no other popcorn process types into the pane. */
export async function withPane<Result>(
  address: PaneAddress,
  action: (pane: Pane) => Promise<Result>,
): Promise<Result> {
  const pane = await locatePane(address);
  return exclusively({ key: `typing-${pane.server}-${pane.id}`, title: `pane ${pane.id}` }, () =>
    action(pane),
  );
}

/**
 * Refuses, with the reason, unless the pane shows a client's empty prompt and keys would reach it.
 * It waits its turn, or a line that another popcorn is typing would pass for the human's draft.
 */
export function checkSafeToType(address: PaneAddress): Promise<void> {
  return withPane(address, checkPrompt);
}

/**
 * Sends one line to the client in a pane, and returns once the client has taken it. A Refusal means that
 * nothing was typed. After a Failure the text may have landed, so it must not be typed again.
 */
export function typeLine(address: PaneAddress, text: string): Promise<void> {
  const line = text.replace(/[\x00-\x1f\x7f-\x9f]+/g, ' ').trim();
  return withPane(address, async (pane) => {
    await checkPrompt(pane);
    await paste(pane, OPEN_ENDING.test(line) ? `${line} ` : line);
    const isReady = (shot: Screenshot): boolean =>
      !shot.pane.isInMode && !shot.pane.isDiverted && holdsExactly(readScreen(shot), line);
    if (!(await comesToShow(pane, isReady))) {
      throw new Failure(
        `The input box in pane ${pane.id} did not show just that text, so Enter was not pressed.`,
      );
    }
    const isTaken = (shot: Screenshot): boolean => {
      const reading = readScreen(shot);
      // The turn that the line began may already have come to a permission prompt.
      return !shot.pane.isDead && (reading.input === '' || reading.dialog === 'permission');
    };
    for (let presses = 1; ; presses += 1) {
      await pressKeys(pane, 'Enter');
      if (await comesToShow(pane, isTaken)) return;
      const shot = await capturePane(addressOf(pane));
      if (isTaken(shot)) return;
      if (presses === MAX_ENTERS || !isReady(shot) || !hasDroppedEnter(readScreen(shot))) {
        throw new Failure(
          `The client in pane ${pane.id} did not take the text, which may still be in its input box.`,
        );
      }
    }
  });
}
