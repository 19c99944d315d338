import { LEAD } from '../../protocols/names.ts';
import { ADVICE_TYPES, OUTCOMES } from '../../protocols/pairing/formats/advice-lines.ts';
import { raiseAdvice, resolveAdvice } from '../../protocols/pairing/operations/advice.ts';
import {
  adviceTaskPart,
  blockingAdvice,
  nextAdviceId,
  openAdvice,
} from '../../protocols/pairing/rules/advice.ts';
import { Refusal } from '../../platform/errors.ts';
import { muted, paragraph } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { Form } from '../dialogs/form.ts';
import type { Subject } from '../pane.ts';

export function openResolve(app: App, subject: Subject): void {
  const { advice } = app.session;
  const actor = { ...app.team, by: LEAD };
  const item =
    advice.find(({ id }) => id === subject.advice) ?? blockingAdvice(advice)[0] ?? openAdvice(advice)[0];
  if (!item) throw new Refusal('No advice is open.');
  if (item.status !== 'OPEN') throw new Refusal(`${item.id} is already ${item.status}.`);
  const form = new Form(app, {
    title: `Resolve ${item.id}`,
    verb: 'resolve',
    startAt: 'detail',
    fields: () => [
      { name: 'outcome', label: 'outcome', choices: OUTCOMES, initial: item.isBlocking ? 'FIXED' : 'NOTED' },
      { name: 'detail', label: 'detail', placeholder: 'what was done, or why not' },
    ],
    preview: (_, __, width) => paragraph(item.text.slice(0, 2000), width, 'muted').slice(0, 6),
    async submit(value) {
      const { id, status, isNew } = await resolveAdvice(actor, item.id, value('outcome'), value('detail'));
      if (!isNew) throw new Refusal(`${id} was resolved as ${status} meanwhile, and that stands.`);
      return `${id} is ${status}.`;
    },
  });
  app.open(form);
}

export function openRaise(app: App, subject: Subject): void {
  const { session, team } = app;
  const task = subject.task ?? session.currentTask?.id ?? session.drives.at(-1)?.task ?? null;
  const form = new Form(app, {
    title: 'Raise advice',
    verb: 'raise',
    startAt: 'text',
    fields: () => [
      { name: 'type', label: 'type', choices: ADVICE_TYPES, initial: 'STEER' },
      { name: 'text', label: 'text' },
    ],
    preview(value) {
      const type = ADVICE_TYPES.find((each) => each === value('type')) ?? 'STEER';
      return [
        [
          muted(
            `${nextAdviceId(app.board.session?.advice ?? [], type, adviceTaskPart(task))}, which blocks ${type === 'OBJECTION' ? 'every task' : 'nothing'}`,
          ),
        ],
      ];
    },
    submit: async (value) =>
      `Raised ${await raiseAdvice(team, { type: value('type'), id: { nextFor: task }, author: LEAD, text: value('text') })}.`,
  });
  app.open(form);
}
