import { expect, it } from 'vitest';
import { scan } from '../scan.js';

const DRAWS = 300;
const PRINTABLE = String.fromCharCode(...Array.from({ length: 94 }, (_, index) => 33 + index));
const ALPHABETS = [PRINTABLE, PRINTABLE, PRINTABLE.replace(/[^\w!@#$%^&*]/g, ''), PRINTABLE.replace(/[\W_]/g, '')];

/** The same passwords in every run, of 12 to 32 characters. */
function passwords(seed) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  return Array.from({ length: DRAWS }, () => {
    const alphabet = ALPHABETS[below(ALPHABETS.length)];
    return Array.from({ length: 12 + below(21) }, () => alphabet[below(alphabet.length)]).join('');
  });
}

const asIs = (password) => password;
const backslashed = (password) => JSON.stringify(password).slice(1, -1);
const doubled = (password) => password.replaceAll("'", "''");
const forShell = (password) => password.replaceAll("'", "'\\''");
const forXml = (password) => password.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
/** In a sentence, a last mark of punctuation is taken for the sentence's own. */
const inSentence = (password) => password.replace(/[.,;:]$/, '$&x');

/** § is the password, written in the way that follows. */
const SYNTAXES = [
  ['DB_PASSWORD=§', asIs],
  ['HOST=db\nDB_PASS=§\nPORT=5432', asIs],
  ['DB_PASSWORD="§"', asIs],
  ["export PGPASSWORD='§' && psql", forShell],
  ['docker run -e MYSQL_ROOT_PASSWORD=§ mysql', inSentence],
  ['db:\n  password: §\n  port: 5432', asIs],
  ['password: "§"', backslashed],
  ["password: '§' # rotate", doubled],
  ['{"user":"mia","password":"§","port":5432}', backslashed],
  ['{\n  "password": "§"\n}', backslashed],
  ["[db]\npassword = '§'", asIs],
  ['[db]\npassword = §\nport = 5432', asIs],
  ['spring.datasource.password=§', asIs],
  ['<password>§</password>', forXml],
  ['<password><![CDATA[§]]></password>', asIs],
  ['<add key="Password" value="§"/>', forXml],
  ['Server=db;User Id=sa;Password=§;Encrypt=true', asIs],
  ['postgres://app:§@db.example.com:5432/main', asIs],
  ['postgres://app:§@db.example.com:5432/main', encodeURIComponent],
  ['https://example.com/login?user=mia&password=§&next=1', encodeURIComponent],
  ["mysql -u root -p'§' shop", forShell],
  ["curl -u 'mia:§' https://example.com", forShell],
  ['login --password § --verbose', inSentence],
  ["CREATE USER mia IDENTIFIED BY '§';", doubled],
  ['connect(user="mia", password="§")', backslashed],
  ['props.put("db.password", "§");', backslashed],
  ['my password is §', inSentence],
  ['The password is §. Why does it fail?', asIs],
  ['I set the password to § yesterday', inSentence],
];

const isWhole = (findings, start, length) =>
  findings.some((it) => it.type === 'SECRET' && it.start <= start && it.end >= start + length);

it.each(SYNTAXES.map((row, seed) => [...row, seed]))('masks any password whole in %j', (syntax, write, seed) => {
  const start = syntax.indexOf('§');
  const leaks = passwords(seed)
    .map(write)
    .filter((written) => !isWhole(scan(syntax.replace('§', () => written)), start, written.length));
  expect(leaks).toEqual([]);
});

it.each(['password', 'Password', 'db.pwd', 'api_key', 'API Key', 'session_token', 'cookie'])(
  'masks any value whole under the key %s',
  (key) => {
    expect(passwords(key.length).filter((value) => !isWhole(scan(value, key), 0, value.length))).toEqual([]);
  },
);
