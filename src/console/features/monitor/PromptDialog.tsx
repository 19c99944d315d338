import { useEffect, useState, type ReactElement } from 'react';
import type { Answer, ShownPrompt } from '../../../actions/answer-prompt.ts';
import { messageOf } from '../../../platform/errors.ts';
import { delay, parseTime } from '../../../platform/time.ts';
import { sameAgent } from '../../../protocols/names.ts';
import {
  commandKey,
  Dialog,
  Paragraph,
  Scroll,
  Section,
  Text,
  type DialogKey,
} from '../../components/index.ts';
import { ago } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { Asked } from './Asked.tsx';

const LOOK_AGAIN_AFTER = 500;

/** Looks until the pane shows a dialog, and then no more: an answer is to what the lead has read. */
function useShownPrompt(agent: string): ShownPrompt | string {
  const { root, board } = useUi();
  const { team } = board.files;
  const [shown, setShown] = useState<ShownPrompt | string>('Looking at its pane.');
  useEffect(() => {
    const closing = new AbortController();
    async function look(): Promise<void> {
      const { showPrompt } = await import('../../../actions/answer-prompt.ts');
      while (!closing.signal.aborted) {
        const seen = await showPrompt({ root, team }, agent);
        setShown(seen);
        if (seen.dialog) return;
        await delay(LOOK_AGAIN_AFTER);
      }
    }
    look().catch((error: unknown) => setShown(messageOf(error)));
    return () => closing.abort();
  }, [root, team, agent]);
  return shown;
}

function PromptBody({ shown }: { shown: ShownPrompt }): ReactElement {
  const { prompt, dialog, obstacles } = shown;
  const obstacle = obstacles.deny ?? obstacles.allow;
  // A command has been compared with the pane's. For anything else, the client's own words are the check.
  const isCompared = prompt?.kind === 'command' && !prompt.isWithheld;
  const ownWords = isCompared ? undefined : dialog?.text.trim();
  // They come first, since a long command would push them out of sight.
  const circumstances = isCompared ? shown.circumstances : undefined;
  return (
    <>
      {obstacle !== null && <Paragraph tone="warning">{obstacle}</Paragraph>}
      {circumstances && (
        <Section title="Its pane says" isFirst={obstacle === null}>
          <Paragraph tone={/sandbox|escalat/i.test(circumstances) ? 'warning' : undefined}>
            {circumstances}
          </Paragraph>
        </Section>
      )}
      {prompt && <Asked prompt={prompt} isFirst={obstacle === null && !circumstances} />}
      {ownWords && (
        <Section title="Its pane shows">
          <Text tone="muted">{ownWords}</Text>
        </Section>
      )}
    </>
  );
}

/** The keys that answer are not the one that opens this, so a key that repeats allows nothing. */
export function PromptDialog({ agent }: { agent: string }): ReactElement {
  const ui = useUi();
  const shown = useShownPrompt(agent);
  const prompt = typeof shown === 'string' ? null : shown.prompt;
  const askedAt = parseTime(prompt?.at);
  const presence = ui.board.presences.find((each) => sameAgent(each.agent, agent));
  const isAsking = ui.board.needs.some(
    ({ kind, subject }) => kind === 'permission_prompt' && subject === agent,
  );
  const isReplaced = (presence?.turn?.prompts ?? []).every(
    ({ at }) => (parseTime(at) ?? 0) > (askedAt ?? Infinity),
  );
  const isGone = !isAsking || isReplaced;

  function answerKey(key: string, word: string, answer: Answer): DialogKey | false {
    if (isGone || typeof shown === 'string' || shown.obstacles[answer] !== null) return false;
    const place = { root: ui.root, team: ui.board.files.team };
    return {
      key,
      word,
      closes: true,
      async run() {
        const { answerPrompt } = await import('../../../actions/answer-prompt.ts');
        return answerPrompt(place, shown, answer);
      },
    };
  }

  return (
    <Dialog
      title={`${agent} waits for you`}
      status={askedAt !== null && <Text tone="muted">asked {ago(ui.now, askedAt)}</Text>}
      keys={[
        answerKey('y', 'allow once', 'allow'),
        answerKey('n', 'deny', 'deny'),
        commandKey(ui, 'pane', { word: 'go to pane', closes: true }, { agent }),
      ]}
    >
      <Scroll>
        {isGone ? (
          <Paragraph tone="warning">That prompt is no longer there.</Paragraph>
        ) : typeof shown === 'string' ? (
          <Paragraph tone="muted">{shown}</Paragraph>
        ) : (
          <PromptBody shown={shown} />
        )}
      </Scroll>
    </Dialog>
  );
}
