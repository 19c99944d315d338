import type { HookEvent } from '../clients/event.ts';
import { readScreen } from '../clients/screen.ts';
import { screenshotOf } from '../platform/tmux-pane.ts';
import { ownPane } from './identity/client-process.ts';

/** The prompt as the dialog behind which it was sent. Null unless the client's pane shows one that asks for trust. */
export function asTrustDialog(event: HookEvent): HookEvent | null {
  const pane = ownPane();
  const shot = pane && screenshotOf({ pane: pane.id, socket: pane.socket });
  const isAsking = shot !== null && readScreen(shot).dialog === 'trust';
  return isAsking ? { ...event, kind: 'dialog', message: 'whether to trust the project' } : null;
}
