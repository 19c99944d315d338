import { useEffect, useState, type ReactElement } from 'react';
import { basename } from 'node:path';
import { AllTeams, type TeamBoard } from '../../../board/all-teams.ts';
import { headlineOf } from '../../../board/headline.ts';
import { shortPath } from '../../../platform/folders.ts';
import { SECOND } from '../../../platform/time.ts';
import { selected } from '../../subject.ts';
import { cell, List, Pane, Panes, selectionIn, useRoom, type Row } from '../../components/index.ts';
import { age, joined } from '../../phrases.ts';
import { useUi, type Feature } from '../../ui.ts';
import type { Team } from '../../../protocols/pairing/teams.ts';

const VIEW = 'teams';
const LOOK_EVERY = 5 * SECOND;

/** A team as the view shows it. It holds no clock, so that nothing is drawn while nothing changes. */
interface Listed extends Team {
  readonly branch: string | null;
  readonly standing: string;
  readonly needs: readonly { readonly id: string; readonly text: string; readonly since: number | null }[];
}

function listing({ root, team, branch, board }: TeamBoard): Listed {
  const { progress, turn } = headlineOf(board);
  const needs = board.needs.map(({ kind, subject, text, since }) => ({
    id: `${kind} ${subject}`,
    text,
    since,
  }));
  return { root, team, branch, standing: joined([progress, turn]), needs };
}

/** Other projects are read only while the view is shown. */
function useOpenTeams(): Listed[] {
  const { source, config } = useUi();
  const [all] = useState(() => source.live && new AllTeams(source.live.root, config.thresholds));
  const [teams, setTeams] = useState(() => all?.look().map(listing) ?? []);
  useEffect(() => {
    let shown = '';
    const timer = setInterval(() => {
      const now = all?.look().map(listing) ?? [];
      const text = JSON.stringify(now);
      if (text !== shown) setTeams(now);
      shown = text;
    }, LOOK_EVERY);
    return () => clearInterval(timer);
  }, [all]);
  return teams;
}

const idOf = ({ root, team }: Team): string => `${root}/${team}`;

function TeamsPane({ open }: { open: readonly Listed[] }): ReactElement {
  const ui = useUi();
  const { board, source } = ui;
  const isWide = useRoom().width >= 100;
  const root = source.live?.root ?? '';
  const closed = board.teams
    .filter(({ isClosed }) => isClosed)
    .map(({ name, branch = null }): Listed => ({ root, team: name, branch, standing: 'closed', needs: [] }));
  function rowOf(team: Listed): Row {
    const isShown = team.root === root && team.team === board.files.team;
    return {
      cells: [
        cell(isShown ? '●' : ' ', 'muted'),
        cell(team.team),
        cell(isWide ? shortPath(team.root) : basename(team.root), 'muted'),
      ],
      text: joined([team.standing, team.branch]),
      tone: team.standing === 'closed' ? 'muted' : undefined,
      fit: 'line',
      aside: [team.needs.length > 0 && cell(`${team.needs.length} for you`, 'warning')],
    };
  }
  return (
    <Pane title={`Teams · ${open.length} open`}>
      <List
        selection={selectionIn(ui, 'teams', [...open, ...closed], idOf)}
        isTable
        subjectOf={(team) => ({ team })}
        whenEmpty="No team is open."
      >
        {rowOf}
      </List>
    </Pane>
  );
}

function AllNeedsPane({ open }: { open: readonly Listed[] }): ReactElement {
  const ui = useUi();
  // Each team's most urgent comes before any team's second.
  const items = open
    .flatMap((team) => team.needs.map((need, rank) => ({ team, need, rank })))
    .sort((a, b) => a.rank - b.rank);
  return (
    <Pane title={items.length > 0 ? `Needs you · ${items.length}` : 'Needs you'}>
      <List
        selection={selectionIn(ui, 'all needs', items, ({ team, need }) => `${idOf(team)} ${need.id}`)}
        subjectOf={({ team }) => ({ team })}
        whenEmpty="No team needs you."
      >
        {({ team, need: { text, since } }) => ({
          cells: [cell(team.team), cell(since === null ? '' : age(ui.now, since), 'muted')],
          text,
          isMarkdown: true,
        })}
      </List>
    </Pane>
  );
}

function Teams(): ReactElement {
  const open = useOpenTeams();
  return (
    <Panes
      panes={{ teams: <TeamsPane open={open} />, needs: <AllNeedsPane open={open} /> }}
      bands={[{ panes: ['teams'] }, { panes: ['needs'], grow: 1, least: 3 }]}
    />
  );
}

/** tmux shrinks the console's pane with its window, so the console asks for the room that it needs. */
function KeepRoom(): null {
  const { size, source, isReadOnly } = useUi();
  const isCramped = size.columns < 60 || size.rows < 12;
  const root = isReadOnly ? undefined : source.live?.root;
  useEffect(() => {
    if (!isCramped || root === undefined || process.env.TMUX_PANE === undefined) return;
    import('../../../actions/team/layout.ts')
      .then(({ arrangeAroundUs }) => arrangeAroundUs(root))
      .catch(() => undefined);
  }, [isCramped, root]);
  return null;
}

export const teams: Feature = {
  views: [
    {
      id: VIEW,
      name: 'Teams',
      key: 't',
      command: { id: 'teams', does: 'Show every open team of yours, and what each needs', needs: 'project' },
      isUsed: () => false,
      Component: Teams,
    },
  ],
  commands: [
    {
      id: 'go-to-team',
      keys: ['enter'],
      does: 'Go to the selected team',
      group: 'Running the team',
      view: VIEW,
      hint: 'go to it',
      isAbout: ({ team }) => team !== undefined,
      run: async (ui, { team }) => (await import('./go.ts')).goTo(ui, selected(team, 'a team')),
    },
  ],
  Background: KeepRoom,
};
