import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Masker } from '../masker.js';
import { scan } from '../scan.js';

const withoutMarks = (text: string) => text.replace(/[«»]/g, '');

function marked(text: string): string {
  return scan(text).reduceRight(
    (result, { start, end }) => `${result.slice(0, start)}«${result.slice(start, end)}»${result.slice(end)}`,
    text,
  );
}

/** Each text marks what must be found, exactly, as «value». */
function findsExactly(texts: string[]): void {
  it.each(texts)('%j', (text) => expect(marked(withoutMarks(text))).toBe(text));
}

const padded = (rows: string[][]) =>
  rows.map((row) =>
    row.map((cell, index) => {
      const width = Math.max(...rows.map((other) => withoutMarks(other[index] ?? '').length));
      return cell + ' '.repeat(width - withoutMarks(cell).length);
    }),
  );
const underlined = ([header = '', ...rows]: string[], rule: (header: string) => string) => [
  header,
  rule(header),
  ...rows,
];
const toRule = (line: string) => line.replace(/[^|]/g, '-').replaceAll('|', '+');

const FORMATS: Record<string, (rows: string[][]) => string[]> = {
  csv: (rows) => rows.map((row) => row.join(',')),
  spacedCsv: (rows) => rows.map((row) => row.join(', ')),
  quotedCsv: (rows) => rows.map((row) => row.map((cell) => `"${cell}"`).join(',')),
  semicolons: (rows) => rows.map((row) => row.join(';')),
  tsv: (rows) => rows.map((row) => row.join('\t')),
  pipes: (rows) => rows.map((row) => row.join('|')),
  markdown: (rows) =>
    underlined(
      rows.map((row) => `| ${row.join(' | ')} |`),
      (header) => header.replace(/[^|]+/g, ' :-- '),
    ),
  openMarkdown: (rows) =>
    underlined(
      rows.map((row) => row.join(' | ')),
      (header) => header.replace(/[^|]+/g, '---'),
    ),
  psql: (rows) => [
    ...underlined(
      padded(rows).map((row) => ` ${row.join(' | ')}`),
      toRule,
    ),
    `(${rows.length - 1} rows)`,
  ],
  mysql(rows) {
    const lines = padded(rows).map((row) => `| ${row.join(' | ')} |`);
    const rule = toRule(lines[0] ?? '');
    return [rule, ...underlined(lines, toRule), rule];
  },
  aligned: (rows) => padded(rows).map((row) => row.join('  ')),
};

/** By header: some of its cells. No marked value would be found without the header. */
const COLUMNS: Record<string, string[]> = {
  phone: ['«030 901820»', '«06 12 34 56 78»', '«0412 345 678»', '«98765432»'],
  'Mobile Number': ['«0171 2345678»', '«612345678»'],
  passport_number: ['«583920174»', '«C03005988»'],
  ssn: ['«536904399»', '«457555462»'],
  CPF: ['«39053344705»', '«216.957.050-09»'],
  nhs_no: ['«943 476 5919»', '«4010232137»'],
  password: ['«Maple!47x»', '«r3d$Fox-77»', '«sunflower»'],
  meter_id: ['2125550142', '4158675309', '536904399'],
  name: ['Bo Lind', 'Al Reyes'],
  city: ['Oslo', 'Port Louis'],
  kwh: ['31', '2804', '17.5'],
};

const tables = fc
  .record({
    headers: fc.shuffledSubarray(Object.keys(COLUMNS), { minLength: 2, maxLength: 6 }),
    picks: fc.array(fc.nat(11), { minLength: 2, maxLength: 6 }),
    format: fc.constantFrom(...Object.keys(FORMATS)),
    isUpperCase: fc.boolean(),
  })
  // Below a table of passwords, one with no telling header cannot be told from more rows.
  .filter(({ headers }) => headers.some((name) => !['name', 'city', 'kwh'].includes(name)))
  .map(({ headers, picks, format, isUpperCase }) => {
    const rows = picks.map((pick) => headers.map((name) => COLUMNS[name][pick % COLUMNS[name].length]));
    return FORMATS[format]([headers.map((name) => (isUpperCase ? name.toUpperCase() : name)), ...rows]);
  });

const SETTINGS: ((lines: string[]) => string[])[] = [
  (lines) => lines,
  ([header, ...rows]) => [`\ufeff${header}`, ...rows, ''],
  (lines) => ['Hi, can you sort these, please?', '', ...lines, '', 'Thanks, that is all.'],
  (lines) => ['Here is the export:', '```', ...lines, '```'],
  (lines) => ['Customers in March', ...lines],
  (lines) => lines.map((line) => `    ${line}`),
  (lines) => lines.flatMap((line, index) => (index > 1 ? ['', line] : [line])),
];
const messages = fc.tuple(tables, fc.constantFrom(...SETTINGS)).map(([lines, setting]) => setting(lines));
const lineBreaks = fc.constantFrom('\n', '\r\n');

describe("a column's header is the context of its cells", () => {
  it('in every format and setting', () => {
    fc.assert(
      fc.property(messages, lineBreaks, (lines, lineBreak) => {
        const text = lines.join(lineBreak);
        expect(marked(withoutMarks(text))).toBe(text);
      }),
      { numRuns: 1000 },
    );
  });

  it('in each of several tables', () => {
    fc.assert(
      fc.property(tables, tables, fc.constantFrom('\n\n', '\n\nAnd the rest:\n'), (first, second, between) => {
        const text = first.join('\n') + between + second.join('\n');
        expect(marked(withoutMarks(text))).toBe(text);
      }),
      { numRuns: 500 },
    );
  });

  findsExactly([
    '/sort order=asc name,phone\nBo,«030 901820»\nAl,«0412 345 678»',
    'Hi, here they are: phone,name\n«030 901820»,Bo\n«0412 345 678»,Al',
    'name,note,phone\n"Lind, Bo","says ""hi"",\nthen leaves",«030 901820»\nAl,,«0412 345 678»',
    'name,phone,city\nBo,«030 901820»\nAl,«0412 345 678»,Oslo,Norway',
    'name,phone\nBo\nAl,«0412 345 678»\nCy,«06 12 34 56 78»\nDi,«98765432»',
    ',name,phone\n0,Bo,«030 901820»\n1,Al,«0412 345 678»',
    'ssn\n«536904399»\n«457555462»\n«536904398»\n«457555461»',
    '   ssn\n-----------\n «536904399»\n «457555462»\n(2 rows)',
    '| **Password** (old) | user |\n|---|---|\n| `«Maple!47x»` | bo |\n| «a\\|b-4711» | al |',
    '> | name | phone |\n> |---|---|\n> | Bo | «030 901820» |\n> | Al | «0412 345 678» |',
    '┌──────┬───────────┐\n│ name │ ssn       │\n├──────┼───────────┤\n│ Bo   │ «536904399» │\n│ Al   │ «457555462» │',
    '{"csv": "name,ssn,city\\nBo,«536904399»,Oslo\\nAl,\\"«457555462»\\",Rome"}',
    '姓名,电话\n王芳,«6552 9988»\n李雷,«6552 9977»\n韩梅,«6552 9966»',
    'user,password\nbo,«Maple!47x»\nal,\ncy,NULL\ndi,********',
    'user,password,role\nbo,«Map,le!47x»,admin\nal,«r3d$Fox-77»,user',
    'name,ssn\nBo,«536904399»\nLind, Al,«457555462»',
    'name,ssn\nBo,«536904399».0\nAl,\nCy,«457555462».0',
    'name,1,@handle,ssn\nBo,1,bo,«536904399»\nAl,2,al,«457555462»',
    'name,ssn\nBo,«536904399»\n# one\n# two\n# three\nAl,«457555462»',
    'Report,,\n,,\nname,meter_id,ssn\nBo,2125550142,«536904399»\nAl,4158675309,«457555462»',
    '   name         ssn\n0    Bo   «536904399»\n1    Al   «457555462»',
    '/sort by=age order=asc style=plain ssn number\n«536904399»\n«457555462»\n«457555461»',
    'Check these: ssn\n«536904399»\n«457555462»',
    'password\n«Maple!47x»\n«sunflower»\n«r3d$Fox-77»\nCan you rate them?',
    'name,ssn\rBo,«536904399»\rAl,«457555462»',
  ]);
});

describe('a harmless header', () => {
  describe('makes its cells no phones', () =>
    findsExactly([
      'order_id,total\n2125550142,31\n4158675309,28',
      'name,version\nzlib,1.2.13.1\npng,1.6.40.2',
      'phone,amount\n«030 901820»,12345678\n«0412 345 678»,23456789',
    ]));

  describe('never hides what is certain by its form', () =>
    findsExactly([
      'id,kwh\n«+12125550142»,31\n«(415) 867-5309»,28\n«415-867-5309»,12',
      'order_id,kwh\n«4111111111111111»,31\n«4111 1111 1111 1111»,28',
      'ref,kwh\n«536-90-4399»,31\n«bo@example.com»,28\n«DE89370400440532013000»,2',
      'caller_id,seconds\n«2125550142»,31\n«4158675309»,28',
      'kind,id\nphone,«2125550142»\npassport,«C03005988»',
      'host_id,up\n«10.20.30.40»,yes\n«10.20.30.41»,no',
    ]));
});

describe('what only looks like a table', () =>
  findsExactly([
    'Hello, phone\nWell, «415-867-5309» it is',
    'Send your name, password\nand address, then wait.',
    'login(user, password)\nprint(user, greeting)',
    'from app import user, password\nfrom lib import other, things',
    '{"level":"info","kind":"password","user":"bo","ms":4}\n{"level":"warn","code":40301,"user":"al","ms":5}',
    'kinit\nkpasswd\nkrb5-config\nkswitch',
    'def skip():\n    pass\n\n@mark.issue(5082)',
    'char *seed_key;\nconst BIGNUM *default_g;\nconst BIGNUM *default_n;',
    "type: 'password',\nname: 'value',\nmessage: 'Say it',",
    'name, password = read()\nfirst, second = split()',
    'def add(x):\n    pass\nadd.delay(1)\nadd.delay(2)',
    ' * | URL | `password()` |\n * | :------ | :----------- |\n * | `http://host/` | `""` |',
    '/**\n * @param\tpassword\tthe password to use\n * @param\tuser\tthe name\n */',
    '\t *\tthe secret key\n\t *\t@since 5.2\n\t *\t@see Cipher#init2',
    '| Token | Size |\n|---|---|\n| UINT16_BE | 2 |\n| `INT24_LE` | 3 |',
  ]));

it('judges a column with no telling name by all of its numbers', () => {
  const rows = Array.from({ length: 60 }, (_, row) => `${row},${1_000_000_007 + row * 147_483_647}`);
  expect(scan(['id,population', ...rows].join('\n'))).toEqual([]);
});

it('masks each cell of a list that is read in several blocks', () => {
  const rows = Array.from({ length: 5000 }, (_, row) => `Bo,030 ${900000 + row},${2125550000 + row}`);
  const masked = new Masker().maskText(['name,phone,meter_id', ...rows].join('\n'));
  expect(masked.split('\n').slice(1)).toEqual(rows.map((_, row) => `Bo,[PHONE_${row + 1}],${2125550000 + row}`));
});

it('masks a table that is both the rest of a message and a parameter', () => {
  const table = `name,ssn\n${'Bo Lind,536904399\n'.repeat(4)}Al Reyes,457555462`;
  for (const after of ['', ' style=plain']) {
    const { params } = new Masker().mask({ message: `/sort ${table}${after}`, params: new Map([['input', table]]) });
    expect(params.get('input')).not.toMatch(/\d{9}/);
  }
});

it('gives findings that lie inside the text, whatever the rows hold', () => {
  const pieces = [',', '|', '\t', '  ', '"', '\n', '\r\n', '\\n', '---', 'phone', 'password', 'id', 'a', '2125550142'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: 'max' }), (parts) => {
      const text = `id,phone\n${parts.join('')}`;
      for (const { type, start, end } of scan(text)) {
        expect(start >= 0 && start < end && end <= text.length).toBe(true);
        if (type === 'PHONE') expect(text.slice(start, end)).toMatch(/^2125550142/);
      }
    }),
    { numRuns: 1000 },
  );
});
