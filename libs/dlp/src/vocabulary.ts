/** What a word says that a number is. `REFERENCE` is any identifier or measure that is nobody's secret. */
export type Topic = 'PHONE' | 'CARD' | 'IP' | 'ACCOUNT' | 'VERSION' | 'REFERENCE';

export interface Meaning {
  topic: Topic;
  /** The word has other common uses. */
  vague: boolean;
}

const words = (list: string) => list.trim().split(/\s+/);
const clear = (topic: Topic, list: string) => words(list).map((word) => [word, { topic, vague: false }] as const);
const vague = (topic: Topic, list: string) => words(list).map((word) => [word, { topic, vague: true }] as const);

/** They label a phone, but `the office at 12 3400 Main Street` is no label. */
const PLACE_LIST = 'office desk home work direct reception ufficio';
export const PLACES: ReadonlySet<string> = new Set(words(PLACE_LIST));

export const MEANINGS: ReadonlyMap<string, Meaning> = new Map<string, Meaning>([
  ...clear(
    'PHONE',
    `phone phones telephone tel telno ph phn mobile mobiles mob cell cellphone cellular fax telefax landline hotline
    helpline switchboard whatsapp wa.me viber msisdn call dial ring sms voicemail pager phonenumber phoneno mobilenumber
    telefono telefonico cellulare chiama chiamami chiamare chiamaci chiamatemi recapito
    telefon telefonnummer rufnummer handy handynummer mobil téléphone tél portable appelez appelle
    teléfono telefone móvil celular llama llámame telefoon телефон тел
    电话 電話 手机 手機 座机 传真 傳真 热线 致电 拨打 回电 来电 联系方式 携帯 전화 휴대폰 연락처`,
  ),
  ...vague(
    'PHONE',
    `calls called calling callback caller phoned dialed dialled text texts texted message messages reach reached
    reachable contact contacts answering telegram wechat t: m: p: f: contatto contattami contattare
    联系 聯繫 号码 號碼 短信 微信 拨 連絡 ${PLACE_LIST}`,
  ),
  ...clear(
    'CARD',
    `card cards cc ccn ccnum pan creditcard cardnumber visa mastercard amex maestro jcb diners unionpay debit
    carta karte kreditkarte kartennummer carte tarjeta cartão карта карты 卡 カード 카드`,
  ),
  ...clear('IP', 'ip ips ipv inet addr address host server client peer gateway dns ping proxy ssh sftp 地址 服务器'),
  ...clear('ACCOUNT', 'account acct iban conto konto 账号 账户'),
  ...clear(
    'VERSION',
    `version versions ver v versione firmware build release revision rev kernel sdk assembly
    section sections clause chapter paragraph article appendix figure oid sezione 版本 固件 章节`,
  ),
  ...vague('VERSION', 'upgrade upgraded upgrading downgrade downgraded bump bumped spec rfc identifier 升级'),
  ...clear(
    'REFERENCE',
    `order orders invoice invoices inv po receipt ticket ref reference id ids uid uuid guid pid tracking shipment
    parcel awb booking reservation confirmation transaction txn serial sn sku part model item isbn ean upc gtin barcode
    imei doi patent policy claim batch lot trace span commit hash sha checksum crc seed nonce timestamp ts epoch
    vat npi duns ordine fattura pratica iva bestellung rechnung commande facture pedido factura
    订单 訂單 单号 发票 编号 流水 序列号 工单 时间戳 注文`,
  ),
  ...vague(
    'REFERENCE',
    `case issue job run time offset index seq sequence size length bytes count total sum amount price cost costs
    balance revenue budget max min limit duration elapsed row rows port error errno inode 金额 合计`,
  ),
]);

export const NUMBER_WORDS: ReadonlySet<string> = new Set(
  words('number numbers num no nr n numero número numéro nummer'),
);
export const PERSONS: ReadonlySet<string> = new Set(words('me us him her them'));
export const POSSESSIVES: ReadonlySet<string> = new Set(words('my our your his her their mio meine mon mi'));

/** The rest of a label, as in `order number is`. */
export const LABEL_WORDS: ReadonlySet<string> = new Set([
  ...NUMBER_WORDS,
  ...words('is are was s line value è ist est es 号 號 码 碼 是 为 為 番 は'),
]);

/** They keep the tie in `call me at`, but break it in `charge the order to`. */
export const LINKING_WORDS: ReadonlySet<string> = new Set([
  ...PERSONS,
  ...POSSESSIVES,
  ...words('at on to or and the a new please back now il al allo di le au 我 的'),
]);
