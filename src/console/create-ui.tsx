import { messageOf, Refusal } from '../platform/errors.ts';
import { Notice } from './components/Dialog.tsx';
import { keyLabel } from './input/keys.ts';
import type { Listeners } from './input/listeners.ts';
import { AGE_STEP } from './phrases.ts';
import type { Setting } from './store.ts';
import type { Command, Setup, Ui } from './ui.ts';

type Moment = Pick<Ui, 'board' | 'size' | 'state' | 'dispatch'>;

export function createUi(setup: Setup, moment: Moment, listeners: Listeners): Ui {
  const { source, host, commands, isReadOnly, isPicture } = setup;
  const { board, state, dispatch } = moment;
  const named = (id: string): Command | undefined => commands.find((command) => command.id === id);

  // A box, and not a line, so that words meant for a form that never opened reach no command.
  // It waits beneath a field that is being typed into.
  const fail = (error: unknown): void =>
    dispatch({
      type: 'open',
      element: <Notice text={messageOf(error)} />,
      isBeneath: listeners.keyTaker?.takesText,
    });

  const ui: Ui = {
    ...setup,
    ...moment,
    now: Math.floor(board.now / AGE_STEP) * AGE_STEP,
    get root() {
      if (!source.live) throw new Refusal('A replay has no project.');
      return source.live.root;
    },
    get session() {
      if (!board.session) throw new Refusal('There is no team.');
      return board.session;
    },
    get team() {
      return { root: ui.root, team: ui.session.team };
    },
    withheld({ writes, needs }) {
      if (writes && isReadOnly) return source.player ? 'A replay is read-only.' : 'The console is read-only.';
      if (needs === 'replay' && !source.player) return 'That works only in a replay.';
      if (needs === 'project' && !source.live) return 'That does not work in a replay.';
      if (needs === 'team' && !board.session) return 'There is no team. Start one with: popcorn up';
      return needs === 'team' && writes && board.session?.isClosed ? 'This team is closed.' : null;
    },
    keyOf(id) {
      const command = named(id);
      const key = command?.keys[0];
      return !command || key === undefined || isPicture || ui.withheld(command) !== null
        ? null
        : keyLabel(key);
    },
    perform(id, subject) {
      const command = named(id);
      const reason = command ? ui.withheld(command) : `There is no command ${id}.`;
      // A dialog's own handlers are for its keys, and not for what it has the console do.
      const handler = state.dialogs.length === 0 ? listeners.handlerOf(id) : undefined;
      if (reason === null) ui.attempt(handler ?? (() => command?.run?.(ui, subject)));
      else if (isReadOnly) ui.tell(reason, 'warning');
      else fail(new Refusal(reason));
    },
    attempt(action) {
      try {
        const result = action();
        if (typeof result === 'string') ui.tell(result);
        if (result instanceof Promise) {
          listeners.work = result.then(
            (value: unknown) => ui.done(typeof value === 'string' ? value : ''),
            fail,
          );
        }
      } catch (error) {
        fail(error);
      }
    },
    done(message) {
      source.live?.refresh();
      ui.tell(message);
      host.invalidate();
    },
    tell: (text, tone = 'good') =>
      dispatch({ type: 'tell', message: text === '' ? null : { text, tone, at: Date.now() } }),
    open: (element) => dispatch({ type: 'open', element }),
    show(view, pane) {
      dispatch({ type: 'show', view });
      if (pane !== undefined) dispatch({ type: 'focus', pane });
    },
    get: <Value,>({ name, initial }: Setting<Value>) =>
      Object.hasOwn(state.settings, name) ? (state.settings[name] as Value) : initial,
    set: ({ name }, value) => dispatch({ type: 'set', name, value }),
  };
  return ui;
}
