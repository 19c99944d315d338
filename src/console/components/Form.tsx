import { Box } from 'ink';
import { useState, type ReactElement, type ReactNode } from 'react';
import { messageOf } from '../../platform/errors.ts';
import { clamp } from '../../platform/lists.ts';
import type { Press } from '../input/keys.ts';
import { useListener } from '../input/listeners.ts';
import { useUi } from '../ui.ts';
import { Dialog, useClose } from './Dialog.tsx';
import { Paragraph, Text } from './Text.tsx';
import { TextInput } from './TextInput.tsx';

export interface Field<Name extends string = string> {
  readonly name: Name;
  /** By default its name. */
  readonly label?: string;
  /** Its value until the lead changes it. It may follow the other fields and the board. */
  readonly initial?: string | null;
  readonly placeholder?: string;
  /** Makes it a choice, turned with the left and right keys. */
  readonly choices?: readonly string[];
}

export type Values<Name extends string> = Readonly<Record<Name, string>>;
/** What the lead has typed or chosen. A field that was left alone is absent. */
export type Changed<Name extends string> = Readonly<Partial<Record<Name, string>>>;

/** The next choice to the left or right, or the next that starts with a typed letter. */
function turned(choices: readonly string[], value: string, key: string): string | undefined {
  const index = choices.indexOf(value);
  if (key === 'left') return choices.at(Math.max(index, 0) - 1);
  const following = [...choices.slice(index + 1), ...choices.slice(0, index + 1)];
  if (key === 'right' || key === 'space') return following[0];
  return following.find((choice) => key.length === 1 && choice.toLowerCase().startsWith(key.toLowerCase()));
}

function Chooser(props: {
  choices: readonly string[];
  value: string;
  onChange: (value: string) => void;
}): ReactElement {
  function onKey({ name }: Press): boolean {
    const choice = turned(props.choices, props.value, name);
    if (choice !== undefined) props.onChange(choice);
    return choice !== undefined;
  }
  useListener({ onKey });
  return (
    <Text wrap="truncate">
      <Text tone="key">‹</Text> <Text tone="strong">{props.value}</Text> <Text tone="key">›</Text>
    </Text>
  );
}

interface Props<Name extends string> {
  title: string;
  /** What Enter does, in a word. */
  verb: string;
  fields: readonly Field<Name>[] | ((changed: Changed<Name>) => readonly Field<Name>[]);
  startAt?: NoInfer<Name>;
  /** Forms of the same name share the draft that Esc leaves. By default it is the title. */
  draftName?: string;
  /** What Enter would do, or why it would be refused. A string is drawn as a remark. */
  preview?: ReactNode | ((values: Values<Name>, changed: Changed<Name>) => ReactNode);
  /** Gives the message to show. When it throws, the form stays, with all that was typed. */
  onSubmit: (values: Values<Name>, changed: Changed<Name>) => Promise<string> | string;
}

export function Form<Name extends string>(props: Props<Name>): ReactElement {
  const { title, verb, startAt, draftName = title, preview, onSubmit } = props;
  const ui = useUi();
  const close = useClose();
  const draft = { name: `draft of ${draftName}`, initial: {} as Changed<Name> };
  const [changed, setChanged] = useState(ui.get(draft));
  const fields = typeof props.fields === 'function' ? props.fields(changed) : props.fields;
  const [place, setPlace] = useState(fields.findIndex(({ name }) => name === startAt));
  const [error, setError] = useState<string | null>(null);
  const [isBusy, setBusy] = useState(false);
  const focus = clamp(place, 0, fields.length - 1);
  const values = Object.fromEntries(
    fields.map(({ name, initial, choices }) => [name, changed[name] ?? initial ?? choices?.[0] ?? '']),
  ) as Values<Name>;

  function change(name: Name, value: string): void {
    if (isBusy) return;
    setChanged({ ...changed, [name]: value });
    setError(null);
  }

  function cancel(): void {
    const hasText = fields.some(({ name, choices }) => !choices && changed[name]);
    ui.set(draft, hasText ? changed : draft.initial);
    close();
  }

  async function submit(): Promise<void> {
    setBusy(true);
    setError(null);
    try {
      const message = await onSubmit(values, changed);
      ui.set(draft, draft.initial);
      close();
      ui.done(message);
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  }

  const move = (step: number) => (): void => setPlace((focus + step + fields.length) % fields.length);
  const isChoosing = fields[focus]?.choices !== undefined;
  const keys = [
    { key: 'enter', word: verb, run: () => void (isBusy || submit()) },
    // It stays while it is at work, or a failure would have nowhere to be shown.
    { key: 'escape', word: 'cancel', run: () => isBusy || cancel() },
    { key: 'tab', word: fields.length > 1 ? 'next field' : undefined, run: move(1) },
    { key: 'down', run: move(1) },
    { key: 'shift+tab', run: move(-1) },
    { key: 'up', run: move(-1) },
    isChoosing ? { key: '←→', word: 'change' } : { key: 'Alt+Enter', word: 'new line' },
  ];
  // On a small screen the reason for a refusal matters more than fields that are not being edited.
  const room = Math.max(1, ui.size.rows - 9);
  const first = clamp(focus - room + 1, 0, fields.length);
  const lines = clamp(Math.floor((ui.size.rows - fields.length - 8) / 2), 1, 12);
  const labelWidth = Math.max(...fields.map(({ name, label = name }) => label.length)) + 2;
  const foreseen = typeof preview === 'function' ? preview(values, changed) : preview;
  const remark = typeof foreseen === 'string' ? <Paragraph tone="muted">{foreseen}</Paragraph> : foreseen;
  const outlook = error === null ? remark : <Paragraph tone="danger">✗ {error.slice(0, 4000)}</Paragraph>;
  const position = room < fields.length && `${focus + 1}/${fields.length}`;
  return (
    <Dialog title={title} status={isBusy ? 'working…' : position} keys={keys}>
      {fields.slice(first, first + room).map(({ name, label = name, choices, placeholder }) => {
        const isFocused = name === fields[focus]?.name;
        const input = { value: values[name], onChange: (value: string) => change(name, value) };
        return (
          <Box key={name} flexShrink={0}>
            <Box width={labelWidth} flexShrink={0}>
              <Text tone={isFocused ? 'key' : 'muted'}>{label}</Text>
            </Box>
            {!isFocused && (
              <Text wrap="truncate" tone={input.value ? undefined : 'muted'}>
                {input.value || placeholder}
              </Text>
            )}
            {isFocused && choices && <Chooser choices={choices} {...input} />}
            {isFocused && !choices && (
              <TextInput
                {...input}
                placeholder={placeholder}
                reach={{ lines, characters: lines * (ui.size.columns - labelWidth - 8) }}
              />
            )}
          </Box>
        );
      })}
      {Boolean(outlook) && (
        <Box flexDirection="column" marginTop={room > fields.length ? 1 : 0} overflowY="hidden">
          <Box flexDirection="column" flexShrink={0}>
            {outlook}
          </Box>
        </Box>
      )}
    </Dialog>
  );
}
