// @ts-check
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseCall, SkillogClient } from 'skillog/client';
import { startSkillog } from 'skillog/testing';
import { Conversation } from './chat.js';

test('a guest calls a skill, and the model never sees their address', async (t) => {
  const skillog = await startSkillog();
  t.after(() => skillog.stop());
  await skillog.client.skills.create({
    slug: 'invite',
    description: 'Write an invitation',
    template: 'Write an invitation for {{who}}',
    inputSchema: { type: 'object', properties: { who: { type: 'string' } }, required: ['who'] },
    scope: 'global',
  });
  const { key } = await skillog.client.keys.create({ service: true, name: 'chat', guests: [skillog.workspace] });
  assert(key);
  const guest = new SkillogClient({ url: skillog.url, key }).onBehalfOf('guest-1');

  let seen = '';
  const conversation = new Conversation(guest, skillog.workspace, async (messages) => {
    seen = JSON.stringify(messages);
    return 'Sent to [EMAIL_1].';
  });
  assert.equal(await conversation.say('/invite ana@example.com'), 'Sent to ana@example.com.');
  assert.match(await conversation.say('/invite'), /who/);
  await conversation.say('And to bo@example.org');
  assert.match(seen, /invitation for \[EMAIL_1\].*And to \[EMAIL_2\]/);
  assert.doesNotMatch(seen, /@example/);

  const palette = await guest.calls.palette(skillog.workspace).all();
  assert.deepEqual(parseCall('/invite the team', palette), {
    skillCall: { slug: 'invite', params: { who: 'the team' }, fromText: true },
  });
});
