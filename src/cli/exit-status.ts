export const EXIT = { done: 0, failed: 1, wrongInput: 2, notCertified: 3 } as const;
