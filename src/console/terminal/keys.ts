export type Input =
  /** `name` is the character itself, or a word such as `enter`, `up` or `ctrl+w`. */
  | { readonly type: 'key'; readonly name: string }
  | { readonly type: 'paste'; readonly text: string }
  | {
      readonly type: 'mouse';
      readonly action: 'click' | 'wheel-up' | 'wheel-down';
      readonly x: number;
      readonly y: number;
    }
  /** The terminal's answer to a status request: it has drawn everything sent before that. */
  | { readonly type: 'caught-up' };

const CONTROLS: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\b': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};
const FINALS: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift+tab',
};
const NUMBERED: Record<string, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
};
const MOUSE: Record<string, 'click' | 'wheel-up' | 'wheel-down'> = {
  0: 'click',
  64: 'wheel-up',
  65: 'wheel-down',
};

const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];
const SEQUENCE = /^\x1b[[O]([0-?]*)([@-~])/;
const UNFINISHED = /^\x1b(\[[0-?]*|O)?$/;

export function isKeyName(name: string): boolean {
  return (
    /^(.|ctrl\+[a-z])$/u.test(name) ||
    [CONTROLS, FINALS, NUMBERED].some((names) => Object.values(names).includes(name))
  );
}

function key(name: string): Input {
  return { type: 'key', name };
}

function sequenceInput(parameters: string, final: string): Input | null {
  const [first = '', second = '', third = ''] = parameters.split(';');
  if (first.startsWith('<')) {
    const action = final === 'M' ? MOUSE[first.slice(1)] : undefined;
    return action ? { type: 'mouse', action, x: Number(second) - 1, y: Number(third) - 1 } : null;
  }
  if (final === 'n') return { type: 'caught-up' };
  const name = final === '~' ? NUMBERED[first] : FINALS[final];
  return name ? key(`${second === '5' ? 'ctrl+' : second === '3' ? 'alt+' : ''}${name}`) : null;
}

function characterInput(char: string): Input {
  return key(CONTROLS[char] ?? (char < ' ' ? `ctrl+${String.fromCharCode(char.charCodeAt(0) + 96)}` : char));
}

/**
 * Reads what a terminal sends. Ink's own reader gives several keys in one chunk as one, and knows
 * neither pastes nor the mouse. `rest` is an unfinished sequence, to go in front of the next chunk;
 * pass `isFinal` when no more has come, and a lone escape is the key.
 */
export function decodeInput(text: string, isFinal = false): { inputs: Input[]; rest: string } {
  const inputs: Input[] = [];
  let rest = text;
  while (rest !== '' && (isFinal || !UNFINISHED.test(rest))) {
    const sequence = SEQUENCE.exec(rest);
    // Only the editing keys are read as Alt, so that Esc and a quick next key stay two keys.
    const alt = /^\x1b([bfd\x7f])/.exec(rest)?.[1];
    let length: number;
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end === -1) break;
      inputs.push({ type: 'paste', text: rest.slice(PASTE_START.length, end) });
      length = end + PASTE_END.length;
    } else if (sequence) {
      const input = sequenceInput(sequence[1] ?? '', sequence[2] ?? '');
      if (input) inputs.push(input);
      length = sequence[0].length;
    } else {
      const [char = ''] = rest;
      inputs.push(alt ? key(`alt+${CONTROLS[alt] ?? alt}`) : characterInput(char));
      length = alt ? 2 : char.length;
    }
    rest = rest.slice(length);
  }
  return { inputs, rest };
}
