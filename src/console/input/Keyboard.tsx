import { useInput } from 'ink';
import { use, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { delay, SECOND } from '../../platform/time.ts';
import { PASTE_END, PASTE_START } from '../terminal/key-stream.ts';
import { pressOf, typed, type Press } from './keys.ts';
import { ListenersContext, type Listener } from './listeners.ts';

/** A paste whose end was lost is over after this much silence. */
const PASTE_TIMEOUT = 2 * SECOND;
/** A command may have to look something up before it opens its form. Keys wait this long for it. */
const WORK_TIMEOUT = SECOND / 2;
const PASTED: Partial<Record<string, string>> = { enter: '\r', 'ctrl+j': '\n', tab: '\t' };

/** The next press. Text that came in one piece is one key for each character, unless a text field takes it. */
function takeNext(queue: Press[], field: Listener | undefined): Press | undefined {
  const press = queue.shift();
  // Esc and a quick next key look like that key with Alt. In a field, and for Enter, Alt is what was meant.
  if (press?.name.startsWith('alt+') && press.name !== 'alt+enter' && !field) {
    const name = press.name.slice('alt+'.length);
    queue.unshift(name.length === 1 ? typed(name) : { name, text: '' });
    return { name: 'escape', text: '' };
  }
  const [first = ''] = press?.text ?? '';
  if (!press || field?.takesText || press.name === 'paste' || first === press.text) return press;
  queue.unshift(typed(press.text.slice(first.length)));
  return typed(first);
}

/**
 * Hands on Ink's keys one at a time, each once the last has been drawn. So what is typed
 * right behind the key that opens a form goes into that form, and never to a command.
 */
export function Keyboard({ onPress }: { onPress: (press: Press) => void }): null {
  const listeners = use(ListenersContext);
  const queue = useRef<Press[]>([]);
  const isDrawing = useRef(false);
  const hasWaited = useRef(false);
  const pastingUntil = useRef(0);
  const [handled, setHandled] = useState(0);
  // Ink takes up a new handler only some time after a frame, and a key may come before that.
  const latest = useRef(onPress);
  useLayoutEffect(() => {
    latest.current = onPress;
  });

  const drawNext = (): void => setHandled((count) => count + 1);

  function handleNext(): void {
    const press = takeNext(queue.current, listeners.keyTaker);
    isDrawing.current = press !== undefined;
    if (!press) return;
    latest.current(press);
    const working = listeners.takeWork();
    if (working) void Promise.race([working, delay(WORK_TIMEOUT)]).then(drawNext);
    else drawNext();
  }

  function addToPaste({ name, text }: Press): void {
    pastingUntil.current = Date.now() + PASTE_TIMEOUT;
    const before = queue.current.at(-1)?.name === 'paste' ? queue.current.pop() : undefined;
    queue.current.push({ name: 'paste', text: (before?.text ?? '') + (PASTED[name] ?? text) });
  }

  useInput((input, key) => {
    const press = pressOf(input, key);
    // Ink reports a sequence without its escape.
    const sequence = `\x1b${input}`;
    if (sequence === PASTE_START) pastingUntil.current = Date.now() + PASTE_TIMEOUT;
    else if (sequence === PASTE_END) pastingUntil.current = 0;
    else if (press && Date.now() < pastingUntil.current) addToPaste(press);
    else if (press) queue.current.push(press);
    if (!isDrawing.current && Date.now() >= pastingUntil.current) handleNext();
  });

  // A view is whole only in its second frame, once its panes are measured. So a waiting key lets one more pass.
  function onDrawn(): void {
    hasWaited.current = !hasWaited.current && queue.current.length > 0 && !listeners.keyTaker;
    if (hasWaited.current) drawNext();
    else handleNext();
  }
  // eslint-disable-next-line react-hooks/exhaustive-deps -- it runs once for each key that has been drawn
  useEffect(onDrawn, [handled]);
  return null;
}
