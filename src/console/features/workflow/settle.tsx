import type { ReactElement } from 'react';
import type { Settlement } from '../../../actions/settle.ts';
import { Refusal } from '../../../platform/errors.ts';
import type { Suspect } from '../../../protocols/pairing/formats/ledger.ts';
import { unreadableRecords } from '../../../protocols/pairing/rules/gate.ts';
import { confirm, Dialog, Paragraph, Scroll, Section } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';

function SettleLine({ suspect }: { suspect: Suspect }): ReactElement {
  const ui = useUi();
  const more = (ui.board.session?.ledger.suspects.length ?? 1) - 1;
  async function settle(as: Settlement): Promise<string> {
    const { settleLines } = await import('../../../actions/settle.ts');
    return settleLines(ui.team, as, [suspect.line], suspect.text);
  }
  const keys = [
    { key: 'o', word: 'it is an objection', closes: true, run: () => settle('objection') },
    { key: 't', word: 'it is only text', closes: true, run: () => settle('text') },
  ];
  return (
    <Dialog title={`Settle ADVICE.md line ${suspect.line}`} status={more > 0 && `${more} more`} keys={keys}>
      <Scroll>
        <Paragraph>{suspect.passage.slice(0, 20_000)}</Paragraph>
        <Section>
          <Paragraph tone="muted">
            This may be an objection, so it blocks every task. As one, it gets an ID and goes to the driver.
          </Paragraph>
        </Section>
      </Scroll>
    </Dialog>
  );
}

export function openSettle(ui: Ui, { need }: Subject): void {
  const { session, team } = ui;
  const [record] = unreadableRecords(session);
  if (record) {
    const question = `${record.name} cannot be read: ${record.fault}. Restore its permissions, or else set it aside for a new one? Objections that are known stay open.`;
    const settle = async (): Promise<string> => {
      const { settleFiles } = await import('../../../actions/settle.ts');
      return (await settleFiles(team)).join(' ');
    };
    confirm(ui, `Settle ${record.name}`, question, settle);
    return;
  }
  const { suspects } = session.ledger;
  const suspect =
    suspects.find((each) => need?.subject === `${session.folder}/ADVICE.md:${each.line}`) ?? suspects[0];
  if (!suspect) throw new Refusal('Nothing is in doubt.');
  ui.open(<SettleLine suspect={suspect} />);
}
