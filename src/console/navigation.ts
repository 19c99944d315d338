import { clamp } from '../platform/lists.ts';
import type { Input } from './terminal/keys.ts';
import type { App } from './app.ts';
import { objectionBanner } from './chrome.ts';
import { place, shapeOf, type Band } from './layout.ts';
import type { Look } from './look.ts';
import { selectedIndex, type Cursor, type Pane, type Subject } from './pane.ts';
import { AGE_STEP } from './phrases.ts';
import { showPane, type ShownPane } from './scene.ts';
import { VIEWS, type View } from './views.ts';

/** A row's subject does not depend on the width at which it is drawn. */
const ANY_WIDTH = 80;
const WHEEL_STEP = 3;

/** A pane such as `task T2` shows whatever is selected beside it. It keeps the focus when that changes. */
const slotOf = ({ id }: Pane): string => id.split(' ', 1)[0] ?? id;

export interface Stage {
  readonly bands: readonly (readonly ShownPane[])[];
  readonly order: readonly Pane[];
  readonly focused: Pane | undefined;
  readonly hasBanner: boolean;
}

/** Where the lead is: the view, the pane that has the focus, and the place in each pane. */
export class Navigation {
  view = VIEWS[0] as View;
  isZoomed = false;
  readonly #app: App;
  readonly #focus = new Map<View, string>();
  readonly #cursors = new Map<string, Cursor>();

  constructor(app: App) {
    this.#app = app;
  }

  cursorIn({ id }: Pane): Cursor | undefined {
    return this.#cursors.get(id);
  }

  #subjectIn(pane: Pane): Subject {
    const rows = pane.subject && !pane.facts ? null : pane.rows(ANY_WIDTH);
    return { ...rows?.subject?.(selectedIndex(pane, rows, this.cursorIn(pane))), ...pane.subject };
  }

  get #look(): Look {
    const app = this.#app;
    const { board, filter, document } = app;
    return {
      board,
      filter,
      document,
      now: Math.floor(board.now / AGE_STEP) * AGE_STEP,
      focus: this.#focus.get(this.view),
      warnings: app.source.warnings,
      keyOf: (command) => app.keyOf(command),
      subjectIn: (pane) => this.#subjectIn(pane),
    };
  }

  /** The panes as they are on the screen, above `reserved` lines of dialog. */
  stage(reserved = 0): Stage {
    const { host, board, source } = this.#app;
    const shape = shapeOf(host.size);
    const arranged = this.view.arrange(this.#look, shape);
    const { order } = arranged;
    const focused = order.find((pane) => slotOf(pane) === this.#focus.get(this.view)) ?? order[0];
    const holds = (bands: readonly Band[], id: string | undefined): boolean =>
      bands.some(({ panes }) => panes.some((pane) => pane.id === id));
    const height = shape.rows - (source.player ? 3 : 2) - reserved;
    const lay = (bands: readonly Band[]): Stage => {
      const fitted = place(bands, shape, 1, height).map((band) => ({ panes: band.map(({ pane }) => pane) }));
      const isInView = holds(fitted, 'needs') && this.#cursors.get('needs')?.top === undefined;
      const hasBanner = !isInView && objectionBanner(board).length > 0;
      const placed = place(bands, shape, hasBanner ? 2 : 1, height - Number(hasBanner));
      return {
        bands: placed.map((band) => band.map((each) => showPane(each, shape, this.cursorIn(each.pane)))),
        order,
        focused,
        hasBanner,
      };
    };
    const whole = lay(arranged.bands);
    const isShown = whole.bands.flat().some(({ pane }) => pane.id === focused?.id);
    return focused && (this.isZoomed || (!isShown && reserved === 0)) ? lay([{ panes: [focused] }]) : whole;
  }

  get subject(): Subject {
    const { order } = this.view.arrange(this.#look, shapeOf(this.#app.host.size));
    const focused = order.find((pane) => slotOf(pane) === this.#focus.get(this.view)) ?? order[0];
    return focused ? this.#subjectIn(focused) : {};
  }

  showView(id: string): void {
    this.view = VIEWS.find((view) => view.id === id) ?? this.view;
    this.isZoomed = false;
  }

  /** Goes to a view, and selects a row of one of its panes by the row's ID. */
  showRow(view: string, pane: string, id: string | undefined): void {
    this.showView(view);
    this.#focus.set(this.view, pane);
    if (id === undefined) this.#cursors.delete(pane);
    else this.#cursors.set(pane, { index: 0, id, top: 0 });
  }

  cycleFocus(step: 1 | -1): void {
    const { order, focused } = this.stage();
    const next = focused && order.at((order.indexOf(focused) + step) % order.length);
    if (next) this.#focus.set(this.view, slotOf(next));
  }

  move(step: number, { byPage = false } = {}): void {
    const { bands, focused } = this.stage();
    const shown = bands.flat().find(({ pane }) => pane.id === focused?.id);
    if (shown) this.#moveIn(shown, byPage ? step * Math.max(1, shown.room - 1) : step);
  }

  #moveIn(shown: ShownPane, step: number): void {
    const { pane, rows, top, room } = shown;
    const from = rows.id ? selectedIndex(pane, rows, this.cursorIn(pane)) : top;
    const last = Math.max(0, rows.id ? rows.count - 1 : rows.count - room);
    // The first step up in a pane that follows selects its last row; a step past the end follows again.
    const isFirstStep = pane.follows && rows.id && !this.cursorIn(pane) && step === -1;
    const target = isFirstStep ? from : from + step;
    if (pane.follows && target > last) this.#cursors.delete(pane.id);
    else this.#select(shown, clamp(target, 0, last));
  }

  #select({ pane, rows, top, room }: ShownPane, index: number): void {
    // The top of a list stays with the top, where new and urgent things come in.
    if (index === 0 && !pane.follows) this.#cursors.delete(pane.id);
    else {
      this.#cursors.set(pane.id, {
        index,
        id: rows.id?.(index) ?? null,
        top: rows.id ? clamp(top, index - room + 1, index) : index,
      });
    }
  }

  point({ action, x, y }: Extract<Input, { type: 'mouse' }>): void {
    const shown = this.stage()
      .bands.flat()
      .find((each) => x >= each.x && x < each.x + each.width && y >= each.y && y < each.y + each.height);
    if (!shown) return;
    this.#focus.set(this.view, slotOf(shown.pane));
    const row = y - shown.y - 1 - shown.fixed.length;
    if (action !== 'click') this.#moveIn(shown, action === 'wheel-up' ? -WHEEL_STEP : WHEEL_STEP);
    else if (shown.rows.id && row >= 0 && row < shown.room && shown.top + row < shown.rows.count) {
      this.#select(shown, shown.top + row);
    }
  }
}
