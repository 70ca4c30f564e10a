// What `readScore` accepts, in a form that other languages can repeat.

/** The characters that JavaScript's `trim` removes. */
export const SCORE_PADDING: readonly number[] = [
  0x9, 0xa, 0xb, 0xc, 0xd, 0x20, 0xa0, 0x1680, 0x2000, 0x2001, 0x2002, 0x2003, 0x2004, 0x2005, 0x2006, 0x2007, 0x2008,
  0x2009, 0x200a, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff,
];

/** A score in lower case. Each engine's own cast takes more, such as `1_000`, `0x10` or `1d`. */
export const SCORE_PATTERN = '[+-]?(([0-9]+([.][0-9]*)?|[.][0-9]+)(e[+-]?[0-9]+)?|inf|infinity)';

export const FLOAT_EDGE = 'A float32 counts as the decimal that it stands for.';
