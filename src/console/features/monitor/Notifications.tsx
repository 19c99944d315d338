import { useEffect } from 'react';
import { boardAt } from '../../../board/board.ts';
import { Notifier } from '../../../board/notifier.ts';
import { SECOND } from '../../../platform/time.ts';
import { useUi } from '../../ui.ts';

const LOOK_EVERY = 2 * SECOND;

/** Runs `notifications.command`. It keeps its own time, since nothing is drawn while an editor has the terminal. */
export function Notifications(): null {
  const { source, host, config } = useUi();
  const { notifications } = config;
  useEffect(() => {
    const { live, label, warnings } = source;
    // A label marks the demo, whose needs are made up.
    if (!live || label !== null || notifications.command === undefined) return;
    const notifier = new Notifier(live.root, notifications, (fault) => {
      if (!warnings.includes(fault)) warnings.push(fault);
      host.invalidate();
    });
    const look = (): void => notifier.next(boardAt(live.files, live.now));
    look();
    const timer = setInterval(look, LOOK_EVERY).unref();
    return () => {
      clearInterval(timer);
      void notifier.stop();
    };
  }, [source, host, notifications]);
  return null;
}
