import type { Detector } from '../detector.js';
import { credentialsIn } from './credentials.js';
import { loginsIn } from './logins.js';
import { passwordsIn } from './passwords.js';

export const secret: Detector = {
  type: 'SECRET',
  find(subject) {
    const { text, key, census } = subject;
    const spans = census.mayNameSecret || key !== '' ? passwordsIn(subject) : [];
    for (const span of credentialsIn(text, census)) spans.push(span);
    if (census.mayHoldLogin) for (const span of loginsIn(text)) spans.push(span);
    return spans;
  },
  findInEncoded: (text) => passwordsIn({ text, key: '' }).concat(loginsIn(text)),
};
