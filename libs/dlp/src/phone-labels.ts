/*
 * The words that label a phone number, by language. Write them in lower case, and an abbreviation
 * without its dot. Forms without accents, and compounds such as `telefonnummer`, are derived.
 */

/** Beside a number, these mean a phone and hardly anything else. */
export const CLEAR_PHONE_LABELS = {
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

/** Keys and German join a first part to a label, as in `homephone` and `Firmenhandy`. A `microphone` is no such word. */
export const COMPOUND_PHONE_LABELS = [
  { first: 'home work office day mobile contact cust customer business user', last: 'phone tel' },
  { first: 'privat firmen service geschäfts dienst büro kunden kontakt', last: 'telefon handy' },
];

/** These often label a phone, but have other common uses. */
export const VAGUE_PHONE_LABELS = {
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

/** These count only directly at a number: `HP` is also a brand, `CEP` a postal code, and `office` a place. */
export const ADJACENT_PHONE_LABELS = {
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

/** Vague by themselves, these are clear beside a word for a number, as in `Contact No` and `Nomor HP`. */
export const NUMBERED_PHONE_LABELS = 'contact contacto contato contatto kontakt kontak hp';

/** A signature shortens a label to its initial, as in `T: 020 7946 0958` or `M. 612 345 678`. */
export const PHONE_INITIALS = 'TMPFТт';
