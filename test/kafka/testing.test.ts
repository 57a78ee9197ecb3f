import { expect, it, onTestFinished } from 'vitest';
import { startSkillog } from '../../apps/cli/src/testing/index.js';
import { draft } from '../support/org.js';
import { brokers, describeKafka } from './broker.js';

describeKafka('skillog/testing', () => {
  it('runs on a broker', async () => {
    const { client, workspace, stop } = await startSkillog({ kafka: brokers });
    onTestFinished(stop);
    await client.skills.create(draft('echo'));
    expect(await client.calls.invoke(workspace, { message: '/echo hi' })).toMatchObject({ prompt: 'echo: hi' });
  });
});
