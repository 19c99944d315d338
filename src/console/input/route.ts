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

/** What a key does, asking whatever is nearest the lead first: a field, a dialog, the focused pane, a command. */
function actionFor(press: Press, ui: Ui, listeners: Listeners): (() => unknown) | undefined {
  const { name } = press;
  const { keyTaker, subject } = listeners;
  const commands = commandsOn(name, ui, subject);
  const always = commands.find(({ id }) => name.startsWith('ctrl+') && ALWAYS.includes(id));
  if (always) return () => ui.perform(always.id, subject);
  if (keyTaker && keyTaker.onKey?.(press) !== false) return undefined;
  const ownKey = listeners.onKeyNamed(name);
  if (ownKey) return ownKey;
  const handled = commands.find(({ id }) => listeners.handlerOf(id));
  if (keyTaker || ui.state.dialogs.length > 0) return handled && listeners.handlerOf(handled.id);
  // A command that only components carry out, such as next-match, takes its key only while one does.
  const particular = commands.find(
    ({ run, view, needs }) => run && (view !== undefined || needs === 'replay'),
  );
  const command = particular ?? handled ?? commands.find(({ run }) => run);
  return command && (() => ui.perform(command.id, subject));
}

export function route(press: Press, ui: Ui, listeners: Listeners): void {
  if (press.name === 'ctrl+c') ui.host.quit();
  else if (press.at) point(press, ui, listeners);
  else ui.attempt(() => actionFor(press, ui, listeners)?.());
}
