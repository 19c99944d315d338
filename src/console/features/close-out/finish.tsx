import { finish } from '../../../actions/finish.ts';
import { messageOf } from '../../../platform/errors.ts';
import { readBranch } from '../../../protocols/pairing/own-branch.ts';
import { Menu, Paragraph, Reader, type Choice } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';

/** It may take minutes, so the console does not wait for it. */
async function finishTeam(ui: Ui, merges: boolean): Promise<void> {
  const { team } = ui;
  const stop = new AbortController();
  process.once('exit', () => stop.abort());
  const lines: string[] = [];
  const tell = (line: string): void => {
    lines.push(line);
    ui.tell(line);
  };
  const title = await finish(team, { merges }, { tell, interruption: stop.signal }).then(
    () => 'Finished',
    (error: unknown) => (lines.push(messageOf(error)), 'Not finished'),
  );
  ui.done('');
  ui.open(<Reader title={`${title} · ${team.team}`} body={<Paragraph>{lines.join('\n')}</Paragraph>} />);
}

export function openFinish(ui: Ui): void {
  const choice = (text: string, word: string, merges: boolean): Choice => ({
    text,
    action: { word, closes: true, run: () => void finishTeam(ui, merges) },
  });
  const own = readBranch(ui.team);
  const choices = [
    choice('Verify, collect retros, close, write the review and end the agents', 'finish', false),
    ...(own ? [choice(`All that, and merge ${own.branch} into ${own.mainBranch}`, 'merge', true)] : []),
  ];
  ui.open(<Menu title={`Finish · ${ui.team.team}`} choices={choices} />);
}
