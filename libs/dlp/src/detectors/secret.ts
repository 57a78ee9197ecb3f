import type { Detector } from '../detector.js';
import { credentialsIn } from './credentials.js';
import { loginsIn } from './logins.js';
import { passwordsIn } from './passwords.js';

export const secret: Detector = {
  type: 'SECRET',
  find: (subject) => passwordsIn(subject).concat(credentialsIn(subject.text), loginsIn(subject.text)),
  findInEncoded: (text) => passwordsIn({ text, key: '' }).concat(loginsIn(text)),
};
