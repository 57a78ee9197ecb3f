import type { Finding } from './finding.js';

/** By type: the types whose digits it sees by chance. */
const SEEN_INSIDE: ReadonlyMap<string, readonly string[]> = new Map([
  ['PHONE', ['IBAN', 'CARD', 'GOV_ID', 'IP', 'SECRET']],
  ['CARD', ['IBAN', 'GOV_ID']],
]);

/** Drops a phone or card that is only some digits of another value, so that the policy judges what it really is. */
export function dropMisreadings(findings: Finding[]): Finding[] {
  if (findings.length < 2) return findings;
  const reachByType = new Map<string, number>();
  return findings
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ type, end }) => {
      if (SEEN_INSIDE.get(type)?.some((outer) => (reachByType.get(outer) ?? 0) >= end)) return false;
      reachByType.set(type, Math.max(end, reachByType.get(type) ?? 0));
      return true;
    });
}
