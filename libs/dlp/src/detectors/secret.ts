import type { Detector } from '../detector.js';
import { joined } from '../finding.js';
import { credentialsIn } from './credentials.js';
import { loginsIn } from './logins.js';
import { passwordsIn } from './passwords.js';

export const secret: Detector = {
  type: 'SECRET',
  find(subject) {
    const { text, key, census } = subject;
    const named = census.mayNameSecret || key !== '' ? passwordsIn(subject) : [];
    return joined(joined(named, credentialsIn(text, census)), census.mayHoldLogin ? loginsIn(text) : []);
  },
  findInEncoded: (text) => passwordsIn({ text, key: '' }).concat(loginsIn(text)),
};
