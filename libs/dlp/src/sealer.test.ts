import { describe, expect, it } from 'vitest';
import { parseSealKeys, Sealer } from './sealer.js';

const [oldKey, newKey] = [Buffer.alloc(32, 1), Buffer.alloc(32, 0xfb)];
const sealer = new Sealer([oldKey]);
const owner = { org: 'acme', userId: 'mia' };
const originals = new Map([
  ['[EMAIL_1]', 'søren@example.com'],
  ['[IP_1]', '\ud83d'],
]);
const refused = expect.objectContaining({ code: 'invalid_request' });

describe('Sealer', () => {
  it('opens what it sealed, lone surrogates included', () => {
    expect(sealer.open('acme', sealer.seal(owner, originals))).toEqual({ userId: 'mia', originals });
  });

  it('opens a stored text of version 1', () => {
    const stored =
      'v1.BwcHBwcHBwcHBwcH1tGHzW6MnfpCuF9164EuhviY3PtISXyas1BW06ZxKswhWa7n777WgIYAEoeVajHpx3rFBLJbOekS5S1ZY4Y2_3u3BuW42KW7sjvxrbEl_WA';
    expect(sealer.open('acme', stored)).toEqual({ userId: 'mia', originals });
  });

  it('never uses a nonce twice, across refills of the pool', () => {
    const nonces = Array.from({ length: 1500 }, () => sealer.seal(owner, originals).slice(3, 19));
    expect(new Set(nonces).size).toBe(1500);
  });

  it('seals with the first key and opens with any', () => {
    const rotated = new Sealer([newKey, oldKey]);
    expect(rotated.open('acme', sealer.seal(owner, originals)).userId).toBe('mia');
    expect(() => sealer.open('acme', rotated.seal(owner, originals))).toThrow(refused);
  });

  it("refuses another org's", () => {
    expect(() => sealer.open('globex', sealer.seal(owner, originals))).toThrow(refused);
  });

  it.each(['m', 'mi', 'mia'])('refuses every alteration, whatever slack the last character has (%s)', (userId) => {
    const sealed = sealer.seal({ org: 'acme', userId }, originals);
    const altered = ['', sealed + '=', sealed + '\n', ' ' + sealed, sealed + 'A'];
    for (let at = 0; at < sealed.length; at++) {
      const next = String.fromCharCode(sealed.charCodeAt(at) + 1);
      const [head, tail] = [sealed.slice(0, at), sealed.slice(at + 1)];
      altered.push(head, head + tail, ...[next, '+', '/'].map((character) => head + character + tail));
    }
    for (const text of altered) expect(() => sealer.open('acme', text)).toThrow(refused);
  });

  it('needs keys of 32 bytes', () => {
    expect(() => new Sealer([])).toThrow('at least one key');
    expect(() => new Sealer([oldKey, Buffer.alloc(16)])).toThrow('32 bytes');
  });
});

describe('parseSealKeys', () => {
  it('reads either base64 alphabet, with white space around', () => {
    const text = ' ' + [oldKey.toString('base64'), newKey.toString('base64url')].join(', ') + '\r\n';
    expect(parseSealKeys(text)).toEqual([oldKey, newKey]);
  });

  it.each(['', 'short', newKey.toString('hex')])('names a bad key by its place, not its text: %j', (bad) => {
    expect(() => parseSealKeys([oldKey.toString('base64'), bad].join())).toThrow(
      /^Seal key 2 is not 32 bytes in base64\./,
    );
  });
});
