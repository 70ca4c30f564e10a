/** How often a tab looks for changes that another tab made. */
export const POLL_MS = 1500;
