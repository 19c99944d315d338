import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { act } from 'react';
import { expect, onTestFinished, vi } from 'vitest';
import { App } from '../../src/console/App.tsx';
import { markdownParser } from '../../src/console/components/Markdown.tsx';
import { offscreenSetup } from '../../src/console/offscreen.ts';
import { LiveSource } from '../../src/console/source.ts';
import { defaultConfig } from '../../src/platform/config.ts';
import { filesFrom, NOON } from '../support/board.ts';
import { ThemeContext } from '../../src/console/components/Text.tsx';
import { Keyboard } from '../../src/console/input/Keyboard.tsx';
import { Listeners, ListenersContext } from '../../src/console/input/listeners.ts';
import { KEYS } from '../support/terminal.ts';

await markdownParser.load();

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

function consoleOn(source, { size: [columns, rows] = [120, 40], ...changes } = {}) {
  const setup = { ...offscreenSetup(source), isReadOnly: false, ...changes };
  return mount(<App setup={setup} palette={{}} size={{ columns, rows }} />, columns);
}

/** The whole console at noon, on files given as for `filesFrom`. Nothing can be written. */
export function consoleOnFiles(texts, options) {
  const live = { root: '/nowhere', refresh() {} };
  return consoleOn(
    { files: filesFrom(texts), now: NOON, label: null, warnings: [], live, player: null },
    options,
  );
}

/** The whole console on a scratch project, which it reads again after each of its own actions. */
export function consoleOnProject(project, options) {
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  const source = new LiveSource({ root: project.root, team: null, thresholds: defaultConfig().thresholds });
  onTestFinished(() => {
    source.stop();
    vi.unstubAllEnvs();
  });
  return consoleOn(source, options);
}
