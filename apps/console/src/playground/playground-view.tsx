import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useSession } from '../session/session.js';
import { setQuery, useAddress } from '../shell/navigation.js';
import { Failure } from '../ui/failure.js';
import { Input, Select } from '../ui/form.js';
import { PageHead } from '../ui/headings.js';
import { Empty } from '../ui/states.js';
import { Composer } from './composer.js';
import { Gateway } from './gateway.js';
import { Stages } from './stages.js';
import { useConversation } from './use-conversation.js';
import './playground.css';

export default function PlaygroundView() {
  const { workspaces } = useSession().me;
  const { query } = useAddress();
  const workspace = workspaces.find(({ id }) => id === query('workspace')) ?? workspaces[0];
  if (workspace) return <Playground key={workspace.id} workspaceId={workspace.id} />;
  return (
    <>
      <PageHead title="Playground" />
      <Empty icon="workspace" title="You are in no workspace">
        Skills are called in a workspace. An admin creates one, and adds its members, under Admin → Workspaces.
      </Empty>
    </>
  );
}

function Playground({ workspaceId }: { workspaceId: string }) {
  const { key, me } = useSession();
  const { query } = useAddress();
  const [text, setText] = useState(query('skill') && `/${query('skill')} `);
  const gateway = new Gateway(key, workspaceId);
  const models = useQuery({
    queryKey: ['models', workspaceId],
    queryFn: () => gateway.models(),
    refetchOnWindowFocus: false,
  });
  const model = query('model') || (models.data?.[0] ?? '');
  const { turns, sending, isReplying, stop, clear } = useConversation(workspaceId, gateway, model);
  const isBusy = sending.isPending || isReplying;
  useEffect(() => {
    scrollTo(0, document.body.scrollHeight);
  }, [turns.length, isReplying]);

  // A message that is refused stays in the box, to be mended.
  const send = () => sending.mutate(text, { onSuccess: () => setText((now) => (now === text ? '' : now)) });

  return (
    <>
      <PageHead title="Playground" lead="See each stage between what you type and what a model reads.">
        <Select
          aria-label="Workspace"
          value={workspaceId}
          options={me.workspaces.map(({ id, name }) => [id, name] as const)}
          onChange={(workspace) => setQuery({ workspace })}
        />
        {models.data?.length ? (
          <Select
            aria-label="Model"
            value={model}
            options={[...new Set([...models.data, model])]}
            onChange={(model) => setQuery({ model })}
          />
        ) : (
          (models.data ?? models.error) && (
            <Input
              aria-label="Model"
              placeholder="Model name"
              value={model}
              onChange={(model) => setQuery({ model })}
            />
          )
        )}
        <button disabled={isBusy || turns.length === 0} onClick={clear}>
          Clear
        </button>
      </PageHead>
      <Failure error={models.error} onRetry={() => void models.refetch()} />
      <div className="turns stack">
        {turns.length === 0 && (
          <Empty icon="slash" title="Call a skill">
            Type <code>/</code> to see what you can call here. Put an e-mail address or a card number in the text to see
            it masked.
            {models.data === null && (
              <>
                {' '}
                To get a model’s reply too, start Skillog with <code>--llm-url</code>.
              </>
            )}
          </Empty>
        )}
        {turns.map((turn, index) => (
          <Stages key={index} turn={turn} isReplying={isReplying && index === turns.length - 1} />
        ))}
      </div>
      <div className="dock stack tight">
        {isReplying && (
          <div className="row end">
            <button onClick={stop}>Stop the reply</button>
          </div>
        )}
        <Failure error={sending.error} />
        <Composer workspaceId={workspaceId} text={text} isBusy={isBusy} onChange={setText} onSend={send} />
      </div>
    </>
  );
}
