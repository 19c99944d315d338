import { isBlocking } from '../../protocols/loop/summary.ts';
import type { App } from '../app.ts';
import {
  confirmAbort,
  confirmApprove,
  confirmMerge,
  loopOf,
  openFinding,
  openReject,
  resume,
} from '../forms/loops.ts';
import type { Subject } from '../pane.ts';
import { documentsOf, shownDocument } from '../panes/loops.ts';
import { inGroup } from './command.ts';

/** For the footer: whether the selected loop is in one of these states, and not at these gates. */
const when =
  (states: readonly string[], notAt: readonly string[] = []) =>
  ({ board }: App, subject: Subject): boolean =>
    board.loops.some(
      ({ id, state, gate }) => id === subject.loop && states.includes(state) && !notAt.includes(gate),
    );

function turnDocument(app: App, subject: Subject): void {
  const loop = loopOf(app, subject);
  const documents = documentsOf(loop);
  app.document =
    documents[(documents.indexOf(shownDocument(loop, app.document)) + 1) % documents.length] ?? null;
}

export const LOOPS = inGroup('Loops', { writes: true, view: 'loops' }, [
  {
    id: 'review',
    keys: ['v'],
    does: 'Review the loop that needs you',
    writes: false,
    view: undefined,
    run: (app, { loop }) => app.navigation.showRow('loops', 'loops', loop),
  },
  {
    id: 'document',
    keys: ['d'],
    does: 'Turn to the next document: spec, plan, diff, log',
    writes: false,
    run: turnDocument,
  },
  {
    id: 'approve',
    keys: ['a'],
    does: 'Approve this gate',
    hint: [
      'approve',
      (app, subject) =>
        when(['review'], ['merge'])(app, subject) && !loopOf(app, subject).findings.some(isBlocking),
    ],
    run: (app, subject) => confirmApprove(app, loopOf(app, subject)),
  },
  {
    id: 'merge',
    keys: ['m'],
    does: 'Merge, once QA is approved',
    hint: ['merge', when(['review', 'failed'], ['spec', 'plan', 'qa'])],
    run: (app, subject) => confirmMerge(app, loopOf(app, subject)),
  },
  {
    id: 'reject',
    keys: ['x'],
    does: 'Send it back with feedback',
    hint: ['reject', when(['review', 'failed'])],
    run: (app, subject) => openReject(app, loopOf(app, subject)),
  },
  {
    id: 'finding',
    keys: ['o'],
    does: 'Add a MODERATE or MINOR finding',
    hint: ['finding', when(['review'], ['spec', 'plan', 'merge'])],
    run: (app, subject) => openFinding(app, loopOf(app, subject)),
  },
  {
    id: 'resume',
    keys: ['u'],
    does: 'Resume it, or verify it again',
    hint: ['resume', when(['failed'])],
    run: (app, subject) => resume(app, loopOf(app, subject)),
  },
  {
    id: 'abort',
    keys: ['D'],
    does: 'Abort it, and keep its branch',
    hint: ['abort', when(['review', 'failed', 'running'])],
    run: (app, subject) => confirmAbort(app, loopOf(app, subject)),
  },
]);
