import { resolve } from 'node:path';
import { isoSeconds } from '../../../platform/time.ts';
import { Reader } from '../../components/index.ts';
import { HOME } from '../../store.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, type Feature, type Ui } from '../../ui.ts';
import { Help } from './Help.tsx';
import { openPalette } from './palette.tsx';

function openDetail(ui: Ui, subject: Subject): void {
  const dialog = ui.features.map((feature) => feature.dialogFor?.(subject, ui)).find(Boolean);
  if (dialog) ui.open(dialog);
  else if (subject.detail) ui.open(<Reader {...subject.detail} subject={subject} />);
}

function toggleRecording({ source: { live } }: Ui): string {
  const saved = live?.recordingTo;
  const path = saved ?? resolve(`popcorn-${isoSeconds(Date.now()).replace(/[-:]/g, '')}.jsonl`);
  if (saved) live.stopRecording();
  else live?.startRecording(path);
  return `${saved ? 'Saved' : 'Recording to'} ${path}`;
}

const zoom = ({ dispatch, state }: Ui): void => dispatch({ type: 'zoom', isZoomed: !state.isZoomed });

export const moving: Feature = {
  commands: [
    ...inGroup('Moving', {}, [
      { id: 'next-pane', keys: ['tab', 'right', 'l'], does: 'Focus the next pane' },
      { id: 'previous-pane', keys: ['shift+tab', 'left', 'h'], does: 'Focus the pane before' },
      { id: 'down', keys: ['j', 'down'], does: 'Move down' },
      { id: 'up', keys: ['k', 'up'], does: 'Move up, which pauses following' },
      { id: 'page-down', keys: ['pagedown', 'ctrl+d'], does: 'Move a page down' },
      { id: 'page-up', keys: ['pageup', 'ctrl+u'], does: 'Move a page up' },
      { id: 'top', keys: ['g', 'home'], does: 'Go to the top' },
      { id: 'bottom', keys: ['G', 'end'], does: 'Go to the end, and follow it' },
      { id: 'detail', keys: ['enter'], does: 'Show the selected row in full', run: openDetail },
      {
        id: 'back',
        keys: ['escape'],
        does: 'Go back: close, unzoom, clear the filter',
        run: (ui) => (ui.state.isZoomed ? zoom(ui) : ui.show(HOME)),
      },
      {
        id: 'zoom',
        keys: ['z'],
        does: 'Zoom the focused pane',
        hint: 'unzoom',
        isApt: ({ state }) => state.isZoomed,
        run: zoom,
      },
    ]),
    ...inGroup('In a diff', {}, [
      { id: 'next-file', keys: ['}'], does: 'Go to the next file', hint: 'next file' },
      { id: 'previous-file', keys: ['{'], does: 'Go to the file before' },
      { id: 'next-hunk', keys: [')'], does: 'Go to the next hunk', hint: 'next hunk' },
      { id: 'previous-hunk', keys: ['('], does: 'Go to the hunk before' },
      { id: 'next-match', keys: ['n'], does: 'Go to the next match of the search', hint: 'next match' },
      { id: 'previous-match', keys: ['N'], does: 'Go to the match before' },
    ]),
    ...inGroup('The console', {}, [
      { id: 'palette', keys: [':'], does: 'Search all commands', run: openPalette },
      {
        id: 'help',
        keys: ['?'],
        does: 'Show help',
        run: (ui, subject) => ui.open(<Help subject={subject} />),
      },
      {
        id: 'record',
        keys: ['R'],
        does: 'Start or stop recording',
        writes: true,
        needs: 'project',
        run: toggleRecording,
      },
      { id: 'redraw', keys: ['ctrl+l'], does: 'Redraw the screen', run: ({ host }) => host.repaint() },
      {
        id: 'suspend',
        keys: ['ctrl+z'],
        does: 'Suspend; fg brings it back',
        run: ({ host }) => host.suspend(),
      },
      { id: 'quit', keys: ['q', 'ctrl+c'], does: 'Quit', run: ({ host }) => host.quit() },
    ]),
  ],
};
