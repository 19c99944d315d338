import type { ReactElement } from 'react';
import type { StartOffer } from '../../../actions/loop/offer.ts';
import { Refusal } from '../../../platform/errors.ts';
import { count } from '../../../platform/words.ts';
import {
  Form,
  Markdown,
  Paragraph,
  Section,
  select,
  type Changed,
  type Field,
  type Values,
} from '../../components/index.ts';
import type { Ui } from '../../ui.ts';
import { itemsIn, option, runStep } from './steps.ts';

type Name =
  'objective' | 'id' | 'verify' | 'backend' | 'model' | 'run' | 'rules' | 'lessons' | 'persona' | 'deletable';

const LEAVE_OUT = 'leave their constraints out';

function fieldsOf(offer: StartOffer, changed: Changed<Name>): Field<Name>[] {
  const { backends, lessons, last } = offer;
  const backend = changed.backend ?? backends[0];
  const fromRetros: Field<Name> = {
    name: 'lessons',
    label: 'earlier retros',
    choices: [LEAVE_OUT, `add their ${count(lessons.length, 'constraint')}`],
  };
  return [
    { name: 'objective', placeholder: 'what to build' },
    { name: 'verify', initial: last?.verify, placeholder: 'a command that passes in a fresh checkout' },
    { name: 'id', label: 'name', initial: offer.idFor(changed.objective ?? '') },
    { name: 'backend', choices: backends },
    backend === 'command'
      ? {
          name: 'run',
          initial: last?.run ?? '',
          placeholder: 'your executor, which gets the packet on stdin',
        }
      : { name: 'model', placeholder: "the backend's cheapest" },
    { name: 'rules', label: 'constraints', placeholder: 'rules for the executor, one on each line' },
    ...(lessons.length > 0 ? [fromRetros] : []),
    { name: 'persona', placeholder: 'a file that says who the executor should be' },
    { name: 'deletable', label: 'may delete', placeholder: 'files, folders or globs, one on each line' },
  ];
}

function Outlook({ offer, id }: { offer: StartOffer; id: string }): ReactElement {
  return (
    <>
      <Paragraph tone="muted">{`It works on popcorn/${id || 'NAME'}, and merges into ${offer.branch}.`}</Paragraph>
      {offer.lessons.length > 0 && (
        <Section title="Earlier retros suggest">
          <Markdown text={offer.lessons.map((lesson) => `- ${lesson}`).join('\n')} />
        </Section>
      )}
    </>
  );
}

function optionsOf(offer: StartOffer, values: Values<Name>): string[] {
  const { objective, verify, backend, rules, persona, deletable } = values;
  if (objective.trim() === '') throw new Refusal('Give the objective: what is to be built.');
  if (verify.trim() === '') throw new Refusal('Give a command that verifies the work.');
  if (backend === 'command' && values.run.trim() === '') throw new Refusal('Give the command to run.');
  return [
    ...option('objective', objective),
    ...option('verify', verify),
    ...option('backend', backend),
    ...(backend === 'command' ? option('run', values.run) : option('model', values.model)),
    ...itemsIn(rules).flatMap((rule) => option('constraint', rule)),
    ...(offer.lessons.length > 0 && values.lessons !== LEAVE_OUT ? ['--from-retros'] : []),
    ...option('persona', persona),
    ...itemsIn(deletable).flatMap((path) => option('allow-delete', path)),
  ];
}

export async function openStart(ui: Ui): Promise<void> {
  const { startOffer } = await import('../../../actions/loop/offer.ts');
  const offer = await startOffer(ui.root, ui.board.loops);
  async function start(values: Values<Name>): Promise<string> {
    const id = values.id.trim();
    const args = ['start', ...optionsOf(offer, values), '--', id];
    const message = await runStep(offer.checkout, args, `Started ${id}.`);
    ui.show('loops', 'document');
    select(ui, 'loops', id);
    return message;
  }
  ui.open(
    <Form
      title="Start a loop"
      verb="start"
      fields={(changed: Changed<Name>) => fieldsOf(offer, changed)}
      preview={({ id }) => <Outlook offer={offer} id={id} />}
      onSubmit={start}
    />,
  );
}
