import { ADAPTERS, CLIENTS, type Client } from './adapters.ts';
import { flowed, parseRows, type Row } from './screen-rows.ts';

/** What a client's screen says of it. */
export interface ScreenReading {
  /** Null when the screen is not recognised as any client's. */
  readonly client: Client | null;
  /** What its input box holds. Null when there is no box, or keys would not go to it as a message. */
  readonly input: string | null;
  readonly isWorking: boolean;
  readonly dialog: 'trust' | 'permission' | 'other' | null;
  /** Why the last turn failed, in the client's words. */
  readonly failure: string | null;
  /** The last turn ended on the human's Esc, or on a denied prompt. */
  readonly isInterrupted: boolean;
}

const UNKNOWN: ScreenReading = {
  client: null,
  input: null,
  isWorking: false,
  dialog: null,
  failure: null,
  isInterrupted: false,
};

const DIALOG_KEYS = /\b(enter|esc) (to )?(confirm|select|continue|cancel|back|skip|decline)\b/i;
const DIALOG_CHOICE = /^[\s│]*[❯›●]\s+\d\.\s/;

function readDialog(rows: readonly Row[]): ScreenReading {
  const shown = rows.filter(({ text }) => text.trim() !== '');
  const hasChoices = shown.some(({ text }) => DIALOG_CHOICE.test(text));
  if (!hasChoices && !DIALOG_KEYS.test(flowed(shown.slice(-3)))) return UNKNOWN;
  const words = flowed(shown);
  for (const client of CLIENTS) {
    const { permissionDialog, trustDialog } = ADAPTERS[client].screen;
    if (permissionDialog.test(words)) return { ...UNKNOWN, client, dialog: 'permission' };
    if (trustDialog?.test(words)) return { ...UNKNOWN, client, dialog: 'trust' };
  }
  return { ...UNKNOWN, dialog: 'other' };
}

/** `cursorRow` is null when the terminal's cursor is hidden. */
export function readScreen(shot: {
  rows: readonly string[];
  pane: { cursorRow: number | null };
}): ScreenReading {
  const rows = parseRows(shot.rows);
  const { cursorRow } = shot.pane;
  const boxes = CLIENTS.flatMap((client) => {
    const box = ADAPTERS[client].screen.findBox(rows, cursorRow);
    return box ? { client, box } : [];
  });
  // The lowest box is the live one. Of two that are alike, the later client has told them apart.
  const found = boxes.sort((a, b) => a.box.bottom - b.box.bottom).at(-1);
  if (!found) return readDialog(rows);
  const { client, box } = found;
  const below = rows.slice(box.bottom + 1);
  const dialogBelow = readDialog(below);
  if (dialogBelow.dialog !== null) return dialogBelow;

  const marks = ADAPTERS[client].screen;
  const above = rows.slice(0, box.top);
  const entryStart = above.findLastIndex(({ text }) => marks.entry.test(text));
  const lastEntry = entryStart === -1 ? '' : flowed(above.slice(entryStart));
  // A cursor elsewhere belongs to a search field, or to a shell that has outlived the client.
  const hasFocus = cursorRow === null || (cursorRow > box.top && cursorRow < box.bottom);
  return {
    client,
    input: hasFocus ? box.input : null,
    isWorking: marks.isWorking(lastEntry, flowed(below)),
    dialog: null,
    failure: marks.failure?.exec(lastEntry)?.[1] ?? null,
    isInterrupted: marks.interruption?.test(lastEntry) ?? false,
  };
}

/** Whether the input box holds `line` and nothing else, however it was wrapped or folded. */
export function holdsExactly({ client, input }: ScreenReading, line: string): boolean {
  if (client === null || input === null) return false;
  const squeezed = (text: string): string => text.normalize().replace(/\s/g, '');
  return squeezed(input) === squeezed(line) || ADAPTERS[client].screen.foldedPaste.test(input.trim());
}
