import { NUMBER, STRING } from '../../values/types';
import { giveUp, ofText, plain, refuse, STRINGS, wholeNumber, type Definitions } from './definition';

const BITS = 32;

interface Network {
  readonly first: number;
  readonly prefixLength: number;
}

/** For IPv4; any other form of address is left unknown. */
export const NETWORKS: Definitions = {
  cidrhost: plain({ parameters: [STRING, NUMBER], returns: STRING }, host),
  cidrnetmask: ofText((prefix) => formatAddress(2 ** BITS - sizeOf(parseNetwork(prefix).prefixLength))),
  cidrsubnet: plain({ parameters: [STRING, NUMBER, NUMBER], returns: STRING }, subnet),
  cidrsubnets: plain({ parameters: [STRING], rest: NUMBER, returns: STRINGS }, subnets),
};

function sizeOf(prefixLength: number): number {
  return 2 ** (BITS - prefixLength);
}

function parseNetwork(prefix: string): Network {
  if (prefix.includes(':')) giveUp('an IPv6 address');
  const [, ...parts] = /^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(prefix) ?? refuse('it is no CIDR prefix');
  const octets = parts.map(Number);
  const prefixLength = octets.pop() ?? 0;
  if (prefixLength > BITS || octets.some((octet) => octet > 255)) refuse('it is no CIDR prefix');
  const address = octets.reduce((total, octet) => total * 256 + octet);
  return { first: address - (address % sizeOf(prefixLength)), prefixLength };
}

function formatAddress(address: number): string {
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}

function host([prefix, index]: [string, number]): string {
  const { first, prefixLength } = parseNetwork(prefix);
  const size = sizeOf(prefixLength);
  if (!Number.isInteger(index)) giveUp('a host number with a fraction');
  if (index >= size || index < -size) refuse('the prefix has no such host');
  return formatAddress(first + (index < 0 ? size + index : index));
}

function subnet([prefix, addedBits, index]: [string, number, number]): string {
  const { first, prefixLength } = parseNetwork(prefix);
  const length = prefixLength + wholeNumber(addedBits);
  if (addedBits < 0 || index < 0 || !Number.isInteger(index)) giveUp('a negative or fractional subnet');
  if (length > BITS || index >= 2 ** addedBits) refuse('the prefix has no such subnet');
  return `${formatAddress(first + index * sizeOf(length))}/${length}`;
}

function subnets([prefix, ...additions]: [string, ...number[]]): string[] {
  const { first, prefixLength } = parseNetwork(prefix);
  if (first === 0) giveUp('subnets at the start of the address space');
  let next = first;
  return additions.map((addedBits) => {
    const length = prefixLength + wholeNumber(addedBits);
    if (addedBits < 1 || length > BITS) refuse('the prefix cannot be extended by that many bits');
    const start = Math.ceil(next / sizeOf(length)) * sizeOf(length);
    next = start + sizeOf(length);
    if (next > first + sizeOf(prefixLength)) refuse('the prefix has too few addresses');
    return `${formatAddress(start)}/${length}`;
  });
}
