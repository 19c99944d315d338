import type { Dialog, ScreenMarks } from '../adapter.ts';
import type { Box, Row } from '../screen-rows.ts';

const BARRED = /^\s*┃/;

/** Rows behind a bar, of which the last names the agent and its model, or says `Shell`. */
function findBox(rows: readonly Row[]): Box | null {
  const edge = rows.findLastIndex(({ text }) => /^\s*╹▀{3}/.test(text));
  const top = rows.slice(0, Math.max(edge, 0)).findLastIndex(({ text }) => !BARRED.test(text));
  if (edge - top < 3) return null;
  // A wide pane has a sidebar to the right.
  const width = (rows[edge]?.text.lastIndexOf('▀') ?? 0) + 1;
  const lines = rows.slice(top + 1, edge).map(({ text }) => text.slice(0, width).replace(BARRED, '').trim());
  const typed = lines.slice(0, -1).join('\n').trim();
  const input = /^Ask anything(\.\.\.|…) /.test(typed) ? '' : typed;
  return { top, bottom: edge - 1, input: /^(?!Shell\b)\S.* · /.test(lines.at(-1) ?? '') ? input : null };
}

/** Only its background tells which choice Enter would take: the one whose colour the other two lack. */
function isOnceChosen({ styled }: Row): boolean {
  const [once, always, reject] = ['Allow once', 'Allow always', 'Reject'].map((choice) =>
    styled
      .slice(0, styled.indexOf(choice))
      .match(/48;(2;\d+;\d+;\d+|5;\d+)/g)
      ?.at(-1),
  );
  return once !== undefined && once !== always && always === reject;
}

function readDialog(rows: readonly Row[]): Dialog | null {
  const last = rows.findLastIndex(({ text }) => /^\s*┃\s+Allow once\s+Allow always\s+Reject/.test(text));
  const first = rows.findLastIndex(({ text }) => /^\s*┃ {2}△ Permission required/.test(text));
  const choices = rows[last];
  if (!choices || first === -1) return null;
  const lines = rows.slice(first, last).map(({ text }) => text.replace(BARRED, '').trim());
  const start = lines[1]?.startsWith('#') ? lines.findIndex((line) => line.startsWith('$ ')) : -1;
  return {
    text: lines.join('\n'),
    command: start === -1 ? null : { text: lines.slice(start).join('\n').slice(2), hidden: null },
    allowKey: isOnceChosen(choices) ? 'Enter' : null,
    denyKey: 'Escape',
  };
}

export const opencodeScreen: ScreenMarks = {
  findBox,
  queuesInput: false,
  foldedPaste: /^\[Pasted ~\d+ lines?\]$/,
  permissionDialog: /△ Permission required .*Allow once Allow always/,
  entry: /^\s*▣/,
  isWorking: (_, footer) => /esc (again to )?interrupt/.test(footer),
  readDialog,
};
