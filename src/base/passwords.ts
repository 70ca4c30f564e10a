// An address may hold a password, which must reach its driver and nothing else.

/**
 * People leave signs in a password unescaped, and dialects differ on where one ends, so too much is taken before too
 * little. A URL is left with no password at all, so that it still works with PGPASSWORD.
 */
export function withoutPassword(address: string): string {
  const masked = (text: string): string => text.replace(/((?:password|passwd|pwd)\s*=).*/is, '$1***');
  if (!/^[\w+:]+:\/\//.test(address)) return masked(address).replace(/[:/].*@/s, ':***@');
  return masked(address.replace(/(?<=[?&])\w*(?:password|passwd|pwd)=.*?(?:&(?=\w+=)|$)/gis, ''))
    .replace(/^([^/]+\/\/[^:/]*):.*@/s, '$1@')
    .replace(/[?&]$/, '');
}

/** For addresses that stand among other words, as in a shell command or in another program's message. */
export function withoutPasswordsIn(text: string): string {
  return text.replace(/\w:\/\/[^\s'"]+|(?:password|passwd|pwd)=(?:'[^']*'|"[^"]*"|[^\s'"]+)/gi, withoutPassword);
}
