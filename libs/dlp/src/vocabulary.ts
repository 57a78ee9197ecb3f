// The words that say what a number is. Write them in lower case, and abbreviations without a dot.
// Forms without accents, and compounds such as `telefonnummer`, are derived.

/** Beside a number, these mean a phone and hardly anything else. */
const CLEAR_PHONE_LABELS = {
  any: 'tel fax telefax gsm sms whatsapp wa.me viber msisdn e164 ☎ ☏ ✆ ℡ 📞 📱 📲 📠',
  Arabic: `هاتف الهاتف هاتفي هاتفك جوال الجوال جوالي موبايل الموبايل محمول المحمول تليفون التليفون
    تلفون فاكس الفاكس واتساب اتصل للاتصال`,
  Basque: 'telefonoa mugikorra',
  Bengali: 'ফোন মোবাইল টেলিফোন মুঠোফোন ফ্যাক্স',
  Catalan: 'telèfon telèfons mòbil',
  Chinese:
    '电话 電話 手机 手機 座机 传真 傳真 热线 熱線 专线 專線 总机 總機 致电 致電 拨打 撥打 回电 来电 联系方式 我的号码 我的號碼',
  Czech: 'telefon telefonu telefonní telefón telefónne mobil mobilu volejte zavolejte',
  Dutch: 'telefoon telefonisch mobiel mobiele bel bellen',
  English: `phone phones telephone telephones ph phn mobile mobiles mob cell cellphone cellular landline hotline
    helpline switchboard freephone tollfree facsimile call dial ring voicemail pager`,
  Filipino: 'telepono selpon',
  Finnish: 'puhelin puh matkapuhelin soita',
  French:
    'téléphone téléphones téléphonique tél portable cellulaire télécopie télécopieur téléc appelez appelle appeler',
  German: `telefon telefonisch fon rufnummer ruf rufen anrufen handy mobil mobiltelefon mobilfunk festnetz durchwahl
    fernruf natel`,
  Greek: 'τηλέφωνο τηλέφωνα τηλεφώνου τηλ κινητό κιν φαξ',
  Hebrew: 'טלפון הטלפון בטלפון טל נייד פלאפון פקס',
  Hindi: 'फ़ोन मोबाइल मो मोबा दूरभाष टेलीफ़ोन फ़ैक्स कॉल',
  Hungarian: 'telefon telefonszám telefonszáma mobilszám',
  Indonesian: 'telepon telpon telp tlp ponsel handphone nohp telefon faks hubungi',
  Italian: `telefono telefoni telefonico cellulare centralino chiama chiamami chiamare chiamaci chiamatemi
    recapito`,
  Japanese: '電話 でんわ 携帯 ケータイ ファックス ファクス 直通 フリーダイヤル',
  Korean: '전화 휴대폰 핸드폰 연락처 팩스',
  Latvian: 'tālrunis tālr',
  Lithuanian: 'telefonas',
  Persian: 'تلفن موبایل فکس نمابر تماس',
  Polish: 'telefon telefonu telefony komórka komórkowy faks zadzwoń infolinia',
  Portuguese: 'telefone telefones fone fones celular cel telemóvel tlm telem whats ligue ligar',
  Romanian: 'telefon telefonul sunați',
  Russian: `телефон телефона телефону телефоны телефоне тел тлф мобильный моб сотовый сот факс звоните позвоните
    позвони звонить`,
  Scandinavian: 'telefon tlf tfn mobil mobiltelefon sími',
  Spanish: `teléfono teléfonos telefónico telef telf telfs tels tlf tlfn tlfno tlfs tfno tfnos tfo tno tfax fono móvil mvl wsp
    celular cel llama llame llamar llámame llámanos llámenos`,
  Swahili: 'simu',
  Tamil: 'தொலைபேசி கைபேசி அலைபேசி',
  Thai: 'โทรศัพท์ โทรสาร โทร มือถือ แฟกซ์',
  Turkish: 'telefon telefonu telefonum numaram faks arayın',
  Ukrainian: 'телефон телефоном мобільний дзвоніть',
  Urdu: 'فون موبائل',
  Vietnamese: 'thoại sđt đt đtdđ dđ',
};

/** These parts combine into labels such as `homephone` and `Firmenhandy`, unlike `microphone`. */
const COMPOUND_PHONE_LABELS = [
  { first: 'home work office day mobile contact cust customer business user', last: 'phone tel' },
  { first: 'privat firmen service geschäfts dienst büro kunden kontakt', last: 'telefon handy' },
];

/** These often label a phone, but have other common uses. */
const VAGUE_PHONE_LABELS = {
  any: 'telegram wechat',
  Arabic: 'للتواصل',
  Chinese: '联系 聯繫 聯絡 号码 號碼 短信 微信 拨',
  Dutch: 'bereikbaar',
  English: `calls called calling callback caller phoned dialed dialled text texts texted message messages reach
    reached reachable contact contacts answering`,
  French: 'joindre joignable contactez',
  German: 'kontakt erreichbar erreichen',
  Hindi: 'संपर्क',
  Indonesian: 'kontak',
  Italian: 'contatto contatti contattami contattare',
  Japanese: '連絡 問い合わせ 問合せ',
  Korean: '문의',
  Persian: 'همراه',
  Polish: 'kontaktowy',
  Portuguese: 'contato',
  Russian: 'контакты контактный',
  Spanish: 'contacto',
  Thai: 'เบอร์ ติดต่อ',
  Turkish: 'iletişim',
  Vietnamese: 'gọi',
};

/** These count only directly beside a number: `HP` is also a brand, and `office` a place. */
const ADJACENT_PHONE_LABELS = {
  English: 'office desk home work direct reception voice vox tele',
  French: 'bureau fixe',
  German: 'büro zentrale',
  Indonesian: 'hp',
  Italian: 'ufficio fisso',
  Polish: 'kom',
  Portuguese: 'fixo zap',
  Spanish: 'oficina fijo móv tf',
  Turkish: 'cep',
  Vietnamese: 'động',
};

/** These vague words become clear beside a word for "number": `Contact No`, `Nomor HP`. */
const NUMBERED_PHONE_LABELS = 'contact contacto contato contatto kontakt kontak hp';

/** A signature shortens a label to its initial, as in `T: 020 7946 0958` or `M. 612 345 678`. */
export const PHONE_INITIALS = 'TMPFТт';

/** What a word says a number is. `REFERENCE` is any id or measure that is not sensitive. */
export type Topic = 'PHONE' | 'CARD' | 'IP' | 'ACCOUNT' | 'VERSION' | 'REFERENCE';

export interface Meaning {
  topic: Topic;
  /** The word has other common uses. */
  vague: boolean;
}

/** Latin, Greek and Cyrillic accents, Arabic vowel signs, and the dot of Devanagari's `फ़`. */
const ACCENTS = /[\u0300-\u036f]|[\u064b-\u0652]|\u093c/g;
const MAY_HAVE_ACCENT = /[\u00c0-\u097f\u1e00-\u1fff]/;

/** Converts a word to the form that the lists here use: lower case, without accents. */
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
export const ADJACENT_LABELS: ReadonlySet<string> = new Set(words(ADJACENT_LIST));

export const NUMBERED_LABELS: ReadonlySet<string> = new Set(words(NUMBERED_PHONE_LABELS));

const COMPOUNDS = COMPOUND_PHONE_LABELS.flatMap(({ first, last }) =>
  words(first).flatMap((start) => words(last).map((end) => start + end)),
);

/** The meaning of each cue word, keyed by its `plainWord` form. */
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
/** With a capital, these cue words are as likely to be the name of a phone's owner. */
export const GIVEN_NAMES: ReadonlySet<string> = new Set(['Max', 'Min']);
export const PERSONS: ReadonlySet<string> = new Set(words('me us him her them'));
/** `My number` clearly means a phone, while `their number` may be a count. */
export const OWN: ReadonlySet<string> = new Set(words('my mio meine mon mi meu mijn mój moje mitt мой мій'));
export const POSSESSIVES: ReadonlySet<string> = new Set([...OWN, ...words('our your his her their')]);

/** These words can complete a label, as `number is` does in `order number is`. */
export const LABEL_WORDS: ReadonlySet<string> = new Set([
  ...NUMBER_WORDS,
  ...words('is are was s line value è ist est es 号 號 码 碼 是 为 為 番 は 번 호'),
]);

/** These do not weaken a cue in `call me at N`, but end a label in `charge the order to N`. */
export const LINKING_WORDS: ReadonlySet<string> = new Set([
  ...PERSONS,
  ...POSSESSIVES,
  ...words(
    'at on to or and the a new please back now il al allo di le au de del do da ou oder unter uns op по для para pour 我 的',
  ),
  // These say which of several phones is meant, as in `phone_primary` or `Telefon privat`.
  ...words(`primary secondary main alt alternate other personal private business daytime evening emergency
    privat geschäftlich dienstlich principal casa trabajo comercial cliente domicile рабочий домашний`),
]);
