import { NO_FILTER } from '../../board/timeline.ts';
import type { App } from '../app.ts';
import { Reader } from '../dialogs/reader.ts';
import { openFilter, openSearch, openTeams } from '../forms/browse.ts';
import { openHelp, openPalette } from '../forms/help.ts';
import { VIEWS } from '../views.ts';
import { inGroup } from './command.ts';

function back(app: App): void {
  if (app.navigation.isZoomed) app.navigation.isZoomed = false;
  else if (Object.values(app.filter).some(Boolean)) app.filter = NO_FILTER;
  else app.navigation.showView('pair');
}

const inTimeline = (app: App): boolean => app.view.id === 'timeline';

export const MOVING = [
  ...inGroup(
    'Views',
    {},
    VIEWS.map(({ id, name }, index) => ({
      id: `view-${id}`,
      keys: [String(index + 1)],
      does: `Show ${name}`,
      run: (app: App) => app.navigation.showView(id),
    })),
  ),
  ...inGroup('Moving', {}, [
    {
      id: 'next-pane',
      keys: ['tab', 'right', 'l'],
      does: 'Focus the next pane',
      run: (app) => app.navigation.cycleFocus(1),
    },
    {
      id: 'previous-pane',
      keys: ['shift+tab', 'left', 'h'],
      does: 'Focus the pane before',
      run: (app) => app.navigation.cycleFocus(-1),
    },
    { id: 'down', keys: ['j', 'down'], does: 'Move down', run: (app) => app.navigation.move(1) },
    {
      id: 'up',
      keys: ['k', 'up'],
      does: 'Move up, which pauses following',
      run: (app) => app.navigation.move(-1),
    },
    {
      id: 'page-down',
      keys: ['pagedown', 'ctrl+d'],
      does: 'Move a page down',
      run: (app) => app.navigation.move(1, { byPage: true }),
    },
    {
      id: 'page-up',
      keys: ['pageup', 'ctrl+u'],
      does: 'Move a page up',
      run: (app) => app.navigation.move(-1, { byPage: true }),
    },
    { id: 'top', keys: ['g', 'home'], does: 'Go to the top', run: (app) => app.navigation.move(-Infinity) },
    {
      id: 'bottom',
      keys: ['G', 'end'],
      does: 'Go to the end, and follow it',
      run: (app) => app.navigation.move(Infinity),
    },
    {
      id: 'detail',
      keys: ['enter'],
      does: 'Show the selected row in full',
      run: (app, subject) => subject.detail && app.open(new Reader(app, subject.detail, subject)),
    },
    { id: 'back', keys: ['escape'], does: 'Go back: close, unzoom, clear the filter', run: back },
    {
      id: 'zoom',
      keys: ['z'],
      does: 'Zoom the focused pane',
      hint: ['unzoom', (app) => app.navigation.isZoomed],
      run: (app) => (app.navigation.isZoomed = !app.navigation.isZoomed),
    },
    { id: 'search', keys: ['/'], does: 'Search the Timeline', hint: ['search', inTimeline], run: openSearch },
    {
      id: 'filter',
      keys: ['f'],
      does: 'Filter the Timeline by agent, task or kind',
      hint: ['filter', inTimeline],
      run: openFilter,
    },
    { id: 'teams', keys: ['t'], does: 'Show another team', needs: 'project', run: openTeams },
  ]),
  ...inGroup('The console', {}, [
    { id: 'palette', keys: [':'], does: 'Search all commands', run: openPalette },
    { id: 'help', keys: ['?'], does: 'Show help', run: openHelp },
    { id: 'redraw', keys: ['ctrl+l'], does: 'Redraw the screen', run: (app) => app.host.repaint() },
    { id: 'suspend', keys: ['ctrl+z'], does: 'Suspend; fg brings it back', run: (app) => app.host.suspend() },
    { id: 'quit', keys: ['q', 'ctrl+c'], does: 'Quit', run: (app) => app.host.quit() },
  ]),
];
