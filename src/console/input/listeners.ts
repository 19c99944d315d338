import { createContext, use, useLayoutEffect, useRef } from 'react';
import type { Subject } from '../subject.ts';
import type { Press } from './keys.ts';

/** What a component on the screen has to do with the keys. */
export interface Listener {
  /** Takes every key, so that none reaches a command. One for which it gives false goes to the dialog around it. */
  readonly onKey?: (press: Press) => unknown;
  /** A dialog's own keys. */
  readonly keys?: Readonly<Partial<Record<string, () => unknown>>>;
  /** Text that was typed ahead may come in one piece. */
  readonly takesText?: boolean;
  /** What it does for commands, by their names. */
  readonly commands?: Readonly<Partial<Record<string, (() => unknown) | false>>>;
  /** What is selected in it. */
  readonly subject?: Subject;
  /** What commands act on where `subject` says nothing. */
  readonly fallback?: Subject;
}

/** The listeners of whatever has the focus. Of two that offer the same, the later to come wins. */
export class Listeners {
  readonly #active = new Set<{ readonly current: Listener }>();

  add(listener: { readonly current: Listener }): () => void {
    this.#active.add(listener);
    return () => this.#active.delete(listener);
  }

  /** Those of the mouse, which need no focus. */
  readonly pointed = new Set<(press: Press) => void>();

  /** What the last key has set going, while it may still open a dialog. It never rejects. */
  work: Promise<unknown> | null = null;

  takeWork(): Promise<unknown> | null {
    const { work } = this;
    this.work = null;
    return work;
  }

  get #all(): Listener[] {
    return Array.from(this.#active, ({ current }) => current);
  }

  get keyTaker(): Listener | undefined {
    return this.#all.findLast(({ onKey }) => onKey);
  }

  get subject(): Subject {
    const subjects = [
      ...this.#all.map(({ fallback }) => fallback),
      ...this.#all.map(({ subject }) => subject),
    ];
    return subjects.reduce<Subject>((merged, subject) => ({ ...merged, ...subject }), {});
  }

  onKeyNamed(name: string): (() => unknown) | undefined {
    return this.#all.findLast(({ keys }) => keys && Object.hasOwn(keys, name))?.keys?.[name];
  }

  handlerOf(command: string): (() => unknown) | undefined {
    return this.#all.findLast(({ commands }) => commands?.[command])?.commands?.[command] || undefined;
  }
}

export const ListenersContext = createContext(new Listeners());

/** True inside the pane that has the focus, or inside the dialog on top. */
export const FocusContext = createContext(true);

export function useListener(listener: Listener, isActive = true): void {
  const listeners = use(ListenersContext);
  const isListening = use(FocusContext) && isActive;
  const latest = useRef(listener);
  useLayoutEffect(() => {
    latest.current = listener;
  });
  useLayoutEffect(() => (isListening ? listeners.add(latest) : undefined), [listeners, isListening]);
}

/** Carries out commands such as `down` while this component has the focus, on whichever keys they have. */
export function useCommands(commands: Listener['commands']): void {
  useListener({ commands });
}

/** Hears every click and turn of the wheel, wherever it was. */
export function useMouse(onPress: (press: Press) => void): void {
  const { pointed } = use(ListenersContext);
  useLayoutEffect(() => {
    pointed.add(onPress);
    return () => void pointed.delete(onPress);
  });
}
