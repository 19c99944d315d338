import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { act } from 'react';
import { expect, onTestFinished } from 'vitest';
import { ThemeContext } from '../../src/console/components/Text.tsx';
import { Keyboard } from '../../src/console/input/Keyboard.tsx';
import { Listeners, ListenersContext } from '../../src/console/input/listeners.ts';
import { KEYS } from '../support/terminal.ts';

/** Runs `change`, and returns once React has drawn all that follows from it. */
function settled(change) {
  globalThis.IS_REACT_ACT_ENVIRONMENT = true;
  act(() => void change());
  globalThis.IS_REACT_ACT_ENVIRONMENT = false;
}

const SENT = { ...KEYS, escape: '\x1b[27u', backspace: '\b', 'alt+enter': '\x1b\r' };

/** Renders through ink-testing-library, at any width. */
export function mount(element, columns = 80) {
  const ink = render(<></>);
  Object.defineProperty(ink.stdout, 'columns', { value: columns });
  settled(() => ink.rerender(element));
  onTestFinished(() => ink.unmount());
  return {
    /** With its colours. */
    get frame() {
      return ink.lastFrame();
    },
    get screen() {
      return stripVTControlCharacters(this.frame)
        .replace(/[ \u00a0]+$/gm, '')
        .replaceAll('\u00a0', ' ');
    },
    get lines() {
      return this.screen.split('\n');
    },
    /** Types text, or keys by their names. */
    type(...keys) {
      for (const key of keys) settled(() => ink.stdin.write(SENT[key] ?? key));
      return this;
    },
    /** Waits until the screen shows every one of these texts or patterns. */
    async shows(...wanted) {
      for (const each of wanted) await expect.poll(() => this.screen).toMatch(each);
      return this;
    },
  };
}

/** One component, with the focus. `command` does what that command's key would. */
export function draw(element, { columns = 80, theme = {} } = {}) {
  const listeners = new Listeners();
  const drawn = mount(
    <ThemeContext value={theme}>
      <ListenersContext value={listeners}>
        <Keyboard onPress={(press) => listeners.keyTaker?.onKey(press)} />
        {element}
      </ListenersContext>
    </ThemeContext>,
    columns,
  );
  return Object.assign(drawn, {
    listeners,
    command(...names) {
      for (const name of names) settled(listeners.handlerOf(name));
      return drawn;
    },
  });
}
