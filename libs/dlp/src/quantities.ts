import type { Span } from './finding.js';
import { matchAt } from './match-at.js';

/* A number with a currency or a unit counts something, and is no phone or card. */

const CURRENCY_BEFORE = /(?<=(?:[$€£¥₹￥]|\b(?:USD|EUR|GBP|CNY|RMB|JPY|CHF)) ?)/y;
const CURRENCIES =
  'USD EUR GBP CNY RMB JPY CHF SEK NOK DKK PLN CZK HUF RUB INR IDR VND KRW BRL CAD AUD kr euros? dollars';
const CURRENCY_AFTER = new RegExp(String.raw` ?(?:[$€£¥₹元円](?!\d)|(?:${CURRENCIES.replaceAll(' ', '|')})\b)`, 'iy');
/** `1234567,89`. After ten digits it is more likely the next field of a row, as it is after another comma. */
const CENTS_AFTER = /(?<!\d{10}),\d\d(?![\d,])/y;

const UNITS = `secs? (?:nano|micro|milli)?seconds [KMGT]i?B bytes bits blocks sectors packets [kMG]?Hz km kg
  rows records items users people requests tokens units views times files downloads`;
const UNIT_AFTER = new RegExp(String.raw` ?(?:${UNITS.replace(/\s+/g, '|')})\b`, 'iy');
/** In lower case only, unlike `US` and `Ms Lind`. After a Chinese mobile, 万 is a surname and 人 begins a word. */
const SHORT_UNIT_AFTER = / ?[nuµm]s\b|(?<!\b1[3-9]\d{9}) ?[个次条人万](?!\d)/y;

export const hasUnit = (text: string, { end }: Span): boolean =>
  matchAt(UNIT_AFTER, text, end) !== null || matchAt(SHORT_UNIT_AFTER, text, end) !== null;

export const isMoney = (text: string, { start, end }: Span): boolean =>
  matchAt(CURRENCY_BEFORE, text, start) !== null ||
  matchAt(CURRENCY_AFTER, text, end) !== null ||
  (text[start - 1] !== ',' && matchAt(CENTS_AFTER, text, end) !== null);

export const isQuantity = (text: string, span: Span): boolean => isMoney(text, span) || hasUnit(text, span);
