import type { Config } from '../../platform/config.ts';
import { excerpt } from '../../platform/words.ts';
import { printableLine } from '../../platform/sanitize.ts';
import { maskSecrets } from '../../platform/secrets.ts';

// Sequences for the terminal itself. They travel with the screen's bytes, and so work over SSH.

const BELL = '\x07';

/** tmux swallows a sequence that it does not know, unless it comes wrapped and `allow-passthrough` is on. */
function throughTmux(sequence: string): string {
  const isInTmux = process.env.TMUX !== undefined || process.env.TERM?.startsWith('tmux') === true;
  return isInTmux ? `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : sequence;
}

export function titleSequence(title: string): string {
  return `\x1b]2;${printableLine(excerpt(title, 100))}${BELL}`;
}

export function alertSequence(method: Config['notifications']['method'], text: string): string {
  const words = printableLine(excerpt(maskSecrets(text), 200)).replaceAll(';', ',');
  if (method === 'osc9') return throughTmux(`\x1b]9;popcorn: ${words}${BELL}`);
  if (method === 'osc777') return throughTmux(`\x1b]777;notify;popcorn;${words}${BELL}`);
  return method === 'bell' ? BELL : '';
}

/** OSC 52. tmux takes the plain form with `set-clipboard on`, and passes the wrapped one with `allow-passthrough`. */
export function clipboardSequence(text: string): string {
  const plain = `\x1b]52;c;${Buffer.from(text).toString('base64')}${BELL}`;
  return throughTmux(plain) === plain ? plain : plain + throughTmux(plain);
}
