import { expect, onTestFinished, test, vi } from 'vitest';
import { Masker } from '#dlp';
import { Conversation } from './conversation.js';

test('a long conversation lets other work in between its messages', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  const masker = new Masker();
  let masksMeanwhile;
  setImmediate(() => (masksMeanwhile = masker.masks.length));

  const messages = ['a@example.com', 'b@example.com'].map((content) => ({ role: 'system', content }));
  const { body } = await new Conversation(undefined, masker).prepare({ messages });
  expect(masksMeanwhile).toBe(1);
  expect(JSON.parse(body).messages.map(({ content }) => content)).toEqual(['[EMAIL_1]', '[EMAIL_2]']);
});
