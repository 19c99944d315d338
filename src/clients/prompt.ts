import type { Screenshot } from '../platform/tmux-pane.ts';
import { basename } from 'node:path';
import type { Prompt } from '../protocols/presence/turn.ts';
import type { Dialog } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { parseRows } from './screen-rows.ts';
import { readScreen } from './screen.ts';

/** The permission dialog on a screen. Null for any other, such as one that asks for trust. */
export function dialogOn(shot: Screenshot): Dialog | null {
  const { client, dialog } = readScreen(shot);
  if (client === null || dialog !== 'permission') return null;
  return ADAPTERS[client].screen.readDialog(parseRows(shot.rows));
}

/** Wrapping adds and drops white space. */
const squeezed = (text: string): string => text.normalize().replace(/\s/g, '');

function showsCommand({ command }: Dialog, whole: string): boolean {
  const shown = squeezed(command?.text ?? '');
  if (!command || shown === '') return false;
  if (command.hidden === null) return shown === squeezed(whole);
  return command.hidden === 'start' ? squeezed(whole).endsWith(shown) : squeezed(whole).startsWith(shown);
}

/** Agents can write the file that holds a prompt, so it counts only as far as the client's own dialog agrees. */
export function isDialogOf(dialog: Dialog, { kind, text, whole, isWithheld }: Prompt): boolean {
  if (kind === 'command') return isWithheld ? dialog.command !== null : showsCommand(dialog, whole);
  if (dialog.command !== null || kind === 'question' || kind === 'plan') return false;
  if (kind !== 'edit') return true;
  const [firstFile = ''] = text.slice(text.indexOf(' ') + 1).split(', ');
  return squeezed(dialog.text).includes(squeezed(basename(firstFile)));
}

/** What a dialog says besides its command: where that runs, why, and whether it leaves the sandbox. */
export function wordsAround({ text, command }: Dialog): string {
  const bare = (row: string): string => squeezed(row.replace(/^\s*[│$]/, ''));
  const own = (command?.text ?? '').split('\n').map(bare);
  const rows = text.split('\n').filter((row) => {
    const at = own.indexOf(bare(row));
    if (at !== -1) own.splice(at, 1);
    return at === -1 && bare(row) !== '' && !/^\s*(Do you want to proceed|Would you like to run)/.test(row);
  });
  return rows.map((row) => row.trim()).join('\n');
}
