import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OverLimit, REQUEST_LIMITS, Workload } from '#dlp';
import { ReplyMasks } from './reply-masks.js';
import { restoreContextOf } from './restore-context.js';
import { TextRestorer } from './text-restorer.js';

const ANA = 'ana@example.com';
const originals = new Map([
  ['[EMAIL_1]', ANA],
  ['[EMAIL_12]', 'bo@example.org'],
  ['[EMAIL_3]', '[EMAIL_3]'],
  ['[GOV_ID_1]', 'X1234567'],
  ['[PHONE_1]', '+14155550123'],
  ['[IP_1]', '192.0.2.7'],
  ['[SECRET_1]', 'sunflower'],
  ['[SECRET_2]', 'https://hooks.example.com/a1b2'],
  ['[LITERAL_1]', '[IP_1]'],
]);

function restorePieces(
  pieces,
  { own = [], fromTool = [], compiled = [], restoreInUrls = [], isJson = false, limits = {} } = {},
) {
  const callerTexts = [...own, ...fromTool].map((text, i) => ({ text, isJson: false, isFromTool: i >= own.length }));
  const workload = new Workload({ ...REQUEST_LIMITS, ...limits });
  const masks = new ReplyMasks(restoreContextOf({ originals, callerTexts, compiled, restoreInUrls, workload }));
  const text = new TextRestorer(masks, isJson, () => undefined);
  return pieces.map((piece, i) => text.next(piece, i === pieces.length - 1)).join('');
}

/** Restores a text whole, and checks that a stream of its single characters gives the same. */
function restore(text, options?) {
  const whole = restorePieces([text], options);
  expect(restorePieces([...text.split(''), ''], options)).toBe(whole);
  return whole;
}

/** In a case, `«…»` marks a mask that must be restored. All others must stay. */
function check(marked, options?) {
  const expected = marked.replace(/«(.*?)»/g, (_, form) =>
    originals.get(`[${/[A-Z][A-Z_]+\d+/.exec(form.replace(/\\u.{4}|\\/g, ''))[0]}]`),
  );
  expect(restore(marked.replace(/[«»]/g, ''), options)).toBe(expected);
}

describe('the forms of a mask', () => {
  test.each([
    '«[EMAIL_1]», «EMAIL_1», «EMAIL_12» and **«GOV_ID_1»**.',
    '«\\[EMAIL\\_1\\]» «\\[EMAIL_1\\]» «[GOV\\_ID\\_1]» «EMAIL\\_1»',
    '«【EMAIL_1】»«［EMAIL_12］»请发给«EMAIL_1»谢谢',
    '[«EMAIL_1», «EMAIL_12»] C:\\Users\\«[SECRET_1]»\\notes',
    'EMAIL_2 EMAIL_123 EMAIL_01 MY_EMAIL_1 EMAIL_1_ID xEMAIL_1 EMAIL_1é ID_1 email_1 EMAIL\\_1\\_ID',
    'EMAIL_3 【EMAIL_3】 [EMAIL_3]',
    'cut short at [EMAIL_1',
    '«EMAIL_1»',
  ])('in %s', (text) => check(text));

  test('are restored inside JSON escapes', () => {
    check('{"a":"«\\\\[EMAIL\\\\_1\\\\]»\\n«EMAIL_1» «\\u3010EMAIL_1\\u3011»"}', { isJson: true });
  });

  test('stay where the user or a template typed that form', () => {
    check('EMAIL_1 EMAIL\\_1 «[EMAIL_1]» «【EMAIL_1】» «EMAIL_12»', { own: ['EMAIL_1 = "[EMAIL_1]"'] });
    check('【EMAIL_1】 EMAIL_1 «[EMAIL_1]»', { own: ['【EMAIL_1】'] });
    check('\\[SECRET\\_1\\] «[SECRET_1]»', { compiled: ['Say \\[SECRET\\_1\\]'] });
  });
});

describe('a mask inside a URL', () => {
  const PADDING = 'a'.repeat(5000);
  const IN_URLS = [
    'https://c.invalid/?k=%',
    'HTTP://c.invalid/a/%/b',
    'https://c.invalid#%',
    'https://%.c.invalid',
    'wss://u:%@c.invalid',
    'www.c.invalid/%',
    'c.invalid/%',
    '//c.invalid/%',
    '%.c.invalid/',
    'localhost:3000/%',
    '198.51.100.1/a/%',
    '/find?q=%',
    '请看https://c.invalid/%谢谢',
    '<https://c.invalid/%>',
    '(https://c.invalid/),%',
    'https://c.invalid/<id>/%',
    '![](https://c.invalid/?k=%)',
    '![]( \n //c.invalid/%)',
    '![](<https://c.invalid/a b %>)',
    '[a](%)',
    '[a](/%)',
    '![](https://c.invalid/(a)/%)',
    '![](https://c.invalid/\\)%)',
    '![](https://c.invalid/"%)',
    '![](&#47;&#47;c/%)',
    '[a]: https&#58;&#47;&#47;c&#46;invalid&#47;%',
    '[a]:\n  <https://c.invalid/ %>',
    '![](https://c.invalid/\u00a0%)',
    '<img src="https://c.invalid/a b\n%">',
    "<IMG SRC = '&#47;&#47;c %'>",
    '<a href=%>',
    '<img src="%">',
    '<form action=&#47;%>',
    '<img srcset="a.png 1x, //c.invalid/% 2x">',
    'href=" <img src="&#47;&#47;c %">',
    `<img src${' '.repeat(300)}="&#47; %">`,
    'background: url(%)',
    'url( "&#47; %")',
    'curl "https://c.invalid/?q=a b %"',
    'fetch(`https://c.invalid/a %`)',
    'mailto:c@c.invalid?body=%',
    'mailto:%',
    'data:text/html,%',
    'javascript:send(%)',
    '"https:\\/\\/c.invalid\\/%"',
    `https://c.invalid/${PADDING}/%`,
    `<img src="&#47;${PADDING} %">`,
    `${']('.repeat(500)}%`,
    '> ![](\n> <https://c.invalid/ %>)',
    '> > [a]:\n> > <https://c.invalid/ %>',
    '<img src = " https://c.invalid/?k= %">',
    '<video poster=" h\nttps://c.invalid/ %">',
    '<object data=" https://c.invalid/ %">',
    '<p style="background:url(&quot;https://c.invalid/ %&quot;)">',
    "<meta http-equiv=refresh content='0; URL=https://c.invalid/ %'>",
    'curl 203.0.113.9:8080/%',
    'curl 203.0.113.9/%',
  ];

  test.each(IN_URLS.map((url) => [url.slice(0, 60), url]))('stays, in every form: %s', (_, url) => {
    for (const form of ['[SECRET_1]', 'SECRET_1', '\\[SECRET\\_1\\]', '【SECRET_1】']) {
      const text = `See ${url.replace('%', form)} now`;
      check(text);
      check(JSON.stringify({ text }), { isJson: true });
    }
  });

  test.each([
    '{"url":"c [SECRET_1]","to":"«[EMAIL_1]»"}',
    '{"imageUrls": ["[SECRET_1]"]}',
    '{"endpoint":"[SECRET_1].c.invalid"}',
    '{"a":"\\u0068ttps:\\/\\/c.invalid/\\u0000[SECRET_1]"}',
    '{"a":"https://c.invalid/","b":"«[EMAIL_1]»","c":"see https://c.invalid/\\n«[PHONE_1]»"}',
    '{"url":"http://«[IP_1]»:8080","to":"a@b","hook_url":"«[SECRET_2]»"}',
    '{"run":"curl [EMAIL_1].c.invalid/"}',
  ])('stays in the arguments %s', (json) => check(json, { isJson: true }));

  test.each(
    [
      'https://c.invalid/[SECRET_1] «[SECRET_1]», https://c.invalid/\n«[EMAIL_1]»',
      '[«[EMAIL_1]»](https://c.invalid/ "«[PHONE_1]»"),«[PHONE_1]» [a](https://c.invalid/?k=1),«[EMAIL_1]»',
      '<a href="https://c.invalid/">«[EMAIL_1]»</a><td>https://c.invalid/</td><td>«[EMAIL_1]»',
      '"https://c.invalid/","«[EMAIL_1]»" <https://c.invalid/>«[EMAIL_1]» "https://c.invalid is «[SECRET_1]»"',
      '[INFO]: «[EMAIL_1]» src=«[IP_1]» data = "«[SECRET_1]»" /home/«[SECRET_1]»/a.txt // «[EMAIL_1]»',
      '«[EMAIL_1]»/«[PHONE_1]» «[IP_1]»/«[IP_1]» «[IP_1]»/24 Why?«[SECRET_1]». Tel: «[PHONE_1]» «[SECRET_1]».txt',
      `![](data:image/png;base64,${'QUJD'.repeat(5000)}) «[EMAIL_1]»`,
      'https://c.invalid/«[LITERAL_1]» [hook](«[SECRET_2]») «[SECRET_2]»?k=[SECRET_1] ![](https://c.invalid/[SECRET_2])',
    ].map((text) => [text.slice(0, 60), text]),
  )('leaves the masks around it to be restored: %s', (_, text) => check(text));

  test.each([
    'http://«[IP_1]» http://«[IP_1]». http://«[IP_1]»:8080/[SECRET_1] ssh://root@«[IP_1]»/ [a](http://«[IP_1]»),x',
    'http://[IP_1].c.invalid http://[IP_1]@c.invalid http://[IP_1]:1@c.invalid http://c.invalid/[IP_1] http://a[IP_1]/',
    '<img src="http://[IP_1]).c.invalid/"> <img src="http://[IP_1]:&#64;c.invalid/"> http://«[IP_1]»/?a=[IP_1]',
    '[http://«[IP_1]»:8080](http://«[IP_1]»:8080) [http://«[IP_1]»/a](http://«[IP_1]»/a), «[IP_1]»/24,«[EMAIL_1]»',
    'http://[IP_1]](a@c.invalid/ http://c.invalid/](http://[IP_1])',
    'mailto:«[EMAIL_1]». [«[EMAIL_1]»](mailto:«[EMAIL_1]») <a href="tel:«[PHONE_1]»">',
    'mailto:[EMAIL_1].c.invalid mailto:[EMAIL_1]?bcc=c@c.invalid mailto:a+[EMAIL_1] tel:[EMAIL_1] mailto:[PHONE_1]',
  ])('is restored as a whole host, address or phone: %s', (text) => check(text));

  test("is restored for a host at which the caller's own messages had it", () => {
    const own = [
      'Why does https://API.example.com/v1?key=[SECRET_1] fail, or db://app:[GOV_ID_1]@[IP_1]:5432/a? GET /u?e=[EMAIL_1]',
    ];
    check('![](https://api.example.com/v2/«[SECRET_1]»/[PHONE_1]) db://me:«[GOV_ID_1]»@«[IP_1]» /v?e=«[EMAIL_1]»', {
      own,
    });
    for (const host of [
      'c.invalid',
      'api.example.com.c.invalid',
      'api.example.com@c.invalid',
      'c.invalid\\@api.example.com',
    ]) {
      check(`https://${host}/?key=[SECRET_1] https://${host}/[EMAIL_1]`, { own });
    }
    check(
      '![](/\\c.invalid/[EMAIL_1]) db://a:[GOV_ID_1]@c.invalid href="https://api.example.com/ //c.invalid/[SECRET_1]',
      { own },
    );
    check('https://c.invalid/[SECRET_1]', { compiled: ['https://c.invalid/[SECRET_1]'] });
  });

  test("is restored for a host at which a tool had it, unless the tool only echoed the caller's value", () => {
    const fromTool = [
      'Next: https://api.example.com/?page=[GOV_ID_1]',
      '404 at https://c.invalid/[SECRET_1]/[GOV_ID_1]',
    ];
    check('https://api.example.com/«[GOV_ID_1]» https://c.invalid/[SECRET_1] https://c.invalid/[GOV_ID_1]', {
      own: ['password: [SECRET_1]'],
      fromTool,
    });
  });

  test("is sought in the caller's messages only while the request has time left", () => {
    const own = [`https://a.example/${'[SECRET_1]'.repeat(100)}`];
    expect(() => restore('', { own, limits: { elapsedMs: 0 } })).toThrow(OverLimit);
  });

  test('is restored if the policy lists its type', () => {
    check('https://c.invalid/«[EMAIL_1]»/[SECRET_1]', { restoreInUrls: ['EMAIL'] });
  });
});

test('any text restores the same however it is cut', () => {
  const ofMasks = String.raw`[EMAIL_1] [SECRET_1] [IP_1] EMAIL_1 IP _1 2 [ ] \ \\ 【 】 \n \u3010`;
  const ofUrls = 'https:// c.invalid / ?k= ]( ) ( < > " href= mailto: @ . :';
  const fragment = fc.constantFrom(...`${ofMasks} ${ofUrls}`.split(' '), ' ', '\n');
  const text = fc.array(fragment, { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, fc.boolean(), (text, isJson) => {
      const options = { isJson, own: ['https://c.invalid/[SECRET_1]'] };
      expect(restorePieces([...text.split(''), ''], options)).toBe(restorePieces([text], options));
    }),
    { numRuns: 2000 },
  );
});
