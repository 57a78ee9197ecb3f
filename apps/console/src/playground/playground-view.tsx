import { useEffect } from 'react';
import { isAdmin } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { Select } from '../ui/form.js';
import { Empty, NotFound, PageHeader } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { Composer, focusMessageBox } from './composer.js';
import { useHeldConversation } from './conversation.js';
import { Gateway } from './gateway.js';
import { LlmListNotice, LlmPicker, useLlms } from './llms.js';
import { ReplyPane } from './reply-pane.js';
import { Stages } from './stages.js';
import { TriedSkillNotice, useCommandFromAddress } from './tried-skill.js';
import { useFollowEnd } from './use-follow-end.js';
import { useTurns } from './use-turns.js';
import './playground.css';

export default function PlaygroundView() {
  const ids = useSession().me.workspaces.map(({ id }) => id);
  const last = useHeldConversation().conversation.workspaceId;
  const workspaceId = useQueryParams()('workspace') || (ids.includes(last) ? last : ids[0]);
  if (workspaceId !== undefined)
    return ids.includes(workspaceId) ? <Playground workspaceId={workspaceId} /> : <NotFound />;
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
  const session = useSession();
  const { conversation, change } = useHeldConversation();
  const { turns, unsent, activity, refusal } = conversation;
  const chosenLlm = useQueryParams()('llm') || conversation.llm;
  useEffect(() => change(() => ({ workspaceId, llm: chosenLlm })), [workspaceId, chosenLlm, change]);
  useCommandFromAddress();

  const gateway = new Gateway(session, workspaceId);
  const llms = useLlms(gateway, chosenLlm);
  const { send, retryLast, stop, clear } = useTurns(gateway, llms.untilChosen);
  const followEnd = useFollowEnd(turns);
  const isBusy = activity !== 'idle';

  /** Each of these buttons is disabled or removed by its own action, and the user's next step is to type. */
  const thenType = (action: () => void) => () => {
    action();
    followEnd();
    focusMessageBox();
  };
  function chooseLlm(llm: string) {
    change(() => ({ llm }));
    setQuery({ llm });
  }

  return (
    <>
      <PageHeader title="Playground" lead="See each stage between what you type and what an LLM reads.">
        <Select
          aria-label="Workspace"
          value={workspaceId}
          options={session.me.workspaces.map(({ id, name }) => [id, name] as const)}
          onChange={(workspace) => setQuery({ workspace })}
        />
        <LlmPicker llms={llms} onChange={chooseLlm} />
        <button disabled={isBusy || turns.length === 0} onClick={thenType(clear)}>
          Clear
        </button>
      </PageHeader>
      <div className="turns stack">
        {turns.length === 0 && <Introduction hasLlmServer={llms.names !== null} />}
        {turns.map((turn, index) => {
          const isLast = index === turns.length - 1;
          return (
            <Stages key={index} turn={turn} before={turns[index - 1]} isElsewhere={turn.workspaceId !== workspaceId}>
              {(turn.exchange ?? llms.names !== null) && (
                <ReplyPane
                  reply={turn.exchange?.reply}
                  isReplying={isLast && activity === 'replying'}
                  onRetry={isLast && !isBusy && llms.llm !== '' ? thenType(retryLast) : undefined}
                />
              )}
            </Stages>
          );
        })}
      </div>
      <div className="dock stack tight">
        <LlmListNotice llms={llms} />
        <TriedSkillNotice workspaceId={workspaceId} />
        <ErrorNotice error={refusal} />
        <Composer
          workspaceId={workspaceId}
          text={unsent}
          activity={activity}
          onChange={(unsent) => change(() => ({ unsent }))}
          onSend={thenType(send)}
          onStop={thenType(stop)}
        />
      </div>
    </>
  );
}

function Introduction({ hasLlmServer }: { hasLlmServer: boolean }) {
  const { me } = useSession();
  const wayToReplies = isAdmin(me) ? (
    <>
      To get an LLM’s reply too, start Skillog with <code>--llm-url</code>.
    </>
  ) : (
    'No LLM is connected, so there is no reply.'
  );
  return (
    <Empty icon="slash" title="Call a skill">
      Type <code>/</code> to see what you can call here. Put an e-mail address or a card number in the text to see it
      masked. {!hasLlmServer && wayToReplies}
    </Empty>
  );
}
