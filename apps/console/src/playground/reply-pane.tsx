import { Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import type { Reply } from './conversation.js';

const NOT_ASKED: Reply = { text: '', shortfall: 'No LLM was chosen, so this message got no reply.' };

interface Props {
  reply: Reply | undefined;
  isReplying: boolean;
  /** Only the last turn can be taken again, since later ones build on a reply. */
  onRetry: (() => void) | undefined;
}

export function ReplyPane({ reply: { text, shortfall, error } = NOT_ASKED, isReplying, onRetry }: Props) {
  return (
    <div className="reply" role="log" aria-label="Reply" aria-busy={isReplying}>
      <h3>Reply</h3>
      {text ? <p>{text}</p> : isReplying && <p className="muted">Waiting for the LLM…</p>}
      {shortfall && (
        <Notice tone="warning" action={onRetry && <button onClick={onRetry}>Try again</button>}>
          {shortfall}
        </Notice>
      )}
      <ErrorNotice error={error ?? null} onRetry={onRetry} />
    </div>
  );
}
