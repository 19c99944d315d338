import type { ReactElement } from 'react';
import { CLIENT_TITLES, CLIENTS } from '../../../clients/client.ts';
import { clientsFound } from '../../../clients/launch.ts';
import { listed } from '../../../platform/words.ts';
import { Pane } from '../../components/Pane.tsx';
import { Fact } from '../../components/Row.tsx';
import { Paragraph } from '../../components/Text.tsx';
import { useUi } from '../../ui.ts';

const LABEL_WIDTH = 15;

function howToStart(key: string | null): string {
  if (key === null) return 'popcorn up';
  const found = clientsFound().map((client) => CLIENT_TITLES[client]);
  if (found.length > 0) return `Press ${key} to start one on ${listed(found)}, or run popcorn up`;
  const wanted = CLIENTS.map((client) => CLIENT_TITLES[client]);
  return `Install ${listed(wanted, 'or')}, then press ${key} or run popcorn up`;
}

/** What a project shows in which nothing has happened yet. */
export function Welcome(): ReactElement {
  const key = useUi().keyOf('team-up');
  return (
    <Pane title="Waiting">
      <Paragraph>{'No session here yet. This screen will show one as soon as it starts.\n'}</Paragraph>
      <Fact label="Start a team" width={LABEL_WIDTH}>
        {howToStart(key)}
      </Fact>
      <Fact label="Only its files" width={LABEL_WIDTH}>
        popcorn init TEAM
      </Fact>
      <Fact label="Try it first" width={LABEL_WIDTH}>
        popcorn demo
      </Fact>
      <Paragraph>{'\nFor agents that work alone, see popcorn agent, comms and loop.'}</Paragraph>
    </Pane>
  );
}
