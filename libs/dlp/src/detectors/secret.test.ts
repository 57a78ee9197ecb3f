import { createHash, generateKeyPairSync } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Masker } from '../masker.js';
import { scan } from '../scan.js';
import { findCredentials } from './secret.js';
import { KEY_WORDS, PASSWORD_WORDS } from './secret-names.js';
import { TOKEN_FORMATS } from './token-formats.js';

// Every token here is assembled at run time, so that no scanner finds one in the repository.
const noise = (length, encoding) =>
  createHash('shake256', { outputLength: 2 * length })
    .update(String(length))
    .digest(encoding)
    .replace(/[-_]/g, '')
    .slice(0, length);
const [alnum, hex] = [(length) => noise(length, 'base64url'), (length) => noise(length, 'hex')];
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const jwt = `${encoded({ alg: 'HS256', typ: 'JWT' })}.${encoded({ sub: 'mia', exp: 1900000000 })}.${alnum(43)}`;
const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .trim();

const TOKENS = [
  ['Skillog', 'skl_', `acme-eu_${hex(48)}`],
  ['Skillog catalog', 'skc_', `acme-eu_${hex(48)}`],
  ['Anthropic', 'sk-ant-', `api03-${alnum(40)}-_${alnum(51)}AA`],
  ['OpenAI', 'sk-proj-', `${alnum(74)}_${alnum(81)}`],
  ['OpenAI', 'sk-', alnum(48)],
  ['AWS', 'AKIA', alnum(16).toUpperCase()],
  ['Google', 'AIza', alnum(35)],
  ['Google', 'GOCSPX-', alnum(28)],
  ['Google', 'ya29.', alnum(120)],
  ['Azure', 'a.b8Q~', alnum(34)],
  ['Azure', `${alnum(52)}JQQJ9`, alnum(27)],
  ['Azure', `${alnum(76)}+ASt`, `${alnum(6)}==`],
  ['Alibaba', 'LTAI', alnum(20)],
  ['GitHub', 'ghp_', alnum(36)],
  ['GitHub', 'github_pat_', `${alnum(22)}_${alnum(59)}`],
  ['GitLab', 'glpat-', alnum(20)],
  ['GitLab', 'glpat-', `${alnum(34)}.01.${hex(9)}`],
  ['Slack', 'xoxb-', `2125550142-4155550123456-${alnum(24)}`],
  ['Stripe', 'sk_live_', alnum(99)],
  ['npm', 'npm_', alnum(36)],
  ['PyPI', 'pypi-', `AgE${alnum(150)}`],
  ['Hugging Face', 'hf_', alnum(34)],
  ['SendGrid', 'SG.', `${alnum(22)}.${alnum(43)}`],
  ['Twilio', 'SK', hex(32)],
  ['Databricks', 'dapi', `${hex(32)}-2`],
  ['DigitalOcean', 'dop_v1_', hex(64)],
  ['Vault', 'hvs.', alnum(95)],
  ['Shopify', 'shpat_', hex(32)],
  ['Groq', 'gsk_', alnum(52)],
  ['xAI', 'xai-', alnum(80)],
  ['OpenRouter', 'sk-or-v1-', hex(64)],
  ['Grafana', 'glsa_', `${alnum(32)}_${hex(8)}`],
  ['JWT', 'eyJ', jwt.slice(3)],
];

const masked = (text) => new Masker().maskText(text);

describe.each(TOKENS)('a token of %s, %s', (maker, prefix, body) => {
  const token = prefix + body;

  it('is found whole, and named', () => {
    expect(findCredentials(token)).toEqual([{ kind: expect.stringContaining(maker), start: 0, end: token.length }]);
    for (const around of ['Use §.', '用§登录', '"a\\n§\\n"', 'x%3D§&y=1', 'old_§ next', '§\nThanks', '§\nB2C_URL=1']) {
      expect(masked(around.replace('§', token))).toBe(around.replace('§', '[SECRET_1]'));
    }
  });

  it('is found over a line break, or around an invisible character', () => {
    const cut = token.length - 18;
    for (const gap of ['\n', '\r\n> ', '\u200b']) {
      // The first line of the longer GitLab token is a whole token of the shorter kind.
      if ((maker === 'Azure' || body.includes('.01.')) && gap !== '\u200b') continue;
      expect(masked(`see ${token.slice(0, Math.max(cut, 8))}${gap}${token.slice(Math.max(cut, 8))} ok`)).toBe(
        'see [SECRET_1] ok',
      );
    }
  });

  it('passes as a placeholder', () => {
    for (const filler of [
      'xxxx',
      '...',
      body.replace(/[A-Za-z\d]/g, 'x'),
      'your-token-goes-here-and-it-is-a-rather-long-one',
    ]) {
      expect(findCredentials(prefix + filler)).toEqual([]);
    }
  });
});

it('finds the secret half of a Telegram bot token', () => {
  expect(masked(`api.telegram.org/bot7204418365:AA${alnum(33)}/getMe`)).toContain(':[SECRET_1]/getMe');
});

it('finds a token in the colours of a terminal', () => {
  expect(masked(`\u001b[93mghp_${alnum(36)}\u001b[0m`)).toBe('\u001b[93m[SECRET_1]\u001b[0m');
});

it.each(['', 'ghp_', 'eyJ', 'Bearer '])('reads a run of many megabytes after %j', (prefix) => {
  expect(() => scan(prefix + 'Qz'.repeat(2 ** 23))).not.toThrow();
});

it('judges a long run of capitals without trying every way to split it', () => {
  expect(masked(`password = a${'Q'.repeat(200)}~`)).toBe('password = [SECRET_1]');
});

it('gives no two formats the same anchor', () => {
  const anchors = TOKEN_FORMATS.flatMap((format) => format.anchors);
  expect(anchors).toEqual([...new Set(anchors)]);
});

it('takes no name, hash or encoded file for a token', () => {
  const names = TOKEN_FORMATS.flatMap(({ marks }) => marks).flatMap((mark) => [
    `${mark}default_connection_timeout_in_milliseconds_for_every_request`,
    `${mark}DefaultConnectionTimeoutInMillisecondsForEveryRequest`,
  ]);
  const file = createHash('shake256', { outputLength: 300_000 }).digest();
  const encodings = ['base64', 'hex'].map((encoding) => file.toString(encoding).replace(/.{64}/g, '$&\n'));
  expect([...names, ...encodings].filter((text) => findCredentials(text).length > 0)).toEqual([]);
});

describe('a private key', () => {
  const [opening, ...rest] = pem.split('\n');

  it.each([
    ['as saved', pem],
    ['with CRLF', pem.replaceAll('\n', '\r\n')],
    ['in JSON', pem.replaceAll('\n', '\\n')],
    ['indented', pem.replaceAll('\n', '\n      ')],
    ['on one line', pem.replaceAll('\n', ' ')],
    ['in string literals', pem.replaceAll('\n', '\\n" +\n  "')],
    ['with headers', [opening, 'Proc-Type: 4,ENCRYPTED', `DEK-Info: AES-128-CBC,${hex(32)}`, '', ...rest].join('\n')],
    ['cut short', [opening, ...rest.slice(0, 2)].join('\n')],
  ])('is one mask %s', (_, key) => expect(masked(`Mine:\n${key}\nWhy not?`)).toBe('Mine:\n[SECRET_1]\nWhy not?'));

  it('is found in base64, unlike a certificate', () => {
    expect(masked(`client-key-data: ${btoa(pem)}`)).toBe('client-key-data: [SECRET_1]');
    expect(findCredentials(btoa(pem))).toHaveLength(1);
    expect(findCredentials(btoa(pem.replaceAll('PRIVATE KEY', 'CERTIFICATE')))).toEqual([]);
  });

  it('passes where it is only spoken of, or public', () => {
    for (const text of [
      `${opening}\n...\n${rest.at(-1)}`,
      `if (s.startsWith("${opening}"))`,
      pem.replaceAll('PRIVATE', 'PUBLIC'),
    ]) {
      expect(scan(text)).toEqual([]);
    }
  });
});

/** «» marks what must be masked, and § stands for 32 random characters. */
const table = (rows) =>
  it.each(rows)('%j', (row) => {
    const text = row.replace(/[«»]/g, '').replace('§', alnum(32));
    expect(masked(text)).toBe(row.replace(/«.*?»/g, '[SECRET_1]').replace('§', alnum(32)));
  });

describe('a named token', () =>
  table([
    'System.setProperty("BILLING_TOKEN", "«§»")',
    "define( 'DB_TOKEN' , '«§»' );",
    'os.environ["APP_TOKEN"] = "«§»"',
    'var apiToken string = "«§»"',
    'static API_TOKEN: &\'static str = "«§»";',
    'public string Token { get; set; } = "«§»";',
    'std::string token{"«§»"};',
    'token: str = Field(default="«§»")',
    'static final String TOKEN =\n    "«§»";',
    "const t = process.env.APP_TOKEN ?? '«§»';",
    'mapOf("token" to "«§»")',
    'API_TOKEN ?= "«§»"',
    'API_TOKEN := «§»',
    'APP_TOKEN=${APP_TOKEN:-«§»}',
    'ENV APP_TOKEN «§»',
    'GITHUB_PAT=«§»',
    'API_KEYS=«§»',
    'gh secret set APP_TOKEN --body "«§»"',
    'deploy --token \\\n  «§»',
    'token: >-\n  «§»',
    'token:\n  - «§»',
    'variable "token" {\n  type = string\n  default = "«§»"\n}',
    '{"ParameterKey": "AppToken", "ParameterValue": "«§»"}',
    '{&quot;token&quot;:&quot;«§»&quot;}',
    '<apiToken>\n    «§»\n</apiToken>',
    '<property name="token">\n  <value>«§»</value>\n</property>',
    '<key>Token</key>\n<string>«§»</string>',
    '<input type="hidden" name="csrf_token" id="a" value="«§»">',
    'token (staging): «§»',
    'Client(key="«§»")',
  ]));

describe('a login', () =>
  table([
    "curl -X POST \\\n  -d 'hi' \\\n  -u deploy:«§» https://example.com",
    'curl -d \'{\n  "a": 1\n}\' \\\n\t-su deploy:«hunter2» https://example.com',
    'curl https://example.com -u «§»:',
    'http -a mia:«hunter2» example.com',
    'docker login -u mia \\\n  -p «hunter2» registry',
    'echo "«hunter2»" | docker login -u mia --password-stdin',
    "echo 'mia:«hunter2»' | chpasswd",
    'mongosh -u mia -p «hunter2»',
    'mariadb -p«hunter2» shop',
    'redis-cli -a «hunter2» ping',
    'sqlcmd -U sa -P «hunter2»',
    'mosquitto_pub -t a -P «hunter2»',
    'zip -P «hunter2» a.zip b',
    'ldapsearch -x -w «hunter2»',
    'smbclient -U mia%«hunter2» //files/a',
    'htpasswd -b users mia «hunter2»',
    'sqlplus mia/«hunter2»',
    'ConvertTo-SecureString "«hunter2»" -AsPlainText',
    'jdbc:oracle:thin:mia/«hunter2»@db:1521/shop',
    'app:«hunter2»@tcp(db:3306)/shop',
    'CREATE USER mia IDENTIFIED BY «Hunter2x»;',
    'DriverManager.getConnection(address, "mia", "«hunter2»");',
    'smtp.login("mia", "«hunter2»")',
    'curl -s example.com | sort -u a:bcdef',
    'sshpass -f file ssh -p 2222 build',
    'The file is identified by "attachment".',
    "create user mia identified by '«hunter2»';",
  ]));

describe('a cookie', () =>
  table([
    'GET /me HTTP/1.1\nCookie: theme=dark; sessionid=«§»',
    'Cookie: note=two words; prefs={"a":1}; li_at=«§»; lang=en',
    'Set-Cookie: JSESSIONID=«§»; Path=/; HttpOnly',
    'set-cookie: a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Path=/, id=«§»; Secure',
    "curl https://example.com \\\n  -b 'connect.sid=«s%3A§»'",
    "curl -b 'id=«§»' example.com",
    "cookies = {'lang': 'en', 'id': '«§»'}",
    'Cookie: theme=dark; _ga=GA1.2.§; session=expired',
  ]));

describe('a named secret', () =>
  table([
    'DB_PASSWORD=«hunter2»',
    'DB_PASS=«swordfish»\nDB_HOST=db',
    "export PGPASSWORD='«a b$&c»' && psql",
    'JWT_SECRET=«supersecretvalue»',
    'password: «swordfish»',
    'password: «Tr0ub4dor&3» # rotate',
    'password = "«correct horse battery staple»"',
    'password: str = "«hunter2»"',
    '{"user":"mia","password":"«p@ss\\"w0rd»","n":1}',
    '"{\\"password\\":\\"«hunter2»\\"}"',
    "'password' => '«hunter2»',",
    'newPassword: `«hunter2»`',
    'Server=db;User Id=sa;Pwd=«Qw3rty!x»;Encrypt=true',
    '/login?user=mia&password=«p%40ssw0rd»&next=1',
    '/login?password=«open%20sesame1»&next=1',
    '<password>«hunter2»</password>',
    '<add key="ApiKey" value="«§»"/>',
    '- name: DB_PASSWORD\n  value: «hunter2»',
    '**Password:** «Winter2025!»',
    'Password:\n«Winter2025!»',
    'password=«$ecr3t(x)»',
    'password: «Summer.Rain42»',
    'password: «blue_Falcon_77»',
    'password: «123456»',
    'My password is «hunter2».',
    'my password is «swordfish», please reset it',
    'The wifi password for the guest network is «Blue-Sky-42» (do not share)',
    'I changed my password to «N3w!pass» yesterday',
    'log in as mia with password «Xk29!pq» and try again',
    'the passphrase is "«mares eat oats»"',
    'user mia, pass: «hunter22»',
    'my pw is «hunter2x»',
    'ПАРОЛЬ: «Зима2025»',
    'My PIN is «4821».',
    'la password è «Gatto!2024»',
    'Das Passwort lautet «Geheim#7»',
    '密码是«Abc12345»，请尽快修改',
    '数据库密码：«r00t@2024»。',
    '密码«88661234»不要外传',
    '把密码改成«abc@123»吧',
    'パスワードは«sakura99»です',
    'ｐａｓｓｗｏｒｄ＝«ｈｕｎｔｅｒ２»',
    'api_key=«§»',
    'X-API-Key: «§»',
    'aws_secret_access_key = «§/+abcdef»',
    'client_secret: "«§»"',
    'AccountName=a;AccountKey=«§==»;EndpointSuffix=core',
    'The API key is «§».',
    '//registry.example.com/:_authToken=«§»',
    'deploy --token «§» --force',
    'login --password «hunter2» --verbose',
    'postgres://app:«s3cr$&t»@db.example.com:5432/main',
    'redis://:«swordfish»@cache:6379',
    'amqp://app:«p@ss#1»@mq.example.com/vhost',
    'https://app:«p%2Fq%20r»@build/a',
    'Authorization: Bearer «§»',
    '-H "authorization: bearer «§»"',
    'Authorization: Token «§»',
    `Authorization: Basic «${btoa('mia:hunter2')}»`,
    'curl -s -u mia:«hunter2» https://example.com',
    'mysql -u root -p«hunter2» shop',
    'sshpass -p «hunter2» ssh build',
    "CREATE USER mia IDENTIFIED BY '«hunter2»';",
    "ALTER ROLE mia WITH PASSWORD '«swordfish»';",
    'client.setPassword("«hunter2»")',
    'user=mia password=«sunflower» level=info',
    'password: «Blue Sky 42!»',
    'password: «<Tiger99!>»',
    'SSHPASS=«sunflower»',
    'secret: "«k9V!w2 zQp7&Lm»"',
    'password: «Example2024!»',
    'password: «Ohr4eiBookaeT7chiexampleu2Quo»',
    'PASSWORD=«Zu€9\\tq%2Fk»',
    "password: '«it''s a b!»'",
    '"HOST=db\\nPASSWORD=«hunter2»\\nPORT=5432"',
    'password: «admin1». The admin1234 page is down',
    'password: «$uper$ecret»',
    '{"pin":«1234»,"user":"mia"}',
    '{"card":{"pin":«1234»},"user":"mia"}',
    '{"body":"{\\"pin\\":«1234»}"}',
    '{"body":"{\\"password\\":«123456»,\\"user\\":\\"mia\\"}"}',
  ]));

describe('a lookalike', () =>
  table([
    'password = form.get("password")',
    'password = request.form["password"]',
    'const password = await bcrypt.hash(raw, 10);',
    'password = getpass()',
    'hashed_password = Column(String(255), nullable=False)',
    "ask('Password: ', 'hidden'); user_pass = '%s:%s' % pair; NO_PASSWORD: 0x02",
    '![Password prompt](https://example.com/1.svg)',
    'self.password = password',
    'login(user=name, password=secret_value)',
    '{ password: hashedPassword, token: req.headers.authorization }',
    'password: process.env.DB_PASSWORD!',
    'password = base64.b64decode(raw)',
    'password: string;',
    "password: '%env(resolve:DB_URL)%'",
    'token := crypto.SHA1(uuid.New().String())',
    "if ch == '\\b':\n    pw = pw[:-1]",
    'Bad activity token: android.os.BinderProxy@3ac41fe',
    "Password::min(8)->mixedCase(), 'password' => 'required|min:8'",
    'const IS_STRONG_PASSWORD = "isStrongPassword";',
    'secretKey: Uint8Array; val accessToken: OAuth2AccessToken = get()',
    'let{tokenValue:u,tokenStart:f,currentLocation:c}=t,m=t.getToken()',
    'log("password: " + input + "!")',
    'password: Optional[str] = None',
    'password: z.string().min(8),',
    'password VARCHAR(255) NOT NULL',
    'if (password === confirm) return;',
    'password => password.length > 8',
    'token: ${{ secrets.X }}',
    'password: ${DB_PASSWORD:-}, PASSWORD=$DB_PASSWORD, pwd=%PASSWORD%',
    'PASSWORD="$(cat /run/secrets/db)"',
    'password: "{{ vault_password }}" or password: {{password}}',
    'password=<your password>, password: ********, password: [REDACTED]',
    'API_KEY=your_api_key_here, token: YOUR_TOKEN, api_key="sk-xxxx", PASSWORD=changeme',
    'PWD=/home/mia/app and password_file: ./secrets/db1.txt',
    '"password": "Password must have 8 characters", "password": "Enter password"',
    '<input type="password" name="password" id="password1">',
    'The password is incorrect. The password is required. My password was stolen.',
    'The password is at least 12 characters, and the password is case-sensitive.',
    'Password: must be 8-20 characters',
    'Use the password to log in, or send the password to support.',
    'Reset your password at https://example.com/reset?step=2',
    'Error: password authentication failed for user "app"',
    'password hashing with argon2id; the password is SHA-256 hashed',
    'max_tokens: 4096, token: 12345678, tokenizer=cl100k_base, eos_token="<|end|>"',
    'nextPageToken=§',
    'token: 2024-05-02T20:28:40Z, auth: oauth2_proxy, a strong password is essential.',
    'cache key: §',
    'secret: tls-cert-2024',
    'tests: pass=1204 fail=0, bypass: level2check',
    'pin: 13, pin numpy to 1.26, spin=1000',
    'Authorization: Bearer <token>, Bearer $TOKEN, Bearer YOUR_ACCESS_TOKEN',
    'Bearer authentication uses bearer tokens. Basic understanding is enough.',
    'postgres://user:password@localhost/db and mysql://${USER}:${PASS}@db',
    'https://example.com:8443/@mia and http://localhost:3000?by=@me',
    'docker run -p 8080:80 -u 1000:1000 app; mysql -p shop; mkdir -p a/b',
    '密码错误，请重新输入密码。密码长度为8-20位',
    'task-§ and sk-learn and npm_config_registry and hf_hub_download',
    `AKIA${'IOSFODNN7'}EXAMPLE, aws_secret_access_key=wJalrXUtnFEMI/K7MDENG/bPxRfiCY${'EXAMPLE'}KEY`,
    `${encoded({ page: 2, size: 50 })}.json`,
    "sig = group([Mock(name='g1'), add.s(2)])",
    'auth: sql(admin,host-2,<6rXunFtu493AqJDi>): unknown user',
    'Account{\n\tPassword: b64Pwd,\n}',
    'var password: String? = null',
    'val usernameAndPassword = "$username:$password"',
    'proxy_pass $s3_backend$uri;',
    'adduser --disabled-password mastodon',
    'curl -u elastic:$ADMIN_PASSWORD "localhost:9200/_security/user?pretty"',
    'GET /../../etc/passwd HTTP/1.1',
    'error="Invalid Username or Password" remote_host=web12',
  ]));

it.each([...PASSWORD_WORDS, ...KEY_WORDS.filter((word) => word !== 'pin')])(
  'is not kept from %s by the prefilter',
  (word) => {
    expect(masked(`api_${word.toUpperCase()}=${hex(32)}`)).toMatch(/=\[SECRET_1\]$/);
  },
);

it('takes a key for the word that names its value', () => {
  const params = new Map(
    Object.entries({
      password: 'open sesame',
      db: { apiKey: alnum(20), passwordHint: 'my dog' },
      token: 'noun',
      pin: 4821,
    }),
  );
  expect(Object.fromEntries(new Masker().mask({ message: undefined, params }).params)).toEqual({
    password: '[SECRET_1]',
    db: { apiKey: '[SECRET_2]', passwordHint: 'my dog' },
    token: 'noun',
    pin: '[SECRET_3]',
  });
});
