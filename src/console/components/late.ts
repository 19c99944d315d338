import { useEffect, useSyncExternalStore } from 'react';

/** A module that the first frame does not wait for. */
export class LateModule<Module> {
  readonly #import: () => Promise<Module>;
  readonly #waiting = new Set<() => void>();
  #module: Module | undefined;

  constructor(importModule: () => Promise<Module>) {
    this.#import = importModule;
  }

  readonly current = (): Module | undefined => this.#module;

  readonly subscribe = (onLoad: () => void): (() => void) => {
    this.#waiting.add(onLoad);
    return () => this.#waiting.delete(onLoad);
  };

  /** Whoever draws a single frame calls this first. */
  async load(): Promise<void> {
    if (this.#module !== undefined) return;
    this.#module = await this.#import();
    for (const onLoad of this.#waiting) onLoad();
  }
}

/** The module, once it has loaded. */
export function useLate<Module>(late: LateModule<Module>): Module | undefined {
  useEffect(() => void late.load(), [late]);
  return useSyncExternalStore(late.subscribe, late.current);
}
