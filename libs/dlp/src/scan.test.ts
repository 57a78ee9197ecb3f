import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { offsetIfScanned, scan } from './scan.js';

/** Each row marks what must be found, exactly, as «value». A row without marks must pass untouched. */
function table(type, rows) {
  it.each(rows)('%j', (row) => {
    const text = row.replace(/[«»]/g, '');
    const marked = scan(text).reduceRight(
      (result, { start, end, type: found }) =>
        `${result.slice(0, start)}«${found === type ? '' : `${found}:`}${result.slice(start, end)}»${result.slice(end)}`,
      text,
    );
    expect(marked).toBe(row);
  });
}

describe('EMAIL', () =>
  table('EMAIL', [
    '«mia\\_k\\+tax@example\\.com» and "«mia\\@example.com»"',
    '«mia\\x40example.com»',
    'y = x@w.weight + h@layer.bias, by «x@example.dev»',
    '«mia@example.com»',
    'Ask «mia.k+tax-2025@mail.example.co.uk».',
    '(«MIA_K@EXAMPLE.ORG»), [«b@example.io»];<«c@example.dev»>',
    '«a@example.com»,«b@example.com»/«c@example.com»',
    'so...«mia@example.com»...maybe',
    "to='«mia@example.com»' or b'«mia@example.com»'",
    "«sean.o'hara@example.ie»'s inbox",
    '«sean.o’hara@example.ie»',
    '«"mia k"@example.com»',
    'email:«mia@example.com»:hunter2',
    '«mia@example.com»_export.csv',
    '«søren@blåbær.example»',
    '«иван@пример.рф» пишет',
    '«mia@example.xn--p1ai»',
    '«अमित@उदाहरण.भारत»',
    '有问题找«88231@163.com»或者«mia@example.cn».谢谢',
    '邮箱 «王芳@例子.中国» 已停用',
    '連絡は«mia@example.jp»へ',
    '메일은«mia@example.kr»로',
    '«ｍｉａ＠ｅｘａｍｐｌｅ．ｏｒｇ»',
    '\u200b«m\u200dia@exam\u00adple.com»\u200b',
    '?u=«mia%2Bx%40example%2Ecom»&v=1',
    'next=%2Fjoin%3Fu%3D«mia%2540example.com»%26v',
    'q=«j%C3%BCrg%40example.ch»',
    '"a\\t«mia\\u0040example.com»\\r\\n"',
    '«mia&#64;example.com»',
    'write to «mia@\nexample.com» soon',
    'write to «mia@example.\r\norg» soon',
    'write to «mia@exam\nple.com» soon',
    'write to «mia@mail.example.\ncom» soon',
    'write to «mia@example.com».\nit works',
    'write to «mia\n@example.com» soon',
    'smtp://«mia@example.com»:pwd@localhost',
    'https://example.com/users/«mia@example.com»/edit',
    'yarn add left-pad@1.3.0 react@next @scope/kit@2.x vue@3.5.0-rc.final',
    'go get example.com/kit@v0.4.1-pre.linux',
    'hero@3x.webp and getty@tty2.service',
    'y = x@self.weight',
    'pass\n@app.route("/")',
    'git@github.example:team/app.git',
    'scp a.txt deploy@build.example.com:/srv/www',
    'ssh -p 2200 deploy@build.example.com',
    'postgres://app@db.example.com/main',
    '请@mia.chen看一下',
    'Message-ID: <20250304.1a2b@mail.example.com> from «mia@example.com»',
    'app@org.example.Main wrote run@2.log',
    'root@localhost, and meet @ 5.30pm',
    'ciphers: aes128-gcm@openssh.com, says «mia@openssh.com»',
  ]));

describe('CARD', () =>
  table('CARD', [
    'cardNo«4111111111111111»',
    '%B«4111111111111111»^DOE/MIA^2912101',
    'card_id: «4111111111111111»',
    '«4111·1111·1111·1111»',
    'UnionPay «9978778932879216»',
    '«4111111111111111»',
    '«5555 5555 5555 4444», «3782-822463-10005», «3056 930902 5904»',
    '«2223.0031.2200.3222»',
    '«2223003122003222» and «6011111111111117» and «3530111333300000»',
    '«6205 5000 0000 0000 004»',
    '«4222222222222»',
    '«4111111111111111» 123',
    '«4111 1111 1111 1111» 12/29 123',
    '«4111-1111-1111-1111»-123',
    '«4111111111111111»|12|2029|123',
    '«4111111111111111»/12/29',
    '12/29 «4111 1111 1111 1111» 123',
    'exp 1229 «4111 1111 1111 1111»',
    '«4111 1111 1111 1111» «5105 1051 0510 5100» «4012 8888 8888 1881» 123',
    '«4111111111111111»\n«5555555555554444»',
    '17,«4111111111111111»,12,2029',
    '2025-03-04 «4111 1111 1111 1111» 19.99',
    '«4111111111111111» $19.99',
    'visa«4111111111111111»exp1229',
    'scan_«4111111111111111».png',
    'cc=«4111+1111+1111+1111»&x=1',
    'cc=«4111%201111%201111%201111»',
    '«4111 - 1111 - 1111 - 1111»',
    '«4111\t1111\t1111\t1111»',
    '«4111 1111 1111\r\n1111»',
    '«41111111\n11111111»',
    '«4111 1111 11\n11 1111»',
    '"a\\n«4111111111111111»\\n"',
    '卡号«６２０００００００００００００５»余额',
    '«۴۱۱۱ ۱۱۱۱ ۱۱۱۱ ۱۱۱۱»',
    '«𝟒𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏𝟏»²',
    'Maestro «501800000009»',
    '«501800000009» is my card',
    'card: «41 11 11 11 11 11 11 11»',
    'Charge order 17 to «4111111111111111»',
    'Charge the order to «4111111111111111»',
    '«4111 1111 1111 1111» «5555 5555 5555 4444» «4012 8888 8888 1881»',
    '«4111 1111 1111 1111» 1229 «5555 5555 5555 4444»',
    '1017 «4111 1111 1111 1111» 1229',
    'Pay the invoice with «4111111111111111»',
    '4111111111111112 and 4111 1111 1111 1112',
    '501800000009',
    'Tracking number: 4111111111111111',
    '{"spanId":4111111111111111}',
    '0.4111111111111111 and 4111111111111111.5',
    'ab4111111111111111cd',
    'card_id=abcdefab-4111-1111-1111-501800000009',
    'card added 1761204483917',
    'card 0000 0000 0000 0000',
    '4111111111111111 bytes',
    '1000 1001 1002 4111 1111 1111 1111 1003 1004',
    'IMEI 356938035643809',
    'Please use «4131034282458809939» or «6205500000000000004»',
    'Mia,«6205500000000000004»,CNY',
    '-«4111111111111111»\n-«5555555555554444»',
    '12:30:45 INFO paid with «4111111111111111»',
    '12:30:45 INFO card «6205500000000000004»',
    '12:30:45 INFO stored 6205500000000000004',
    'Served block blk_4980916519894289629 to the reader',
    'table = []int64{-4576982950128230565, 6559392774825876886}',
    'delta=-4111111111111111',
    'Mia,«4111111111111111»,12',
    'Mia,10:30,«4111 1111 1111 1111»',
    'Max\t«4111111111111111» EUR 19.99',
    '«4111111111111111» 12 29 123 1 2 3 4 5',
    'Tcp: 1 200 3556 230 341 161 0 41111111 11111111 227 5',
    'dplyr 1939.4111 1111.1111 1111.436',
    '12:30:45 INFO req=4111111111111111',
    'data=05%7C0%7C636733965559996367&sdata=x',
    'n=8661##41111111\n11111111-22:15',
    '12345678\n41111111\n11111111\n87654321',
  ]));

describe('IBAN', () =>
  table('IBAN', [
    '«DE89370400440532013000»',
    '«de89 3704 0044 0532 0130 00» bitte',
    '«BE68 5390 0754 7034» NAME MIA',
    '«NO93 8601 11 17947», «MT84 MALT 0110 0001 2345 MTLC AST0 01S»',
    '«IT 60 X 05428 11101 000000123456»',
    '«GB82-WEST-1234-5698-7654-32»',
    '«FR14 2004 1010 0505\n0001 3M02 606»',
    'IBAN«NL91ABNA0417164300»',
    'payee_«NL91ABNA0417164300»_2025',
    '汇到«ＮＬ９１ＡＢＮＡ０４１７１６４３００»即可',
    'to=«NL91%20ABNA%200417%201643%2000»&x',
    'DE88370400440532013000',
    'XX89370400440532013000',
    'it is at 10 or so in the morning, as of 12 May',
  ]));

describe('IP', () =>
  table('IP', [
    '«192.0.2.1», «8.8.8.8» and «10.0.0.0»/8',
    'http://«198.51.100.7»:8080/x',
    '«192.0.2.1»-«192.0.2.9»',
    'root@«192.0.2.1»',
    'host_«192.0.2.1»_log',
    'Connecting...«192.0.2.1»',
    'IP «192.0.2.1».51234 > «192.0.2.2».443: Flags',
    'GET /hosts/«203.0.113.9»',
    'peer «192.168.001.010»',
    'After the upgrade, «203.0.113.9» stopped answering',
    'v2 «203.0.113.9»',
    '服务器«１９２．０．２．１»宕机',
    '"x\\n«192.0.2.1»"',
    '«2001:db8::1». Then «fe80::1»%eth0',
    '«2001:db8:0:0:0:0:2:1»:8443',
    '«2001:db8::»/32',
    'source:«2001:db8::7»: refused',
    'ipv6:«fd00::a»',
    'ip=«2001%3Adb8%3A%3A1»',
    '«::ffff:192.0.2.1»',
    'http://[«fd00::1»]:3000',
    'Bind to 0.0.0.0, 127.0.0.1, 127.0.1.1 or ::1?',
    'tcp6 [::]:80, 0:0:0:0:0:0:0:0:2181, 0:0:0:0:0:0:0:1 and ::ffff:127.0.0.1',
    'connect to host ::1:5432 or ::ffff:7f00:1',
    '«192.0.2.7» mask 255.255.240.0 or 0.0.15.255, broadcast 255.255.255.255, route 128.0.0.0',
    'netmask ffff:ffff:ffff:ffff:: or ffff:ffff:fff0::',
    '«126.0.0.1», «128.0.0.1», «13.0.0.0»/8 and «::ffff:cb00:7109»',
    'Who is «5.9.10.11»? Block «1.2.3.4» and use «1.0.0.1»',
    'FreeBSD 1.1.5.1, conf_1.2.5.1, tk (8.6.11.1-1), rv:1.9.0.19, Runtime 4.0.0.0',
    'Contents\n  2.1.1.1. Header',
    'Git 1.8.1.5 came before 1.8.2',
    'Since 5.9.1 the server is «5.9.10.11», or «5.9.10.12»:80',
    'MySQL «52.14.10.11» is down',
    '256.1.1.1 and 1.2.3 and 1.3.6.1.4.1.311',
    'v1.2.3.4, Edg/120.0.0.0, opencv==4.9.0.80',
    '"version": "2.1.0.3", FileVersion=1.0.0.0',
    'Upgraded from 1.2.3.4 to 1.2.3.5',
    'driver-2.4.1.7.jar and 3.1.0.2-beta',
    'Clause 7.1.2.3 applies',
    'libfoo (>= 1.4.99.1)',
    'at 12:30:45, MAC 00:1a:2b:3c:4d:5e, WWN 20:00:00:25:b5:00:00:0f',
    'a[::1], b[1::2], c[2000::2], d[:, ::1]',
    'Cafe::Face, A1::B2, x :: Int, 1::int',
  ]));

describe('PHONE', () => {
  describe('by itself', () =>
    table('PHONE', [
      '«+14155550123»',
      '«+49 30 901820», «+33 6 12 34 56 78» or «+81-3-1234-5678»',
      '«+44 (0)20 7946 0958»',
      '«(+39) 347 123 4567»',
      '«+1 (415) 555-0123» 24 hours a day',
      '«+1.4155550123»',
      '«+44 7700 900123»',
      '«0044 20 7946 0958»',
      '«415-555-0123», «415.555.0123», «(415)555-0123», «415 555 0123», «1-800-555-0199»',
      '«555-123-4567»',
      '(«415-555-0123») 24 hours',
      '(«4155550123») («415-555-0124»)',
      'Mia, «4155550123», Oakland',
      '«415-555-0123» «415-555-0124»',
      '«4155550123»/«4155550124»',
      '«415-555-0123x12», «415-555-0123, extension 9»',
      '«07400 123456» or «0161 496 0000»',
      '«347 1234567» oppure «02 1234 5678»',
      '«010-65529988转801»',
      '王芳«13912345678»，李明«159 1234 5678»',
      '«8613912345678», «86-139-1234-5678», «44 20 7946 0958»',
      '1. «415-555-0123»',
      "LIKE '%«4155550123»%'",
      'user=«13912345678»',
      'to=«%2B14155550123»&b=«%28415%29+555-0123»',
      '«+44 20 7946\n0958»',
      '«(415)\n555-0123»',
      '«+44 20 7946 0958»\n2 more lines',
      '«415-555-0123»\n«415-555-0124»',
      '10:30 «415-555-0123»',
      '"a\\n«415-555-0123»"',
      '«+९१ ९८७६५ ४३२१०»',
      'sms_«+14155550123».log',
      'Bo Lind, «+376312345», Sales',
      '«+298211234», «+6834002» and «+29022158»',
      'Mia-«4155550123», Bo: «4155550124»',
      '-«4155550123»\n-«4155550124»',
      '[12/03/2025, 10:02:11] Mia: «4155550123»',
      '{"to": "«4155550123»"}',
      'from=«4155550123» to=«4155550124»',
      'Bo,«+4915123456789»,42',
      '«4155550123»,42',
      'Bo,«+376312345»,42',
      '7,«415.555.0123»',
      '10:30,«020 7946 0958»',
      '* «4155550123»\n**«4155550124»** <«4155550125»>, Mia -> «4155550126»',
      'Bo Lind #«415-555-0123», MIA SMITH-«415-555-0124»',
      'Max: «4155550123» Ms Lind, «4155550124» US',
      '«13912345678» 万经理',
      'Oakland, CA 94107 «415 555 0123»',
      '«415-555-0123»Email: none',
      '«+33 - (0)6 12 34 56 78»',
    ]));

  describe('by context', () =>
    table('PHONE', [
      'Call «555-0123».',
      'tel«5550123»',
      'Tel. «030/901820»',
      'Téléphone : «01.23.45.67.89»',
      'Mobile:\n«0412 345 678»',
      'my number is «0412 345 678»',
      'You can reach me on «91234 56789» tomorrow',
      '«8123 4567» (mobile)',
      '«8123 4567» is my cell',
      '«81234567»是我的手机号',
      '电话：«6552 9988»',
      'chiamami al «333 12 34 567»',
      '{"billingPhoneNumber": «98765432»}',
      'CONTACT_PHONE=«98765432»',
      '<phone>«98765432»</phone>',
      'phones: «9876 5432», «9876 5433» or «9876 5434»',
      'Phone «9876 5432» / «9876 5433»',
      'call «415 555 0123» 3 times',
      'phone «4155550123» 94107',
      'phone: «98 76\n54 32»',
      'Try any time at «415-555-0123»',
      'On her business card: «415-555-0123»',
      'Max «415-555-0123»',
      'Thanks for the order, «415-555-0123»',
      'Call the office at «555-0123»',
      'M: «0412 345 678»',
      '{"phone":{"number":"«98765432»"}}',
      'What is your phone number?\n«98765432»',
      'phone «4 1 5 5 5 5 0 1 2 3»',
      'phone «+49 151\n23456789»',
      'Contact: «+999 123 456 789»',
      'Fax «415-555-0123» Tel «9876 5432»',
      '«9876 5432» fax\n«9876 5433» home',
      'Mobile: «+1 415 555 0123 ext 12»',
      'tel:«+1-415-555-0123;ext=12»',
      '<a href="tel:«98765432»">',
      'Phone: «(02) 9876 5432», Fax: «(02) 9876 5433»',
      'Tel «12-34-56-78»',
      'Tel «12.34.56.78.90»',
      'Handy: «0171/123 45 67»',
      'WhatsApp «+55 11 91234-5678»',
      'text me tomorrow after 5 on «98765432»',
      'Contact number: «98765432»',
      'phone: x-«41-1-632-3408»',
      'Phone (after 5pm): «98765432»',
      'Bo Lind\nt: «030 901820» | c «0171 234567»',
      'Order 17, phone «98765432»',
      'For the invoice, try «415-555-0123»',
      'Hotline for your order: «+44 20 7946 0958»',
      'Jane Doe, Account Manager, «415-555-0123»',
      'Your order has shipped. «415-555-0123» is the courier.',
    ]));

  const LABELS = `Tfno. Tlf: Telef. Tél. Te\u0301l. TEL Mob. Cel. Fone Telp. GSM Telefonnr. Puh. Mobilnummer: MOVIL тел.
    моб. Телефон: ΤΗΛ. هاتف: الجوال تلفن טלפון फ़ोन फोन ফোন โทร. SĐT: 電話番号 전화번호 ☎️ 📞`.split(/\s+/);
  describe('by a label in another language', () =>
    table('PHONE', [
      ...LABELS.map((label) => `Lind. ${label} «98765432»`),
      'Điện thoại: «98765432»',
      'رقم الهاتف: «٩٨٧٦٥٤٣٢»',
      'Teléfono de contacto: «98765432»',
      'Phone (home): «98765432»',
      'Telefone para contato: «91234-5678»',
      'Contacto: «612345678»',
      'Mi número es «612345678»',
      'Мой номер «8 912 345 67 89»',
      'No. HP: «0812 3456 7890»',
      'T. «961 234 567»',
      'the HP manual, part 33471-90901',
      'CEP 01310-100',
    ]));

  describe('lookalikes', () =>
    table('PHONE', [
      'tcp: Seq 2119064372, Ack 3325040593, Win 278',
      '-rw-r--r-- 1 bo staff 4152837465 Mar  3 10:02 disk.img',
      'call state idle\n05-02 09:41:12.391 12227 12227 D TextView: visible',
      'call state  1702  2113 D',
      'bytes_read: 4155550123, heapUsed: 4155550123, {4155550123}, 4155550123 << 2',
      'up +2905551 and +37600000',
      'cpu0 7 0 0 12 4155550123 0 0 31 5',
      '415.555 0.123 and 347.123-45.67',
      '0.035273990723',
      'size 4096 16790392 /home/bo/notes',
      'GET /tags/jquery%20mobile HTTP/1.1" 200 9571',
      '[error] 29#0: *4155550123 limiting, code: -4155550124',
      'Tel: none. ORCID 0000-0002-5280-6458',
      'expect 2147483646 or 17179869185',
      'Fix the callback (CVE-2024-22667)',
      'from static-059.45.101.203.example.net',
      'GET /img/telegram.png HTTP/1.1" 200 4859',
      '081110 010354 5184 INFO',
      'served by node-224\n2570007 next',
      'e8 00 00 00 00 call runtime',
      'Ticket #4155550123, order no. 4155550123, accountNumber=4155550123',
      'Part 415-555-0123 and SKU-415-555-0123',
      '订单号13912345678',
      'call about order 98765432',
      'seed = 4155550123; f(4155550123); {"n": 4155550123}',
      'https://example.com/runs/4155550123/logs',
      '2147483648 and 4294967295 and 3000000000',
      'The call took 12345678 ns',
      'The API call returned 12345678',
      'phone_verified_at: 1761204483',
      'phone_id=98765432',
      'Mobile revenue was 1,234,567.89, or € 1 234 567',
      'mobile: 1234567 users',
      'Call on 2025-03-04 10:30 or 04.03.2025',
      'Phone sales 2019-2024',
      'Mobile Safari 17.4.1.2345',
      'The office is at 20500 1600 Main St',
      'message: 12345678',
      '200 415 555 0123 17 88',
      '415.5550123 and -122.4194155 and 37.774929, -122.419416',
      '100+200+3000 and x+14155550',
      '@@ -1204,7 +1204,9 @@',
      'Mon, 3 Mar 2025 10:30:00 +0100 200 1234',
      'ZIP 02134-1234, lot 021-45-6789',
      '(2019) 123-145',
      'until 1785700755',
      'index 5541670..0033288 100644',
      '7f 45 4c 46 02 01 01 00 00 00 00 00 00',
      'drafts 06/07/2019-09, net 256.168.1.42/24',
      'The card has 8 589 934 592 bytes',
      'Call stack at 0x7ffe12345678',
      'The phone sold 12 500 000 units',
      'contact created 20250304',
      'Reach 1 000 000 people',
      'Office hours 0900-1700',
      'Work order 2025-123456',
      'Score 101-99, 12-10, 3-0',
      '0000000000 00000 n',
      'alphabet = "0123456789"',
      '98765432 phone: none',
    ]));
});

describe('GOV_ID', () => {
  describe('by itself', () =>
    table('GOV_ID', [
      'Mia, «536-22-8417», Oakland',
      'Mia «536 22 8417» and Bo «536.22.8418»',
      'w2_«536-22-8417».pdf',
      'id: «536-22-8417»',
      '"a\\n«536–22–8417»"',
      'see «536-22-\n8417» there',
      '«536-22-8417» «536-22-8418»',
      '用«11010519491231002X»订票',
      '«110105 19491231 002x»',
      '«110105-1949-1231-002X»',
      '«RSSMRA85T10A562S»',
      'c.f.«rssmra85t10a562s», CF«RSSMRA85T10A562S»',
      'doc_«RSS MRA 85T10 A562S»_1',
      '«RSSMRA85\nT10A562S»',
    ]));

  describe('by context', () =>
    table('GOV_ID', [
      'SSN «536228417»',
      'ssn«536228417»',
      'SS# «123-45-6789» 1985',
      '{"employeeSsn":«536228417»}',
      'Social Security No.: «536 228 417»',
      'my social is «536228417»',
      'The number on her social security card is «536228417».',
      '«536228417» (SSN)',
      'soc sec # «536228417», S.S.N. «536 - 22 - 8418»',
      'I lost my license, its number is «D08192736»',
      'passport-number: «X1234567»',
      ...[
        'Führerschein',
        'permis de conduire',
        'licencia de conducir',
        'Personalausweis',
        'D.L.',
        'D/L',
        'tax id',
        'pasaporte',
        "carta d'identità",
      ].map((word) => `${word} «X1234567»`),
      'ITIN «912-70-1234»',
      'SSNs: «536228417», «536228418» and «536228419»',
      "My driver's license number is «D1234567»",
      'my drivers license is «f162823540116»',
      'Driver’s Licence: «S530-4601-2345»',
      'driver license no. «123 456 789» expires 2029',
      'UK driving licence «MORGA657054SM9IJ».',
      'My license number is «12345678», can you renew it?',
      'DL# «A123-456-78-901-0»',
      'CA DL «Y1234567»',
      'drivers_license=«WDL4B7K219AB»&state=WA',
      "«D1234567» is my driver's license number",
      "The driver's license I got in Texas has the number «48213977»",
      'Passport «X1234567»',
      'passport no: «533380006»',
      'PASSPORT NUMBER\n«C01X00T47»',
      'passportNumber: "«12AB34567»"',
      'Her passport, issued on 2021-03-04, is number «YA1234567».',
      'Passport ID «AB 1234567» EXPIRES 2031',
      '«E12345678» (passport)',
      '护照号码«E12345678»已过期',
      '«E12345678»是我的护照号',
      '驾驶证号：«110105194912310021»',
      '身份证«110105491231002»',
      'パスポート番号は«TK1234567»です',
      'patente n. «U1A234567B»',
      'numero di passaporto «YA1234567»',
      'codice fiscale «RSSMRA85T10A562X»',
      'Паспорт «4510 123456»',
      'National Insurance number «QQ 12 34 56 C»',
    ]));

  describe('lookalikes', () =>
    table('GOV_ID', [
      '536228417 and 000-22-8417 and 536-00-8417',
      'Order 536-22-8417, part no. 536-22-8418, SKU-536-22-8419',
      '978-536-22-8417-1 and 100 536 22 8417 12',
      '110105194912310021 and RSSMRA85T10A562X',
      'SSN: XXX-XX-1234, ssn varchar(11)',
      'passport-local 1.0.0 got 1234567',
      'className=536228417',
      'npm i passport@0.7.0 passport-oauth2 passport-auth0',
      'My passport expires on 2031-04-05 or 05.04.2031',
      'The passport fee is 130000, and passport application 98765432 is open',
      'Passport photos must be 600x600 or 1200x1200px',
      'They issued passports to 2400000 people in 2019-2024',
      'passport.js broke in commit 4f2a9c17',
      'Lost my passport. Booking X1234567',
      'License: Apache-2.0, software license number 48213977, licence plate AB12345',
      'handle=12345678, model: 12345678, dl=1, libdl 2.31',
    ]));
});

describe('a series of like numbers', () => {
  const series = (line, numbers) => numbers.map((number) => line.replace('N', number)).join('\n');
  const noPhones = ['1055550123', '2915550123', '9995550123'];
  const noCards = ['4111111111111112', '7301948265019283', '9021837465019284'];

  describe('in which few pass holds chance hits', () =>
    table('PHONE', [
      series('took N', ['4155550123', ...noPhones]),
      series('N', ['4111111111111111', ...noCards]),
      series('GET / N', ['404 209 1234', '200 209 1234', '200 512 1001', '500 100 2002']),
    ]));

  describe('keeps its phones', () =>
    table('PHONE', [
      series('took N', ['«4155550123»', ...noPhones.slice(1)]),
      series('N', [...Array.from({ length: 7 }, (_, last) => `«415555012${last}»`), ...noPhones]),
      series('7,«4155550123»,N', noPhones),
      `${series('took N', noPhones)}\nAsk Mia, «4155550123»`,
      `Phones:\n${series('N', ['«9995550120»', '«4155550123»'])}\n\n${'-'.repeat(64)}\n${series('N', [...noPhones, '«4155550124»'])}`,
    ]));

  describe('keeps its cards', () =>
    table('CARD', [
      series('N', ['«4111 1111 1111 1111»', ...noCards]),
      series('card N', ['«4111111111111111»', ...noCards]),
    ]));
});

describe('a key', () => {
  const isMaskedUnder = (key, text) => scan(text, key).length > 0;

  it.each([
    ...['phone_number', 'Mobile No.', 'Telefon', 'TELEFONNUMMER', 'phoneno', 'Phone 2', 'phone_home', 'phonePrimary'],
    ...['Telefon privat', 'Número de teléfono', 'Tél.', 'Номер телефона', 'رقم الهاتف', '手机号', 'caller_id'],
  ])('%s names a phone', (key) => expect(isMaskedUnder(key, '98765432')).toBe(true));

  it.each(['meter_id', 'Meter No.', 'orderNumber', 'Rechnungsnummer', 'phone_id', 'created'])(
    '%s names something else',
    (key) => expect(isMaskedUnder(key, '4155550123')).toBe(false),
  );
});

describe('scan', () => {
  const pieces = fc.constantFrom(
    ...['mia@example.com', '4111 1111 1111 1111', '4155550123', '9876 5432', '192.0.2.1', '2001:db8::1', '1.2.3.4'],
    ...['phone', 'order', 'card', 'version', 'is my', 'USD', 'plain words', ' ', ' ', '\n', ', ', ':', '+', '%40'],
    ...['\u200b', '１', '𝟒', '电话', '\\n', '\ud83d'],
  );
  const texts = fc.array(pieces, { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));

  it('gives findings that lie inside the text, in order and apart', () => {
    fc.assert(
      fc.property(texts, (text) => {
        let reached = 0;
        for (const { start, end } of scan(text)) {
          expect(start).toBeGreaterThanOrEqual(reached);
          expect(end).toBeGreaterThan(start);
          reached = end;
        }
        expect(reached).toBeLessThanOrEqual(text.length);
      }),
      { numRuns: 1000 },
    );
  });

  it('skips a part of a message only where the message gives the same values', () => {
    const valuesIn = (text) => scan(text).map(({ start, end }) => text.slice(start, end));
    const commands = fc.constantFrom('/translate ', '/order ', '/usd ', '/translate to=French ', '/q4 ', '/form-1040 ');
    let skipped = 0;
    fc.assert(
      fc.property(commands, texts, fc.constantFrom('', ' to=French', ' rows=all'), (before, part, after) => {
        if (offsetIfScanned(before + part + after, part) === undefined) return;
        skipped++;
        expect(valuesIn(before + part + after)).toEqual(valuesIn(part));
      }),
      { numRuns: 3000 },
    );
    expect(skipped).toBeGreaterThan(50);
  });

  it.each([
    '1',
    '1 ',
    '0 ',
    '1-',
    '1.',
    'a.',
    'a@',
    ':',
    '+1',
    '%40',
    '\u200b',
    'DE89 ',
    'eyJ-',
    'hf_',
    '://a:',
    'passport ',
  ])('gets through 100 KB of %j and finds the value after it', (unit) => {
    const text = `${unit.repeat(100_000 / unit.length)}; mia@example.com`;
    expect(scan(text).at(-1)).toEqual({ type: 'EMAIL', start: text.length - 15, end: text.length });
  });
});
