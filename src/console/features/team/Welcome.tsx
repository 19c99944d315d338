import type { ReactElement } from 'react';
import { ADAPTERS, CLIENTS, clientsFound } from '../../../clients/adapters.ts';
import { listed } from '../../../platform/words.ts';
import { fact, Pane, Paragraph, Rows } from '../../components/index.ts';
import { useUi } from '../../ui.ts';

function howToStart(key: string | null): string {
  if (key === null) return 'popcorn up';
  const found = clientsFound().map((client) => ADAPTERS[client].title);
  if (found.length > 0) return `Press ${key} to start one on ${listed(found)}, or run popcorn up`;
  const wanted = CLIENTS.map((client) => ADAPTERS[client].title);
  return `Install ${listed(wanted, 'or')}, then press ${key} or run popcorn up`;
}

/** What a project shows in which nothing has happened yet. */
export function Welcome(): ReactElement {
  const key = useUi().keyOf('team-up');
  const ways = [
    fact('Hand over a plan', 'popcorn run PLAN.md'),
    fact('Start a team', howToStart(key)),
    fact('Try it first', 'popcorn demo'),
  ];
  return (
    <Pane title="Waiting">
      <Paragraph>{'No session here yet. This screen will show one as soon as it starts.\n'}</Paragraph>
      <Rows rows={ways} />
    </Pane>
  );
}
