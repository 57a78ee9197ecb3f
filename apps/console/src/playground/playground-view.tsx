import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { Input, Select } from '../ui/form.js';
import { Empty, PageHeader } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { Composer } from './composer.js';
import { Gateway } from './gateway.js';
import { Stages } from './stages.js';
import { useConversation } from './use-conversation.js';
import './playground.css';

export default function PlaygroundView() {
  const { workspaces } = useSession().me;
  const query = useQueryParams();
  const workspace = workspaces.find(({ id }) => id === query('workspace')) ?? workspaces[0];
  if (workspace) return <Playground key={workspace.id} workspaceId={workspace.id} />;
  return (
    <>
      <PageHeader title="Playground" />
      <Empty icon="workspace" title="You are in no workspace">
        Skills are called in a workspace. An admin creates one, and adds its members, under Admin → Workspaces.
      </Empty>
    </>
  );
}

function Playground({ workspaceId }: { workspaceId: string }) {
  const { bearer, me } = useSession();
  const query = useQueryParams();
  const [text, setText] = useState(query('skill') && `/${query('skill')} `);
  const gateway = new Gateway(bearer, workspaceId);
  const llms = useQuery({
    queryKey: ['llms', workspaceId],
    queryFn: () => gateway.listLlms(),
    refetchOnWindowFocus: false,
  });
  const llm = query('llm') || (llms.data?.[0] ?? '');
  const chooseLlm = (name: string) => setQuery({ llm: name });
  const { turns, sending, isReplying, stop, clear } = useConversation(workspaceId, gateway, llm);
  const isBusy = sending.isPending || isReplying;
  useEffect(() => {
    scrollTo(0, document.body.scrollHeight);
  }, [turns.length, isReplying]);

  // The box is cleared only on success, so that the user can correct a refused message.
  const send = () => sending.mutate(text, { onSuccess: () => setText((now) => (now === text ? '' : now)) });

  return (
    <>
      <PageHeader title="Playground" lead="See each stage between what you type and what an LLM reads.">
        <Select
          aria-label="Workspace"
          value={workspaceId}
          options={me.workspaces.map(({ id, name }) => [id, name] as const)}
          onChange={(workspace) => setQuery({ workspace })}
        />
        {llms.data?.length ? (
          <Select aria-label="LLM" value={llm} options={[...new Set([...llms.data, llm])]} onChange={chooseLlm} />
        ) : (
          (llms.data ?? llms.error) && (
            <Input aria-label="LLM" placeholder="LLM name" value={llm} onChange={chooseLlm} />
          )
        )}
        <button disabled={isBusy || turns.length === 0} onClick={clear}>
          Clear
        </button>
      </PageHeader>
      <ErrorNotice error={llms.error} onRetry={() => void llms.refetch()} />
      <div className="turns stack">
        {turns.length === 0 && (
          <Empty icon="slash" title="Call a skill">
            Type <code>/</code> to see what you can call here. Put an e-mail address or a card number in the text to see
            it masked.
            {llms.data === null && (
              <>
                {' '}
                To get an LLM’s reply too, start Skillog with <code>--llm-url</code>.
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
        <ErrorNotice error={sending.error} />
        <Composer workspaceId={workspaceId} text={text} isBusy={isBusy} onChange={setText} onSend={send} />
      </div>
    </>
  );
}
