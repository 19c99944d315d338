import { Refusal } from '../../../platform/errors.ts';
import { LEAD } from '../../../protocols/names.ts';
import { ADVICE_TYPES, OUTCOMES } from '../../../protocols/pairing/formats/advice-lines.ts';
import { raiseAdvice, resolveAdvice } from '../../../protocols/pairing/operations/advice.ts';
import { adviceTaskPart, nextAdviceId, openAdvice } from '../../../protocols/pairing/rules/advice.ts';
import { Form, Markdown } from '../../components/index.ts';
import { HOME } from '../../store.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, type Feature, type Ui } from '../../ui.ts';
import { isOpenAdvice } from './AdvicePane.tsx';

function openResolve(ui: Ui, subject: Subject): void {
  const { advice } = ui.session;
  const actor = { ...ui.team, by: LEAD };
  const open = openAdvice(advice);
  const item =
    advice.find(({ id }) => id === subject.advice) ?? open.find((each) => each.isBlocking) ?? open[0];
  if (!item) throw new Refusal('No advice is open.');
  if (item.status !== 'OPEN') throw new Refusal(`${item.id} is already ${item.status}.`);
  ui.open(
    <Form
      title={`Resolve ${item.id}`}
      verb="resolve"
      startAt="detail"
      fields={[
        { name: 'outcome', choices: OUTCOMES, initial: item.isBlocking ? 'FIXED' : 'NOTED' },
        { name: 'detail', placeholder: 'what was done, or why not' },
      ]}
      preview={<Markdown text={item.text.slice(0, 2000)} tone="muted" />}
      onSubmit={async ({ outcome, detail }) => {
        const { id, status, isNew } = await resolveAdvice(actor, item.id, outcome, detail);
        if (!isNew) throw new Refusal(`${id} was resolved as ${status} meanwhile, and that stands.`);
        return `${id} is ${status}.`;
      }}
    />,
  );
}

/** On a line of a diff, the advice names that line. */
function openRaise(ui: Ui, { file, line, ...subject }: Subject): void {
  const { session, team } = ui;
  const task = subject.task ?? session.currentTask?.id ?? session.drives.at(-1)?.task ?? null;
  const place = file === undefined || line === undefined ? null : `${file}:${line}`;
  ui.open(
    <Form
      title={place === null ? 'Raise advice' : `Raise advice on ${place}`}
      verb="raise"
      startAt="text"
      fields={[{ name: 'type', choices: ADVICE_TYPES, initial: 'STEER' }, { name: 'text' }]}
      preview={(values) => {
        const type = ADVICE_TYPES.find((each) => each === values.type) ?? 'STEER';
        const id = nextAdviceId(session.advice, type, adviceTaskPart(task));
        return `${id}, which blocks ${type === 'OBJECTION' ? 'every task' : 'nothing'}`;
      }}
      onSubmit={async ({ type, text }) => {
        const whole = place === null || text.trim() === '' ? text : `${text}\nFile: ${place}`;
        return `Raised ${await raiseAdvice(team, { type, id: { nextFor: task }, author: LEAD, text: whole })}.`;
      }}
    />,
  );
}

export const advice: Feature = {
  commands: inGroup('Leading', { writes: true, needs: 'team' }, [
    {
      id: 'resolve',
      keys: ['x'],
      does: 'Resolve the selected advice',
      hint: 'resolve',
      isAbout: (subject) => subject.advice !== undefined,
      isApt: ({ session }, subject) => isOpenAdvice(session.advice, subject.advice),
      run: openResolve,
    },
    {
      id: 'raise',
      keys: ['o'],
      does: 'Raise advice, on the selected line if a diff has the focus',
      hint: 'advise',
      isApt: ({ state }, { line }) => state.view === HOME || (line !== undefined && state.view !== 'loops'),
      run: openRaise,
    },
  ]),
};
