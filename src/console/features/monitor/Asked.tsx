import type { ReactElement } from 'react';
import type { Prompt } from '../../../protocols/presence/turn.ts';
import { Barred, Markdown, Paragraph, Section, Text } from '../../components/index.ts';
import type { Tone } from '../../terminal/theme.ts';

const HIDDEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Elsewhere an escape sequence is dropped with all that it holds. Here that could hide part of a command. */
function revealed(text: string): string {
  return text.replace(HIDDEN, (char) => `\\u{${(char.codePointAt(0) ?? 0).toString(16)}}`);
}

const EDIT_TONES: Partial<Record<string, Tone>> = { '+': 'added', '-': 'removed', '@': 'muted' };

const TITLES: Record<Prompt['kind'], string> = {
  command: 'It asks to run this',
  edit: 'It asks to make this edit',
  tool: 'It asks to use this tool',
  question: 'It asks',
  plan: 'It asks you to approve this plan',
  unknown: 'It asks',
};

/** All that a prompt would allow, as the client's hook reported it. */
export function Asked({ prompt, isFirst }: { prompt: Prompt; isFirst?: boolean }): ReactElement {
  const lines = revealed(prompt.whole).split('\n');
  const length = lines.length > 1 && prompt.kind !== 'question' ? `, in ${lines.length} lines` : '';
  const toneOf = (line: string): Tone | undefined =>
    prompt.kind === 'edit' ? EDIT_TONES[line.charAt(0)] : prompt.kind === 'command' ? 'code' : undefined;
  return (
    <Section title={TITLES[prompt.kind] + length} isFirst={isFirst}>
      {(prompt.kind === 'edit' || prompt.kind === 'tool') && <Paragraph>{revealed(prompt.text)}</Paragraph>}
      {prompt.whole === '' ? (
        <Paragraph tone="muted">
          {prompt.isWithheld ? 'It may hold secrets, and is not kept.' : 'Its client did not say what.'}
        </Paragraph>
      ) : (
        // The bar sets the agent's text apart from ours.
        <Barred>
          {prompt.kind === 'plan' ? (
            <Markdown text={lines.join('\n')} />
          ) : (
            <Text>
              {lines.map((line, index) => (
                <Text key={index} tone={toneOf(line)}>
                  {index === 0 ? line : `\n${line}`}
                </Text>
              ))}
            </Text>
          )}
        </Barred>
      )}
      {prompt.isCut && <Paragraph tone="warning">It goes on beyond this.</Paragraph>}
    </Section>
  );
}
