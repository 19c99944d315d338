import type { Ui } from '../ui.ts';
import { commandsOn } from './keymap.ts';
import type { Press } from './keys.ts';
import type { Listeners } from './listeners.ts';

/** These work whatever is open. */
const ALWAYS = ['redraw', 'suspend'];
const WHEEL: Partial<Record<string, string>> = { 'wheel-up': 'up', 'wheel-down': 'down' };

function point(press: Press, ui: Ui, listeners: Listeners): void {
  if (ui.state.dialogs.length > 0) listeners.handlerOf(WHEEL[press.name] ?? '')?.();
  else for (const hear of listeners.pointed) hear(press);
}

/** Gives a key to whatever is nearest the lead: a field, a dialog, the focused pane, and only then a command. */
export function route(press: Press, ui: Ui, listeners: Listeners): unknown {
  const { name } = press;
  if (name === 'ctrl+c') return ui.host.quit();
  if (press.at) return point(press, ui, listeners);
  const { keyTaker, subject } = listeners;
  const commands = commandsOn(name, ui, subject);
  const always = commands.find(({ id }) => name.startsWith('ctrl+') && ALWAYS.includes(id));
  if (always) return ui.perform(always.id, subject);
  if (keyTaker && keyTaker.onKey?.(press) !== false) return undefined;
  const isInDialog = keyTaker !== undefined || ui.state.dialogs.length > 0;
  const ownKey = listeners.onKeyNamed(name);
  if (ownKey) return ownKey();
  const handled = commands.find(({ id }) => listeners.handlerOf(id));
  if (isInDialog) return handled && listeners.handlerOf(handled.id)?.();
  // A command that only components carry out, such as next-match, takes its key only while one does.
  const particular = commands.find(
    ({ run, view, needs }) => run && (view !== undefined || needs === 'replay'),
  );
  const command = particular ?? handled ?? commands.find(({ run }) => run);
  return command && ui.perform(command.id, subject);
}
