import { Box, Text as StyledText } from 'ink';
import { use, useEffect, useMemo, useState, type ReactElement } from 'react';
import { doingOf } from '../../../board/agent-text.ts';
import { findAgent } from '../../../board/board.ts';
import { paneAddressOf } from '../../../board/screen-probes.ts';
import { messageOf } from '../../../platform/errors.ts';
import { delay } from '../../../platform/time.ts';
import type { PaneAddress } from '../../../platform/tmux-pane.ts';
import { commandKey, Dialog, Paragraph, Text, useRoom } from '../../components/index.ts';
import { FocusContext } from '../../input/listeners.ts';
import { LIVENESS } from '../../phrases.ts';
import { colourDepth } from '../../terminal/theme.ts';
import { useUi } from '../../ui.ts';
import { paneRows } from './pane-rows.ts';

const CAPTURE_EVERY = 400;

/** The pane's rows as one text, captured for as long as this is the dialog on top. */
function useCapture({ pane, server, socket }: PaneAddress): { text: string; fault: string | null } {
  const isInView = use(FocusContext);
  const [text, setText] = useState('');
  const [fault, setFault] = useState<string | null>(null);
  useEffect(() => {
    if (!isInView) return;
    const leaving = new AbortController();
    async function follow(): Promise<void> {
      const { capturePane } = await import('../../../platform/tmux.ts');
      while (!leaving.signal.aborted) {
        try {
          setText((await capturePane({ pane, server, socket })).rows.join('\n'));
          setFault(null);
        } catch (error) {
          setFault(messageOf(error));
        }
        await delay(CAPTURE_EVERY);
      }
    }
    void follow();
    return () => leaving.abort();
  }, [isInView, pane, server, socket]);
  return { text, fault };
}

function Screen({ address }: { address: PaneAddress }): ReactElement {
  const { width } = useRoom();
  const { text, fault } = useCapture(address);
  const rows = useMemo(() => paneRows(text.split('\n'), width, colourDepth()), [text, width]);
  if (fault !== null) return <Paragraph tone="warning">{fault}</Paragraph>;
  return (
    // Reversed, a screen that does not fit loses its top, and keeps the prompt.
    <Box flexDirection="column-reverse" flexGrow={1} flexBasis={0} overflowY="hidden">
      <Box flexDirection="column" flexGrow={1} flexShrink={0}>
        {rows.map((row, index) => (
          <StyledText key={index}>{row || ' '}</StyledText>
        ))}
      </Box>
    </Box>
  );
}

/** What an agent's own terminal shows now. No key reaches it. */
export function LivePane({ first }: { first: string }): ReactElement {
  const ui = useUi();
  const { board } = ui;
  const [name, setName] = useState(first);
  const agent = findAgent(board, name);
  const address = paneAddressOf(board.files, name);
  const watchable = board.agents
    .map((each) => each.name)
    .filter((each) => each === name || paneAddressOf(board.files, each));
  const step = (by: number): void =>
    setName(watchable.at((watchable.indexOf(name) + by) % watchable.length) ?? name);
  const subject = { agent: name };
  const sign = agent && LIVENESS[agent.liveness];
  const bindKey = ui.keyOf('bind');
  return (
    <Dialog
      isFull
      title={`${name}'s pane${address ? ` ${address.pane}` : ''}`}
      status={sign && <Text tone={sign.tone}>{`${sign.text} ${doingOf(agent)}`}</Text>}
      keys={[
        agent?.liveness === 'prompting' && commandKey(ui, 'answer', { word: 'answer' }, subject),
        watchable.length > 1 && { key: 'tab', word: 'next agent', run: () => step(1) },
        { key: 'shift+tab', run: () => step(-1) },
        commandKey(ui, 'nudge', { word: 'nudge' }, subject),
        commandKey(ui, address ? 'pane' : 'bind', { word: address ? 'go to pane' : 'bind' }, subject),
      ]}
    >
      {address ? (
        <Screen key={name} address={address} />
      ) : (
        <Paragraph tone="muted">{`popcorn does not know the pane of ${name}.${bindKey ? ` Press ${bindKey} to bind one.` : ''}`}</Paragraph>
      )}
    </Dialog>
  );
}
