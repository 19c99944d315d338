import { summaryOf } from '../../../protocols/pairing/summary.ts';
import { Markdown, Reader } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';

export function openSummary(ui: Ui): void {
  const { session } = ui;
  ui.open(<Reader title={`Summary · ${session.team}`} body={<Markdown text={summaryOf(session)} />} />);
}
