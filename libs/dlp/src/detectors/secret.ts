import type { Detector } from '../detector.js';
import { concatSpans, type Span } from '../finding.js';
import { normalize } from '../normalize.js';
import { type TextProfile, profileOf } from '../text-profile.js';
import { type Credential, credentialsIn } from './credentials.js';
import { commandPasswordsIn, cookiesIn, loginsIn } from './logins.js';
import { passwordsIn } from './passwords.js';

/** Finds the secrets that are known by a name or a position, and not by their own format. */
function knownByContext(text: string, key: string, profile: TextProfile): Span[] {
  const named = profile.mayNameSecret || key !== '' ? passwordsIn({ text, key }) : [];
  if (!profile.mayHoldLogin) return named;
  return concatSpans(concatSpans(named, loginsIn(text)), concatSpans(commandPasswordsIn(text), cookiesIn(text)));
}

/** A password may contain `\t` or `%26` literally, so one that does is also read undecoded. */
const ESCAPE = /%[\dA-Fa-f]{2}|\\(?!u[\dA-Fa-f]{4})/;

export const secret: Detector = {
  type: 'SECRET',
  minDigits: 0,
  find: ({ text, key, profile }) => concatSpans(knownByContext(text, key, profile), credentialsIn(text, profile)),
  findInEncoded: (text) =>
    knownByContext(text, '', profileOf(text)).filter(({ start, end }) => ESCAPE.test(text.slice(start - 1, end))),
};

/** Finds, in order, the secrets that are certain: prefixed tokens, private keys and JWTs. */
export function findCredentials(text: string): Credential[] {
  const normalized = normalize(text);
  return credentialsIn(normalized.text, profileOf(normalized.text))
    .map((credential) => ({ kind: credential.kind, ...normalized.toOriginal(credential) }))
    .sort((a, b) => a.start - b.start);
}
