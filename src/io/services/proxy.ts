// Which proxy a request goes through. The variables are read as curl reads them, but this machine is always reached directly.

import { BlockList, isIP } from 'node:net';
import { InputError } from '../../base/messages.ts';

/** An IPv6 address loses its brackets, and a name its outer dots. */
const bare = (host: string): string => host.replace(/^\*?\.|\.$|[[\]]/g, '').toLowerCase();

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** An entry is a domain, an address or a range such as 10.0.0.0/8, with or without a port. */
function isCovered({ hostname, port, protocol }: URL, entry: string): boolean {
  const [, place = entry, onlyPort] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== undefined && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  const [host, [name, bits]] = [bare(hostname), bare(place).split('/')];
  if (!isIP(host) || !isIP(name)) return name === '*' || (!isIP(host) && `.${host}`.endsWith(`.${name}`));
  const allBits = isIP(name) === 6 ? 128 : 32;
  if (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= allBits)) return false;
  const range = new BlockList();
  range.addSubnet(name, Number(bits ?? allBits), familyOf(name));
  return range.check(host, familyOf(host));
}

/** Servers often print the address 0.0.0.0 as their own, and a request to it stays on this machine. */
const THIS_MACHINE = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0'];

/** The first of some variables that is set, in lower case or else in upper. */
function firstSet(...names: string[]): { name: string; value: string } | undefined {
  return names
    .flatMap((name) => [name, name.toUpperCase()])
    .map((name) => ({ name, value: process.env[name]?.trim() ?? '' }))
    .find(({ value }) => value !== '');
}

/** The address of the proxy, or undefined if the request goes direct. */
export function proxyFor(url: URL): string | undefined {
  const proxy = firstSet(url.protocol.replace(':', '_proxy'), 'all_proxy');
  const direct = [...THIS_MACHINE, ...(firstSet('no_proxy')?.value.match(/[^\s,]+/g) ?? [])];
  if (proxy === undefined || direct.some((entry) => isCovered(url, entry))) return undefined;
  const address = proxy.value.includes('://') ? proxy.value : `http://${proxy.value}`;
  // The value is not repeated, since it may hold a password.
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new InputError(
      `${proxy.name} names no HTTP or HTTPS proxy. Give one such as http://proxy.example:3128, or add ${url.hostname} to NO_PROXY.`,
    );
  return address;
}
