import {
  ADJACENT_PHONE_LABELS,
  CLEAR_PHONE_LABELS,
  COMPOUND_PHONE_LABELS,
  NUMBERED_PHONE_LABELS,
  PHONE_INITIALS,
  VAGUE_PHONE_LABELS,
} from './phone-labels.js';

/** What a word says that a number is. `REFERENCE` is any identifier or measure that is nobody's secret. */
export type Topic = 'PHONE' | 'CARD' | 'IP' | 'ACCOUNT' | 'VERSION' | 'REFERENCE';

export interface Meaning {
  topic: Topic;
  /** The word has other common uses. */
  vague: boolean;
}

/** Latin, Greek and Cyrillic accents, Arabic vowel signs, and the dot of Devanagari's `फ़`. */
const ACCENTS = /[\u0300-\u036f]|[\u064b-\u0652]|\u093c/g;
const MAY_HAVE_ACCENT = /[\u00c0-\u097f\u1e00-\u1fff]/;

/** A word as the lists here hold it: in lower case, and without the accents that people often leave out. */
export function plainWord(word: string): string {
  const lower = word.toLowerCase();
  return MAY_HAVE_ACCENT.test(lower) ? lower.normalize('NFD').replace(ACCENTS, '').normalize() : lower;
}

const words = (list: string) => list.trim().split(/\s+/).map(plainWord);

/** Many languages, and many keys, join these to a label: `Telefonnummer`, `phoneno`, `ordernr`. */
const NUMBER_ENDINGS = words('number numbers num no nr nummer nummern numero');

function entries(meaning: Meaning, list: string): (readonly [string, Meaning])[] {
  const compoundsOf = (word: string) => (/^[a-z]{2,}$/.test(word) ? NUMBER_ENDINGS.map((end) => word + end) : []);
  return words(list).flatMap((word) => [word, ...compoundsOf(word)].map((form) => [form, meaning] as const));
}

const clear = (topic: Topic, list: string) => entries({ topic, vague: false }, list);
const vague = (topic: Topic, list: string) => entries({ topic, vague: true }, list);

const INITIALS = Array.from(PHONE_INITIALS, (initial) => `${initial}: ${initial}.`);
const ADJACENT_LIST = [...Object.values(ADJACENT_PHONE_LABELS), ...INITIALS].join(' ');
/** They label a phone only from directly beside it, and `the office at 12 3400 Main Street` is no label. */
export const ADJACENT_LABELS: ReadonlySet<string> = new Set(words(ADJACENT_LIST));

export const NUMBERED_LABELS: ReadonlySet<string> = new Set(words(NUMBERED_PHONE_LABELS));

const COMPOUNDS = COMPOUND_PHONE_LABELS.flatMap(({ first, last }) =>
  words(first).flatMap((start) => words(last).map((end) => start + end)),
);

/** By `plainWord`. */
export const MEANINGS: ReadonlyMap<string, Meaning> = new Map<string, Meaning>([
  ...vague('PHONE', [...Object.values(VAGUE_PHONE_LABELS), ADJACENT_LIST].join(' ')),
  ...clear('PHONE', [...Object.values(CLEAR_PHONE_LABELS), ...COMPOUNDS].join(' ')),
  ...['caller id', 'caller_id', 'callerid'].map((name) => [name, { topic: 'PHONE', vague: false }] as const),
  ...clear(
    'CARD',
    `card cards cc ccn ccnum pan creditcard cardnumber visa mastercard amex maestro jcb diners unionpay debit
    carta karte kreditkarte kartennummer carte tarjeta cartão карта карты 卡 カード 카드`,
  ),
  ...clear('IP', 'ip ips ipv inet addr address host server client peer gateway dns ping proxy ssh sftp 地址 服务器'),
  ...clear('ACCOUNT', 'account acct iban conto konto 账号 账户'),
  ...clear(
    'VERSION',
    `version versions ver v rv versione firmware build release revision rev kernel sdk assembly
    section sections clause chapter paragraph article appendix figure oid sezione 版本 固件 章节`,
  ),
  ...vague('VERSION', 'upgrade upgraded upgrading downgrade downgraded bump bumped spec rfc identifier 升级'),
  ...clear(
    'REFERENCE',
    `order orders invoice invoices inv po receipt ticket ref reference id ids uid uuid guid pid tracking shipment
    parcel awb booking reservation confirmation transaction txn serial sn sku part model item isbn ean upc gtin barcode
    imei doi patent policy claim batch lot trace span commit hash sha checksum crc seed nonce timestamp ts epoch
    issn orcid etag pmid vat npi duns ordine fattura pratica iva bestellung bestell rechnung rechnungs auftrags kundennummer
    zähler artikelnummer seriennummer commande facture siret siren pedido factura заказ заказа артикул
    订单 訂單 单号 发票 编号 流水 序列号 工单 时间戳 注文`,
  ),
  ...vague(
    'REFERENCE',
    `case issue job run time offset index seq sequence size length bytes count total sum amount price cost costs
    balance revenue budget max min limit duration elapsed row rows port error errno inode ack checkpoint lsn tid
    thread session counter meter quantity qty capacity memory mem heap rss usage uptime latency timeout ticks cycles
    mtime ctime atime created updated modified expires rx tx req task merge allocated packets population score 金额 合计`,
  ),
]);

export const NUMBER_WORDS: ReadonlySet<string> = new Set(
  words('number numbers num no nr n nº nro numero nummer numer nomor numarası číslo номер رقم شماره מספר नंबर नं'),
);
/** Written so, these words are as often the name of a phone's owner. */
export const GIVEN_NAMES: ReadonlySet<string> = new Set(['Max', 'Min']);
export const PERSONS: ReadonlySet<string> = new Set(words('me us him her them'));
/** `My number` is a phone, where `their number` may be a count. */
export const OWN: ReadonlySet<string> = new Set(words('my mio meine mon mi meu mijn mój moje mitt мой мій'));
export const POSSESSIVES: ReadonlySet<string> = new Set([...OWN, ...words('our your his her their')]);

/** The rest of a label, as in `order number is`. */
export const LABEL_WORDS: ReadonlySet<string> = new Set([
  ...NUMBER_WORDS,
  ...words('is are was s line value è ist est es 号 號 码 碼 是 为 為 番 は 번 호'),
]);

/** They keep the tie in `call me at`, but break it in `charge the order to`. */
export const LINKING_WORDS: ReadonlySet<string> = new Set([
  ...PERSONS,
  ...POSSESSIVES,
  ...words(
    'at on to or and the a new please back now il al allo di le au de del do da ou oder unter uns op по для para pour 我 的',
  ),
  // They say which of several phones is meant, as in `phone_primary` or `Telefon privat`.
  ...words(`primary secondary main alt alternate other personal private business daytime evening emergency
    privat geschäftlich dienstlich principal casa trabajo comercial cliente domicile рабочий домашний`),
]);
