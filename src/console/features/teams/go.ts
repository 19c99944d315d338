import { execa } from 'execa';
import { CONSOLE, projectPanes } from '../../../actions/team/layout.ts';
import { commandPath } from '../../../platform/package.ts';
import { addressOf } from '../../../platform/tmux-pane.ts';
import { isInsideTmux, isOwnPane, showPane } from '../../../platform/tmux.ts';
import type { Team } from '../../../protocols/pairing/teams.ts';
import { HOME } from '../../store.ts';
import type { Ui } from '../../ui.ts';

/** To the team's own console where this tmux has one. Otherwise it is shown here, for another project until its console is quit. */
export async function goTo(ui: Ui, { root, team }: Team): Promise<void> {
  const panes = await projectPanes(root);
  const own = panes.find((pane) => pane.team === team && pane.part === CONSOLE && !pane.isDead);
  if (own && isInsideTmux(own.socket) && !isOwnPane(own)) return showPane(addressOf(own));
  if (root === ui.root) {
    ui.source.live?.show(team);
    ui.show(HOME);
    return;
  }
  const args = [commandPath(), '--dir', root, '--team', team, ...(ui.isReadOnly ? ['--read-only'] : [])];
  await ui.host.lend(() => execa(process.execPath, args, { stdio: 'inherit', reject: false }));
}
