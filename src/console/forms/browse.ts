import { timelineOf } from '../../board/timeline.ts';
import { unique } from '../../platform/lists.ts';
import { cell, good, keycap, muted } from '../terminal/line.ts';
import type { App } from '../app.ts';
import type { Dialog } from '../dialogs/dialog.ts';
import { Form } from '../dialogs/form.ts';
import { Menu, type Choice } from '../dialogs/menu.ts';
import { TextField } from '../dialogs/text-field.ts';
import { widest } from '../phrases.ts';

/** Searches the Timeline as the lead types. */
export function openSearch(app: App): void {
  const field = new TextField(app.filter.search);
  const dialog: Dialog = {
    press(input) {
      if (input.type === 'key' && input.name === 'enter') app.close(dialog);
      else if (field.press(input)) app.setFilter({ search: field.text });
    },
    draw: (width) => ({
      title: 'Search',
      lines: [[keycap('/'), ...field.draw(width - 1)]],
      hints: [
        ['Enter', 'keep'],
        ['Esc', 'clear'],
      ],
    }),
    cancel: () => app.setFilter({ search: '' }),
  };
  app.setFilter({});
  app.open(dialog);
}

const ANY = '(any)';

export function openFilter(app: App): void {
  const entries = timelineOf(app.board.histories);
  const names = ['agent', 'task', 'kind'] as const;
  const fields = names.map((name) => ({
    name,
    label: name,
    initial: app.filter[name] ?? ANY,
    choices: [ANY, ...unique(entries.flatMap((entry) => entry[name] ?? [])).sort()],
  }));
  const form = new Form(app, {
    title: 'Filter the Timeline',
    verb: 'apply',
    fields: () => fields,
    submit(value) {
      app.setFilter(
        Object.fromEntries(names.map((name) => [name, value(name) === ANY ? null : value(name)])),
      );
      return '';
    },
  });
  app.setFilter({});
  app.open(form);
}

export function openTeams(app: App): void {
  const { teams, files } = app.board;
  const nameWidth = widest(
    teams.map(({ name }) => name),
    30,
  );
  const show = (team: string | null): Choice['action'] => ({
    label: 'show',
    run() {
      app.close(menu);
      app.source.live?.show(team);
    },
  });
  const choices = teams.map(({ name, isActive, isClosed }): Choice => ({
    line: [cell(name, nameWidth), isActive ? good('active') : muted(isClosed ? 'closed' : 'not active')],
    // Picking the active team goes back to following whichever is active.
    action: show(isActive ? null : name),
  }));
  const menu = new Menu({
    title: 'Teams',
    startAt: teams.findIndex(({ name }) => name === files.team),
    choices: () => [...choices, { line: [muted('Whichever is active')], action: show(null) }],
  });
  app.open(menu);
}
