import { beforeAll, expect, test, vi } from 'vitest';
import { type Http, ok } from './support/http.js';
import { startLlmServer } from './support/llm-server.js';
import { createOrg, createSkill } from './support/org.js';
import { ask } from './support/reviews.js';
import { startServer } from './support/server.js';

/**
 * One line for each route: the status that each caller gets, the request, and its body. A `{name}` is filled from
 * `FIXTURES`, anew for each attempt. The columns are:
 *
 *   non  no key               adm  an org admin who has no role in {ws}   rdo  the editor's read-only key
 *   bad  an unknown key       own, edi, vie  owner, editor and viewer     oth  the admin of another org
 *   opr  the operator         out  a member who is not in {ws}            aud  an auditor who is an owner of {ws}
 *   sEd, sAd, sGu, sNo, sAu  a service key acting for the editor, the admin, a guest, nobody, and the auditor
 */
const TABLE = `
non bad opr adm own edi vie out rdo sEd sAd sGu sNo oth aud sAu
200 200 200 200 200 200 200 200 200 200 200 200 200 200 200 200  GET /healthz
200 200 200 200 200 200 200 200 200 200 200 200 200 200 200 200  GET /readyz
200 200 200 200 200 200 200 200 200 200 200 200 200 200 200 200  GET /metrics
200 200 200 200 200 200 200 200 200 200 200 200 200 200 200 200  GET /api/login-providers

401 401 201 403 403 403 403 403 403 403 403 403 403 403 403 403  POST /api/orgs {"id":"{new}","admin":"root"}
401 401 200 403 403 403 403 403 403 403 403 403 403 403 403 403  GET /api/orgs
401 401 200 403 403 403 403 403 403 403 403 403 403 403 403 403  PATCH /api/orgs/{org} {"tier":"enterprise"}
401 401 201 403 403 403 403 403 403 403 403 403 403 403 403 403  POST /api/orgs/{org}/admin-keys {"userId":"{new}"}

401 401 403 200 200 200 200 200 200 403 403 403 403 200 200 403  GET /api/me
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  GET /api/members
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  PUT /api/members/{member} {"role":"admin"}
401 401 403 204 403 403 403 403 403 403 403 403 403 404 403 403  DELETE /api/members/{member}

401 401 403 200 200 200 200 200 200 403 403 403 403 200 200 403  GET /api/workspaces
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  PUT /api/workspaces/{new} {}
401 401 403 200 200 200 200 404 200 403 403 403 403 404 200 403  GET /api/workspaces/{ws}/members
401 401 403 200 200 403 403 404 403 403 403 403 403 404 403 403  PUT /api/workspaces/{ws}/members/{member} {"role":"owner"}
401 401 403 204 204 403 403 404 403 403 403 403 403 404 403 403  DELETE /api/workspaces/{ws}/members/{member}

401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  GET /api/groups
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  PUT /api/groups/{group} {"role":"admin"}
401 401 403 204 403 403 403 403 403 403 403 403 403 404 403 403  DELETE /api/groups/{group}
401 401 403 200 200 200 200 404 200 403 403 403 403 404 200 403  GET /api/workspaces/{ws}/groups
401 401 403 200 200 403 403 404 403 403 403 403 403 404 403 403  PUT /api/workspaces/{ws}/groups/{group} {"role":"owner"}
401 401 403 200 403 403 403 404 403 403 403 403 403 404 403 403  PUT /api/workspaces/{ws}/groups/{new} {"role":"viewer"}
401 401 403 204 204 403 403 404 403 403 403 403 403 404 403 403  DELETE /api/workspaces/{ws}/groups/{group}

401 401 403 200 200 200 200 200 200 403 403 403 403 200 200 403  GET /api/keys
401 401 403 201 201 201 201 201 403 403 403 403 403 201 403 403  POST /api/keys {}
401 401 403 201 403 201 403 403 403 403 403 403 403 404 403 403  POST /api/keys {"userId":"acme-editor"}
401 401 403 201 403 403 403 403 403 403 403 403 403 201 403 403  POST /api/keys {"service":true,"name":"chat"}
401 401 403 204 404 204 404 404 403 403 403 403 403 404 404 403  DELETE /api/keys/{editorsKey}
401 401 403 204 404 404 404 404 403 403 403 403 403 404 404 403  DELETE /api/keys/{serviceKey}

401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  GET /api/catalogs
401 401 403 201 403 403 403 403 403 403 403 403 403 404 403 403  POST /api/catalogs {"workspaceId":"{ws}"}
401 401 403 204 403 403 403 403 403 403 403 403 403 404 403 403  DELETE /api/catalogs/{catalog}

401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  GET /api/skills
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills?workspaceId={ws}
401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  POST /api/preview {"skill":{"template":"Hi"}}

401 401 403 201 201 201 201 201 403 201 201 403 400 201 403 403  POST /api/skills {{draft}}
401 401 403 200 404 200 404 404 200 200 404 403 400 404 200 404  GET /api/skills/{personal}
401 401 403 200 404 200 404 404 200 200 404 403 400 404 200 404  POST /api/skills/{personal}/test {}
401 401 403 403 404 200 404 404 403 200 404 403 400 404 403 403  PATCH /api/skills/{personal} {"name":"New"}
401 401 403 204 404 204 404 404 403 204 404 403 400 404 403 403  DELETE /api/skills/{personal}

401 401 403 201 201 201 403 404 403 201 404 403 400 404 403 403  POST /api/skills {{draft},"scope":"workspace","workspaceId":"{ws}"}
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills/{shared}
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  POST /api/skills/{shared}/test {}
401 401 403 200 200 200 403 404 403 200 404 403 400 404 403 403  PATCH /api/skills/{shared} {"name":"New"}
401 401 403 200 403 403 403 404 403 403 404 403 400 404 403 403  PATCH /api/skills/{shared} {"scope":"global"}
401 401 403 204 204 204 403 404 403 204 404 403 400 404 403 403  DELETE /api/skills/{shared}

401 401 403 201 403 403 403 403 403 403 403 403 400 201 403 403  POST /api/skills {{draft},"scope":"global"}
401 401 403 200 200 200 200 200 200 200 200 403 400 404 200 200  GET /api/skills/{global}
401 401 403 200 200 200 200 200 200 200 200 403 400 404 200 200  POST /api/skills/{global}/test {}
401 401 403 200 403 403 403 403 403 403 403 403 400 404 403 403  PATCH /api/skills/{global} {"name":"New"}
401 401 403 200 403 403 403 403 403 403 403 403 400 404 403 403  PATCH /api/skills/{global} {"scope":"personal"}
401 401 403 204 403 403 403 403 403 403 403 403 400 404 403 403  DELETE /api/skills/{global}

401 401 403 200 404 200 404 404 200 200 404 403 400 404 200 404  GET /api/skills/{personal}/versions
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills/{shared}/versions/{one}
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills/{shared}/diff
401 401 403 200 404 404 404 404 404 404 404 403 400 404 200 404  GET /api/skills/{deleted}/versions
401 401 403 200 404 200 404 404 200 200 404 403 400 404 200 404  GET /api/skills/{personal}/files
401 401 403 200 404 200 404 404 200 200 404 403 400 404 200 404  GET /api/skills/{personal}/files/{path}
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills/{edited}/files/{path}?version=1
401 401 403 200 404 404 404 404 404 404 404 403 400 404 200 404  GET /api/skills/{deleted}/files/{path}
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills/{shared}/archive
401 401 403 200 200 200 403 404 403 200 404 403 400 404 403 403  POST /api/skills/{edited}/rollback {"version":1}
401 401 403 403 404 200 404 404 403 200 404 403 400 404 403 403  POST /api/skills/{personal}/rollback {"version":1}
401 401 403 200 200 200 403 404 403 200 404 403 400 404 403 403  POST /api/skills/{deleted}/restore
401 401 403 200 200 200 403 404 403 200 404 403 400 404 403 403  PUT /api/skills/{edited}/labels/{label} {"version":1}
401 401 403 200 403 403 403 403 403 403 403 403 400 404 403 403  PUT /api/skills/{global}/labels/{label} {"version":1}
401 401 403 204 204 204 403 404 403 204 404 403 400 404 403 403  DELETE /api/skills/{edited}/labels/{label}
401 401 403 204 403 403 403 403 403 403 403 403 403 404 403 403  POST /api/skills/{edited}/erase {"versions":[1],"reason":"Audit"}
401 401 403 201 201 201 201 201 403 201 201 403 400 404 403 403  POST /api/skills/{followed}/fork {"slug":"{new}"}
401 401 403 200 403 403 403 403 403 403 403 403 400 200 200 403  GET /api/skills?asOf=9
401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  GET /api/skills?deleted=true
401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  GET /api/feed
401 401 403 200 403 403 403 403 403 403 403 403 403 200 200 403  GET /api/events
401 401 403 200 403 403 403 403 403 403 403 403 403 200 200 403  GET /api/audit/head
401 401 403 200 403 403 403 403 403 403 403 403 403 200 200 403  GET /api/audit/export
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/skills/{shared}/usage
401 401 403 200 404 200 404 404 200 200 404 403 400 404 200 404  GET /api/skills/{personal}/usage

401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  GET /api/review-rules
401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  GET /api/review-rules/global
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  PUT /api/review-rules/global {"approvals":0}
401 401 403 200 200 200 200 404 200 200 404 403 400 404 200 200  GET /api/review-rules/workspaces/{ws}
401 401 403 200 403 403 403 403 403 403 403 403 403 404 403 403  PUT /api/review-rules/workspaces/{ws} {"approvals":0}
401 401 403 201 201 201 403 404 403 201 404 403 400 404 403 403  POST /api/skills/{shared}/reviews {"version":1}
401 401 403 200 200 200 200 200 200 200 200 403 400 200 200 200  GET /api/reviews
401 401 403 200 200 200 404 404 200 200 404 403 400 404 200 404  GET /api/reviews/{review}
401 401 403 200 200 200 403 404 403 403 403 403 403 404 403 403  POST /api/reviews/{review}/approve
401 401 403 200 200 200 403 404 403 403 403 403 403 404 403 403  POST /api/reviews/{review}/reject
401 401 403 403 403 200 403 404 403 200 404 403 400 404 403 403  POST /api/reviews/{editorsReview}/withdraw

401 401 403 201 403 403 403 403 403 403 403 403 403 201 403 403  POST /api/webhooks {"url":"{receiver}","types":["OrgCreated"]}
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  GET /api/webhooks
401 401 403 200 403 403 403 403 403 403 403 403 403 404 403 403  GET /api/webhooks/{webhook}
401 401 403 200 403 403 403 403 403 403 403 403 403 404 403 403  POST /api/webhooks/{webhook}/test
401 401 403 204 403 403 403 403 403 403 403 403 403 404 403 403  DELETE /api/webhooks/{webhook}

401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  GET /api/subscriptions
401 401 200 403 403 403 403 403 403 403 403 403 403 403 403 403  GET /api/orgs/{org}/subscriptions
401 401 201 403 403 403 403 403 403 403 403 403 403 403 403 403  POST /api/orgs/{follower}/subscriptions {publisher}
401 401 204 403 403 403 403 403 403 403 403 403 403 403 403 403  DELETE /api/orgs/{follower}/subscriptions/{subscription}
401 401 204 403 403 403 403 403 403 403 403 403 403 403 403 403  DELETE /api/orgs/{subscribed}/subscriptions

401 401 403 200 200 200 200 200 200 200 200 200 400 200 200 200  GET /api/quota
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  GET /api/workspaces/{ws}/palette
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  GET /api/workspaces/{ws}/tools
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  POST /api/workspaces/{ws}/mcp {"jsonrpc":"2.0","id":1,"method":"prompts/list"}
401 401 403 400 400 400 400 404 400 400 404 400 400 404 400 400  GET /api/workspaces/{ws}/mcp
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  POST /api/workspaces/{ws}/stages {"history":[],"message":"Hi"}
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  POST /api/workspaces/{ws}/invoke {"message":"Hi"}
401 401 403 404 404 200 404 404 200 200 404 404 400 404 404 404  POST /api/workspaces/{ws}/invoke {"skillCall":{"slug":"acme-personal"}}
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  POST /api/workspaces/{ws}/invoke {"skillCall":{"slug":"acme-shared"}}
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  POST /api/workspaces/{ws}/invoke {"skillCall":{"slug":"acme-global"}}

401 401 403 200 200 200 200 200 200 200 200 200 400 200 200 200  POST /api/dlp/mask {"text":"Hi"}
401 401 403 200 200 200 200 404 200 200 404 200 400 404 200 200  POST /api/workspaces/{ws}/v1/chat/completions {"messages":[{"role":"user","content":"Hi"}]}
401 401 403 200 200 200 200 404 200 200 404 200 200 404 200 200  GET /api/workspaces/{ws}/v1/models
401 401 403 200 200 200 200 404 200 200 404 200 200 404 200 200  GET /api/workspaces/{ws}/v1/status
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  GET /api/dlp/policy
401 401 403 200 403 403 403 403 403 403 403 403 403 200 403 403  PUT /api/dlp/policy {}
401 401 403 200 403 403 403 403 403 403 403 403 403 400 403 403  POST /api/dlp/unmask {"sealed":"{sealed}","text":"[EMAIL_1]","reason":"Audit"}
`;

const CODES = { 400: 'invalid_request', 401: 'unauthenticated', 403: 'forbidden', 404: 'not_found' };

// Every name in this org starts with its id, so that one search finds any leak.
const ORG = 'acme';
const WS = 'acme-team';
const SHARED = { scope: 'workspace', workspaceId: WS };

let callers: Record<string, Http>;
/** An admin who is in no column, since having created a skill grants the right to delete it. */
let founder: Http;
/** How to subscribe to an org that shares one skill. */
let publisher: { url: string; key: string };
/** Its key issued none of the others, so every editor may approve what it writes. */
let author: Http;
let receiver: string;
let webhook: string | undefined;
let followed: string;
let names = 0;
const newName = () => `new-${++names}`;
const newSkill = async (author: Http, fields = {}) => (await createSkill(author, `acme-${newName()}`, fields)).id;
const newReview = async (asker: Http) => (await ask(asker, { id: await newSkill(author, SHARED), version: 1 })).id;
const newKey = async (body: object) => (await ok(founder.post('/api/keys', body))).id;
const subscribe = async (org: string) => (await ok(callers.opr.post(`/api/orgs/${org}/subscriptions`, publisher))).id;

const FIXTURES = {
  org: () => ORG,
  ws: () => WS,
  new: newName,
  draft: () => `"slug":"${newName()}","description":"","template":"Hi"`,
  personal: () => newSkill(callers.edi),
  shared: () => newSkill(founder, SHARED),
  global: () => newSkill(founder, { scope: 'global' }),
  editorsKey: () => newKey({ userId: 'acme-editor' }),
  serviceKey: () => newKey({ service: true, name: 'acme-chat' }),
  sealed: async () => (await ok(callers.edi.invoke('ana@example.com', WS))).sealed,
  catalog: async () => (await ok(founder.post('/api/catalogs', { workspaceId: WS }))).id,
  path: () => 'SKILL.md',
  one: () => 1,
  label: () => 'beta',
  followed: () => followed,
  follower: () => 'follower',
  publisher: () => JSON.stringify(publisher),
  subscription: () => subscribe('follower'),
  subscribed: () => subscribe('follower').then(() => 'follower'),
  review: () => newReview(author),
  editorsReview: () => newReview(callers.edi),
  receiver: () => receiver,
  async webhook() {
    // An org has room for few webhooks.
    if (webhook) await founder.delete(`/api/webhooks/${webhook}`);
    return (webhook = (await ok(founder.post('/api/webhooks', { url: receiver, types: ['OrgCreated'] }))).id);
  },
  async edited() {
    const id = await newSkill(founder, SHARED);
    await ok(founder.patch(`/api/skills/${id}`, { name: 'Edited' }));
    await ok(founder.put(`/api/skills/${id}/labels/beta`, { version: 2 }));
    return id;
  },
  async deleted() {
    const id = await newSkill(founder, SHARED);
    await ok(founder.delete(`/api/skills/${id}`));
    return id;
  },
  async group() {
    const group = newName();
    await ok(founder.put(`/api/groups/${group}`, { role: 'member' }));
    await ok(founder.put(`/api/workspaces/${WS}/groups/${group}`, { role: 'viewer' }));
    return group;
  },
  async member() {
    const userId = newName();
    await ok(founder.put(`/api/members/${userId}`, { role: 'member' }));
    await ok(founder.put(`/api/workspaces/${WS}/members/${userId}`, { role: 'viewer' }));
    return userId;
  },
};

beforeAll(async () => {
  // Any server will do as a webhook's receiver.
  receiver = (await startLlmServer()).url;
  const args = ['--rate-limit', '0', '--llm-url', receiver, '--webhook-hosts', new URL(receiver).host];
  const { operator } = await startServer({ args });
  const { admin, addMember, keyFor } = await createOrg(operator, 'enterprise', ORG);
  founder = admin;
  await ok(founder.put(`/api/workspaces/${WS}`, {}));
  await ok(founder.put('/api/members/acme-admin', { role: 'admin' }));
  const service = await keyFor({ service: true, name: 'acme-chat', guests: [WS] });
  callers = {
    non: operator.as(undefined),
    bad: operator.as(`skl_${ORG}_${'0'.repeat(48)}`),
    opr: operator,
    adm: await keyFor({ userId: 'acme-admin' }),
    own: await addMember('acme-owner', { [WS]: 'owner' }),
    edi: await addMember('acme-editor', { [WS]: 'editor' }),
    vie: await addMember('acme-viewer', { [WS]: 'viewer' }),
    out: await addMember('acme-outsider', { general: 'owner' }),
    rdo: await keyFor({ userId: 'acme-editor', readOnly: true }),
    sEd: service.with({ 'on-behalf-of': 'acme-editor' }),
    sAd: service.with({ 'on-behalf-of': 'acme-admin' }),
    sGu: service.with({ 'on-behalf-of': 'acme-guest' }),
    sNo: service,
    oth: (await createOrg(operator)).admin,
    aud: await addMember('acme-auditor', { [WS]: 'owner' }),
    sAu: service.with({ 'on-behalf-of': 'acme-auditor' }),
  };
  await ok(founder.put('/api/members/acme-auditor', { role: 'auditor' }));
  author = operator.as((await ok(operator.post(`/api/orgs/${ORG}/admin-keys`, { userId: 'acme-author' }))).key);
  await createSkill(callers.edi, 'acme-personal');
  await createSkill(founder, 'acme-shared', SHARED);
  await createSkill(founder, 'acme-global', { scope: 'global' });

  const sharer = (await createOrg(operator)).admin;
  await createSkill(sharer, 'acme-followed', { scope: 'global' });
  publisher = { url: sharer.url, key: sharer.key };
  await createOrg(operator, 'enterprise', 'follower');
  await subscribe(ORG);
  const arrived = async () => (await ok(founder.get('/api/skills?slug=acme-followed'))).items[0]?.id;
  followed = await vi.waitUntil(arrived, { timeout: 30_000 });
});

const [columns, ...lines] = TABLE.split('\n').flatMap((line) => (line === '' ? [] : [line.split(/ +/)]));
const rows = lines.map((words) => ({
  request: words.slice(columns.length).join(' '),
  expected: Object.fromEntries(columns.map((column, i) => [column, Number(words[i])])),
}));

async function fill(request: string) {
  for (const [mark, name] of request.matchAll(/\{(\w+)\}/g)) request = request.replace(mark, await FIXTURES[name]());
  return request.split(' ');
}

/** A write that changes nothing tells where the org's journal stands. */
const seq = async () => (await founder.put(`/api/workspaces/${WS}`, {})).headers.get('skillog-seq');

test.each(rows.map((row) => [row.request, row.expected] as const))('%s', async (request, expected) => {
  const statuses = {};
  for (const column of columns) {
    const [method, path, body] = await fill(request);
    const before = await seq();
    const { status, headers, text, body: answer } = await callers[column].send(method, path, body);
    statuses[column] = status;
    if (status >= 400) expect.soft((answer.error ?? answer).code, column).toBe(CODES[status]);
    if (status >= 400 || column === 'oth') {
      expect.soft(await seq(), `${column} changed the org`).toBe(before);
      expect.soft(text, `${column} learned of the org`).not.toContain(ORG);
    } else if (method !== 'GET' && !/\/(test|preview|invoke|stages|mask|completions|mcp)$/.test(path)) {
      expect.soft(headers.get('skillog-seq'), `${column} got no Skillog-Seq`).toMatch(/^\d+$/);
    }
  }
  expect(statuses).toEqual(expected);
});

test('the table has exactly the routes that /openapi.json has', async () => {
  const routeOf = (request: string) =>
    request
      .split(/[ ?]/, 2)
      .join(' ')
      .replaceAll(/\{\w+\}/g, '{}');
  const { paths } = await ok(callers.non.get('/openapi.json'));
  const documented = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method) => routeOf(`${method.toUpperCase()} ${path}`)),
  );
  expect(new Set(rows.map(({ request }) => routeOf(request)))).toEqual(new Set(documented));
});
