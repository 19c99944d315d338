import { Box } from 'ink';
import { useEffect, type ReactElement } from 'react';
import { confined } from '../../../files/confine.ts';
import { messageOf } from '../../../platform/errors.ts';
import { parseTime } from '../../../platform/time.ts';
import { verificationState, verificationText } from '../../../protocols/pairing/rules/verification.ts';
import { OUTPUT_FILE } from '../../../protocols/pairing/verification/record.ts';
import { Dialog, Form, Paragraph, Text } from '../../components/index.ts';
import { ago } from '../../phrases.ts';
import type { Setting } from '../../store.ts';
import { useUi, type Ui } from '../../ui.ts';

/** A run that this console has started. It goes on while its dialog is closed. */
interface Run {
  readonly stop: AbortController;
  readonly output: string;
}

const RUN: Setting<Run | null> = { name: 'verification run', initial: null };
/** Runs whose dialog has been closed. A quick one may end before its dialog is first drawn. */
const unwatched = new WeakSet<AbortController>();
const LONGEST_OUTPUT = 8000;
const TONES = {
  passed: 'good',
  failed: 'danger',
  stale: 'warning',
  not_run: 'muted',
  lost: 'warning',
} as const;

/** It may take minutes, so the console does not wait for it. */
function start(ui: Ui): void {
  const { team } = ui;
  const stop = new AbortController();
  let output = '';
  function show(lines: string): void {
    output = `${output}${lines}\n`.slice(-LONGEST_OUTPUT);
    ui.set(RUN, { stop, output });
  }
  async function run(): Promise<void> {
    try {
      const { runVerification } = await import('../../../actions/verify.ts');
      const result = await runVerification(team, { interruption: stop.signal, onOutput: show });
      ui.done('');
      // A message would hide the dialog's keys.
      if (unwatched.has(stop)) {
        ui.tell(`Verification: ${verificationText(result)}.`, TONES[verificationState(result)]);
      }
    } catch (error) {
      ui.tell(messageOf(error), 'warning');
    }
    ui.set(RUN, null);
  }
  ui.set(RUN, { stop, output });
  void run();
}

/** Ends a run when the console does. */
export function VerificationKeeper(): null {
  const stop = useUi().get(RUN)?.stop;
  useEffect(() => () => stop?.abort(), [stop]);
  return null;
}

/** As much of its end as there is room for, since that is where a failure is told. */
function OutputEnd({ text }: { text: string }): ReactElement {
  const { rows } = useUi().size;
  return (
    <Box flexDirection="column" justifyContent="flex-end" overflowY="hidden" marginTop={1}>
      <Box flexDirection="column" flexShrink={0}>
        <Text>{text.split('\n').slice(-rows).join('\n')}</Text>
      </Box>
    </Box>
  );
}

function Verification(): ReactElement {
  const ui = useUi();
  const running = ui.get(RUN);
  const stop = running?.stop;
  useEffect(() => {
    if (!stop) return;
    unwatched.delete(stop);
    return () => void unwatched.add(stop);
  }, [stop]);
  const verification = ui.board.session?.verification;
  const output = (running?.output ?? verification?.last?.output ?? '').trimEnd();
  const ranAt = parseTime(verification?.last?.at);
  const openOutput = (): Promise<void> =>
    ui.host.edit(confined(ui.root, `${ui.session.folder}/${OUTPUT_FILE}`));
  const keys = running
    ? [{ key: 's', word: 'stop it', run: () => running.stop.abort() }]
    : [
        { key: 'enter', word: 'run', run: () => start(ui) },
        ranAt !== null && { key: 'o', word: 'open all its output', run: openOutput },
        { key: 'c', word: 'change the command', closes: true, run: () => openCommandForm(ui) },
      ];
  const age = ranAt !== null && ago(ui.now, ranAt);
  return (
    <Dialog title="Verification" status={running ? 'running…' : age} keys={keys}>
      <Box flexDirection="column" flexShrink={0}>
        {running && <Paragraph tone="strong">{verification?.command ?? ''}</Paragraph>}
        {!running && verification && (
          <Paragraph tone={TONES[verificationState(verification)]}>
            {verificationText(verification)}
          </Paragraph>
        )}
      </Box>
      {output !== '' && <OutputEnd text={output} />}
    </Dialog>
  );
}

function openCommandForm(ui: Ui): void {
  const { team } = ui;
  const initial = ui.session.verification?.command ?? '';
  ui.open(
    <Form
      title="The team's verification"
      verb="run"
      fields={[{ name: 'command', initial, placeholder: 'npm test' }]}
      preview="A shell command, run in the project. From then on close-check wants a pass on the code as it stands."
      onSubmit={async ({ command }) => {
        const { setVerification } = await import('../../../actions/verify.ts');
        await setVerification(team, command);
        ui.open(<Verification />);
        start(ui);
        return '';
      }}
    />,
  );
}

export function openVerification(ui: Ui): void {
  if (ui.session.verification?.command) ui.open(<Verification />);
  else openCommandForm(ui);
}
