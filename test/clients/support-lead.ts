import { expect } from 'vitest';

export { paneOf } from '../support/team.ts';

/** Each of the clients' own dialogs, and the choice that says yes to it. */
const DIALOGS = [
  { kind: 'trust', shows: /Yes, I trust this/, yes: /❯ Yes, I trust/ },
  { kind: 'trust', shows: /1\. Trust and continue/, yes: /› 1\./ },
  { kind: 'trust', shows: /2\. Trust all and continue/, yes: /› 2\./ },
  { kind: 'trust', shows: /Confirm folder trust/, yes: /❯ 2\./ },
  { kind: 'trust', shows: /1\. Trust folder/, yes: /● 1\./ },
  { kind: 'approval', shows: /[❯›] 1\. Yes/, yes: /[❯›] 1\./ },
  { kind: 'approval', shows: /❯ 2\. Yes, and remember this path/, yes: /❯ 2\./ },
  { kind: 'approval', shows: /1\. Allow once/, yes: /● 1\./ },
  { kind: 'approval', shows: /Allow once +Allow always/, yes: /Allow once/ },
];

/** A human who answers the clients' trust and approval dialogs, and presses no other key. */
export class DialogAnswerer {
  /** The screens that were answered, as `{ kind, screen }`. */
  answered = [];
  #last = new Map();

  constructor(panes) {
    this.panes = panes;
  }

  look() {
    for (const pane of this.panes) {
      const screen = pane.screen();
      const dialog = DIALOGS.find(({ shows }) => shows.test(screen));
      // A client drops keys that come just as a dialog opens, and one key too many would go to its prompt.
      const seen = this.#last.get(pane.id);
      if (!dialog) this.#last.delete(pane.id);
      else if (seen?.dialog !== dialog) this.#last.set(pane.id, { dialog, at: Date.now() + 700 });
      else if (Date.now() > seen.at) {
        const isChosen = dialog.yes.test(screen);
        pane.press(isChosen ? 'Enter' : 'Down');
        if (isChosen) this.answered.push({ kind: dialog.kind, screen });
        seen.at = Date.now() + (isChosen ? 3000 : 700);
      }
    }
  }

  /** Answers dialogs until `isDone`. */
  async until(isDone, timeout = 240_000) {
    await expect.poll(() => (this.look(), isDone()), { timeout, interval: 250 }).toBe(true);
  }
}
