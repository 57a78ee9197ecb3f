/** What a word says that a number is. `REFERENCE` is any identifier or measure that is nobody's secret. */
export type Topic = 'PHONE' | 'CARD' | 'IP' | 'ACCOUNT' | 'VERSION' | 'REFERENCE';

export interface Meaning {
  topic: Topic;
  /** The word has other common uses. */
  vague: boolean;
}

const words = (list: string) => list.trim().split(/\s+/);

const TOPICS: [Topic, { clear: string; vague?: string }][] = [
  [
    'PHONE',
    {
      clear: `phone phones telephone tel telno ph phn mobile mobiles mob cell cellphone cellular fax telefax landline
        hotline helpline whatsapp viber msisdn call dial ring sms voicemail pager phonenumber phoneno mobilenumber
        telefono telefonico cellulare chiama chiamami chiamare chiamaci chiamatemi recapito
        telefon telefonnummer rufnummer handy handynummer mobil téléphone tél portable appelez appelle
        teléfono telefone móvil celular llama llámame telefoon телефон тел
        电话 電話 手机 手機 座机 传真 傳真 热线 致电 拨打 回电 来电 联系方式 携帯 전화 휴대폰 연락처`,
      vague: `calls called calling callback caller phoned dialed dialled text texts texted message messages reach
        reached reachable contact contacts answering office desk home work direct switchboard reception telegram
        wechat contatto contattami contattare ufficio 联系 聯繫 号码 號碼 短信 微信 拨 連絡`,
    },
  ],
  [
    'CARD',
    {
      clear: `card cards cc ccn ccnum pan creditcard cardnumber visa mastercard amex maestro jcb diners unionpay debit
        carta karte kreditkarte kartennummer carte tarjeta cartão карта карты 卡 カード 카드`,
    },
  ],
  ['IP', { clear: `ip ips ipv inet addr address host server client peer gateway dns ping proxy ssh sftp 地址 服务器` }],
  ['ACCOUNT', { clear: `account acct iban conto konto 账号 账户` }],
  [
    'VERSION',
    {
      clear: `version versions ver v versione firmware build release revision rev kernel sdk assembly upgrade upgraded
        downgrade downgraded bump bumped section sections clause chapter paragraph article appendix figure oid sezione
        版本 固件 章节`,
    },
  ],
  [
    'REFERENCE',
    {
      clear: `order orders invoice invoices inv po receipt ticket case issue ref reference id ids uid uuid guid pid
        tracking shipment parcel awb booking reservation confirmation transaction txn serial sn sku part model item
        isbn ean upc gtin barcode imei doi patent policy claim batch lot job run trace span commit hash sha checksum
        crc seed nonce timestamp ts epoch time offset index seq sequence size length bytes count total sum amount
        price cost costs balance revenue budget max min limit duration elapsed row rows port error errno inode block
        vat npi duns ordine fattura pratica iva bestellung rechnung commande facture pedido factura
        订单 訂單 单号 发票 编号 流水 序列号 工单 时间戳 金额 合计 注文`,
    },
  ],
];

export const MEANINGS: ReadonlyMap<string, Meaning> = new Map(
  TOPICS.flatMap(([topic, { clear, vague }]): [string, Meaning][] => [
    ...words(clear).map((word): [string, Meaning] => [word, { topic, vague: false }]),
    ...(vague ? words(vague) : []).map((word): [string, Meaning] => [word, { topic, vague: true }]),
  ]),
);

/** Words that may stand between a context word and its number without loosening the tie. */
export const FILLERS: ReadonlySet<string> = new Set(
  words(`number numbers num no nr n numero número numéro nummer is are was s at on to or and me us him her them my our
    your his their the a new please back now value il mio al allo è di ist meine mon le au est es mi
    号 號 码 碼 是 为 為 我 的 番 は`),
);
