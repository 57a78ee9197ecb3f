import type { Detector } from '../detector.js';
import { joined } from '../finding.js';
import { cookiesIn } from './cookies.js';
import { credentialsIn } from './credentials.js';
import { loginsIn } from './logins.js';
import { passwordsIn } from './passwords.js';

export const secret: Detector = {
  type: 'SECRET',
  find(subject) {
    const { text, key, census } = subject;
    const named = census.mayNameSecret || key !== '' ? passwordsIn(subject) : [];
    const logins = census.mayHoldLogin ? joined(loginsIn(text), cookiesIn(text)) : [];
    return joined(joined(named, credentialsIn(text, census)), logins);
  },
  findInEncoded: (text) => passwordsIn({ text, key: '' }).concat(loginsIn(text), cookiesIn(text)),
};
