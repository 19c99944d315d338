export const hookStanding: (root: string) => string[] = () => [];
