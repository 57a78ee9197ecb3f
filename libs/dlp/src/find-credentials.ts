import { censusOf } from './census.js';
import { type Credential, credentialsIn } from './detectors/credentials.js';
import { fold } from './fold.js';

/** The secrets that are certain by their form: prefixed tokens of full length, private key blocks and JWTs. In order. */
export function findCredentials(text: string): Credential[] {
  const folded = fold(text);
  return credentialsIn(folded.text, censusOf(folded.text))
    .map((credential) => ({ kind: credential.kind, ...folded.unfold(credential) }))
    .sort((a, b) => a.start - b.start);
}
