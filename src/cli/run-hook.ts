export const runHook: (client: string) => Promise<void> = () => Promise.resolve();
