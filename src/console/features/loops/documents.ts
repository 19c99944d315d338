import { hasFailedVerification } from '../../../protocols/loop/obstacles.ts';
import type { TextName } from '../../../protocols/loop/places.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import type { Setting } from '../../store.ts';
import type { Ui } from '../../ui.ts';

/** In the order in which they are turned. */
const DOCUMENTS = ['spec', 'plan', 'diff', 'changes', 'verification', 'log', 'packet', 'retro'] as const;

const AT_GATE = { spec: 'spec', plan: 'plan', qa: 'diff', merge: 'diff', done: 'retro' } as const;

/** The document that the lead has turned to. That is forgotten when the loop moves on. */
function turnedTo({ id, gate, state, corrections }: Loop): Setting<TextName | null> {
  return { name: `document of ${id} ${gate} ${state} ${corrections}`, initial: null };
}

/** The document that says why the loop is where it is. */
function usualDocument(loop: Loop): TextName {
  const { state, gate, texts } = loop;
  const wanted: TextName[] = [];
  if (state === 'aborted') wanted.push('retro');
  if (state !== 'running' && hasFailedVerification(loop)) wanted.push('verification');
  if (state === 'running' || state === 'failed') wanted.push('log');
  return [...wanted, AT_GATE[gate], ...DOCUMENTS].find((name) => texts[name] !== null) ?? 'log';
}

export function shownDocument(ui: Ui, loop: Loop): TextName {
  const name = ui.get(turnedTo(loop));
  return name !== null && loop.texts[name] !== null ? name : usualDocument(loop);
}

export function turnToNext(ui: Ui, loop: Loop): void {
  const documents: TextName[] = DOCUMENTS.filter((name) => loop.texts[name] !== null);
  const next = documents[(documents.indexOf(shownDocument(ui, loop)) + 1) % documents.length];
  ui.set(turnedTo(loop), next ?? null);
}

/** Between what is under review, and what has changed in it since it was sent back. */
export function toggleChanges(ui: Ui, loop: Loop): void {
  if (loop.texts.changes === null) {
    ui.tell(`${loop.id} has not come back from a rejection at this gate.`, 'warning');
    return;
  }
  ui.set(turnedTo(loop), shownDocument(ui, loop) === 'changes' ? null : 'changes');
  ui.show('loops', 'document');
}
