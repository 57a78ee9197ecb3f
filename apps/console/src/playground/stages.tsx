import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ScopeBadge } from '../skills/badges.js';
import { Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { CodeBlock, pluralize, SealedOriginals } from '../ui/text.js';
import type { Turn } from './use-conversation.js';

export function Stages({ turn: { typed, call, reply }, isReplying }: { turn: Turn; isReplying: boolean }) {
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
        <SealedOriginals sealed={sealed} />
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
                <CodeBlock text={call.context.content} masks={masks} />
              </Stage>
            </>
          )}
        </div>
        {call.stale && (
          <Notice tone="warning">This answer may be out of date: the server is behind the journal.</Notice>
        )}
        {warnings.map(({ message }, index) => (
          <Notice key={index} tone="warning">
            {message}
          </Notice>
        ))}
        {reply && (
          <div className="reply" role="log" aria-label="Reply" aria-busy={isReplying}>
            <h3>Reply</h3>
            <p>{reply.text || (isReplying && <span className="muted">Waiting for the LLM…</span>)}</p>
            <ErrorNotice error={reply.error ?? null} />
          </div>
        )}
      </div>
    </article>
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
