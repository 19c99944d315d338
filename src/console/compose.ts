import { keycap, muted, strong, type Line } from './terminal/line.ts';
import type { App } from './app.ts';
import { fitting, headerLine, objectionBanner, scrubBar, type Ranked } from './chrome.ts';
import type { DialogScene } from './dialogs/dialog.ts';
import { isBoxed, shapeOf } from './layout.ts';
import { innerSize, paneScene, type FrameScene, type Scene } from './scene.ts';

const hint = (key: string, word: string): Line => [keycap(key), muted(` ${word}`)];

function footerLine(app: App, dialog: DialogScene | undefined, width: number): Line {
  const { message, keymap } = app;
  if (message) return [' ', message];
  if (dialog) {
    return [
      ' ',
      ...fitting(
        dialog.hints.map(([key, word], rank) => [rank, hint(key, word)]),
        width - 1,
      ),
    ];
  }
  const keyed = (id: string, word: string): Line | null => {
    const key = app.keyOf(id);
    return key === null ? null : hint(key, word);
  };
  const views = app.usedViews.map((view, index): Ranked => {
    const name = view.id === 'pair' && !app.board.session ? 'Board' : view.name;
    return [
      view === app.view ? 0.5 : index < 3 ? 2.5 : 5.5,
      view === app.view
        ? [keycap(app.keyOf(`view-${view.id}`) ?? ''), strong(` ${name}`)]
        : keyed(`view-${view.id}`, name),
    ];
  });
  // A side pane has no room for their names, and should still say that there are other views.
  const viewKeys = app.usedViews.map(({ id }) => app.keyOf(`view-${id}`) ?? '');
  const viewRange = hint(`${viewKeys[0] ?? ''}-${viewKeys.at(-1) ?? ''}`, 'views');
  const { subject } = app.navigation;
  const apt = keymap
    .offered(app)
    .filter((command) => command.hint && (command.hint[1]?.(app, subject) ?? true));
  const actions = apt.map(({ id, hint: [word = ''] = [] }, index): Ranked => [
    width < 72 ? index / 3 + 1 : index + 1,
    keyed(id, word),
  ]);
  return [
    ' ',
    ...fitting(
      [
        ...(views.length < 2 ? [] : width < 72 ? [[1.2, viewRange] as const] : views),
        ...actions,
        [20, keyed('palette', 'commands')],
        [0, keyed('help', 'help')],
        [19, keyed('quit', 'quit')],
      ],
      width - 1,
    ),
  ];
}

/** What is on the screen for the console's present state. */
export function composeScene(app: App): Scene {
  const { board, source, navigation } = app;
  const shape = shapeOf(app.host.size);
  const { columns, rows } = shape;
  const boxed = isBoxed(shape);
  const scrub = source.player ? [scrubBar(source.player, columns)] : [];
  const banner = objectionBanner(board);
  const frame = boxed ? 2 : 1;
  const body = rows - 2 - scrub.length;

  const room = innerSize(columns, body - banner.length, boxed);
  const dialog = app.dialog?.draw(room.width, Math.max(1, room.height));
  const sheetHeight = dialog ? dialog.lines.length + frame : 0;
  // Behind a dialog the panes shrink. Where too little is left for even one, the dialog takes it all.
  const leavesRoom = body - sheetHeight - banner.length > frame;
  const stage = leavesRoom ? navigation.stage(sheetHeight) : null;
  const note = [muted(dialog?.note ?? '')];
  const sheet: FrameScene | undefined = dialog && {
    width: columns,
    height: stage ? sheetHeight : body - banner.length,
    isBoxed: boxed,
    isFocused: true,
    title: [dialog.title],
    status: boxed ? [] : note,
    note,
    lines: dialog.lines,
    selected: dialog.selected ?? null,
  };
  return {
    columns,
    rows,
    top: [headerLine(board, source, app.isReadOnly, columns), ...(stage?.hasBanner === false ? [] : banner)],
    bands:
      stage?.bands.map((band) =>
        band.map((shown) =>
          paneScene(
            shown,
            shape,
            navigation.cursorIn(shown.pane),
            !dialog && shown.pane.id === stage.focused?.id,
          ),
        ),
      ) ?? [],
    sheet: sheet ?? null,
    bottom: [...scrub, footerLine(app, dialog, columns)],
  };
}
