import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { ScopeBadge } from '../skills/badges.js';
import { Notice } from '../ui/layout.js';
import { CodeBlock, pluralize, SealedOriginals } from '../ui/text.js';
import type { Turn } from './conversation.js';

interface Props {
  turn: Turn;
  /** The turn before this one. */
  before: Turn | undefined;
  /** The turn was taken in another workspace than the one that is chosen now. */
  isElsewhere: boolean;
  children: ReactNode;
}

export function Stages({ turn, before, isElsewhere, children }: Props) {
  const { typed, workspaceId, call, exchange } = turn;
  const { masks, sealed, warnings } = call;
  return (
    <article className="card turn">
      <div className="card-head row spread">
        {call.kind === 'skill' ? (
          <h2 className="row">
            <Link className="slug" to={`/skills/${call.skill.id}/versions/${call.skill.version}`}>
              /{call.skill.slug}
            </Link>
            <span className="badge">v{call.skill.version}</span>
            <ScopeBadge skill={call.skill} />
          </h2>
        ) : (
          <h2>
            An ordinary message <span className="badge">no skill was called</span>
          </h2>
        )}
        <div className="row">
          {isElsewhere && <span className="small muted">Sent in {workspaceId}</span>}
          <SealedOriginals sealed={sealed} />
        </div>
      </div>
      <div className="padded stack">
        <div className="columns">
          <Stage title="As typed">
            <CodeBlock text={typed} />
          </Stage>
          <Stage title="Masked" figure={pluralize(masks.length, 'mask')}>
            <CodeBlock text={call.maskedMessage ?? ''} masks={masks} />
          </Stage>
          {call.kind === 'skill' && (
            <>
              <Stage title="Compiled">
                <CodeBlock text={call.prompt} masks={masks} />
              </Stage>
              <Stage title="Context entry" figure={`${call.context.role} · ${pluralize(call.context.tokens, 'token')}`}>
                <CodeBlock text={exchange?.messages.at(-1)?.content ?? call.context.content} masks={masks} />
              </Stage>
            </>
          )}
        </div>
        {call.stale && (
          <Notice tone="warning">
            This answer may be out of date: the server has not caught up with the latest changes.
          </Notice>
        )}
        {warnings.map(({ message }, index) => (
          <Notice key={index} tone="warning">
            {message}
          </Notice>
        ))}
        {exchange && before && <EarlierMessages exchange={exchange} before={before} />}
        {children}
      </div>
    </article>
  );
}

/**
 * The LLM gets the whole conversation with each message, masked and compiled anew. So it can get an earlier
 * message in another form than that message's own stages show.
 */
function EarlierMessages({ exchange, before }: { exchange: NonNullable<Turn['exchange']>; before: Turn }) {
  const [isOpen, setOpen] = useState(false);
  const earlier = exchange.messages.slice(0, -1);
  const hasChanged = before.exchange?.messages.some(({ content }, index) => content !== earlier[index]?.content);
  return (
    <details className="earlier" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="small muted">
        The LLM also got {pluralize(earlier.length, 'earlier message')}{' '}
        {hasChanged && <span className="badge warning">changed since the last turn</span>}
      </summary>
      {isOpen &&
        earlier.map(({ role, content }, index) => (
          <div key={index}>
            <h3>{role === 'user' ? 'You' : 'The LLM'}</h3>
            <CodeBlock text={content} masks={exchange.masks} />
          </div>
        ))}
    </details>
  );
}

function Stage({ title, figure, children }: { title: string; figure?: string; children: ReactNode }) {
  return (
    <div className="stage" role="group" aria-label={title}>
      <div className="row spread">
        <h3>{title}</h3>
        <span className="small muted">{figure}</span>
      </div>
      {children}
    </div>
  );
}
