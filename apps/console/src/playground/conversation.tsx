import { createContext, type ReactNode, type RefObject, use, useCallback, useEffect, useRef, useState } from 'react';
import type { Invocation, Stages } from '#client';

export interface Reply {
  text: string;
  /** Why the reply is not a whole, streamed answer, if the LLM or the user ended it so. */
  shortfall?: string | undefined;
  error?: Error;
}

export interface Turn {
  typed: string;
  workspaceId: string;
  call: Invocation;
  /** What the LLM got, and its reply so far. It is absent if no LLM was chosen. */
  exchange?: Omit<Stages, 'invocation'> & { reply: Reply };
}

export interface Conversation {
  turns: Turn[];
  /** The text in the message box. */
  unsent: string;
  activity: 'idle' | 'masking' | 'replying';
  /** Why the last message could not be sent. */
  refusal: Error | null;
  /** The last choices, for a return by a link that names none. */
  workspaceId: string;
  llm: string;
  /** The skill whose "Try it" wrote the command in the message box. */
  tried?: { id: string; slug: string } | undefined;
}

const EMPTY: Conversation = { turns: [], unsent: '', activity: 'idle', refusal: null, workspaceId: '', llm: '' };

interface Held {
  conversation: Conversation;
  change: (changesTo: (now: Conversation) => Partial<Conversation>) => void;
  /** Cancels the turn that is under way. It is null if there is none. */
  runningRef: RefObject<AbortController | null>;
}

const HeldContext = createContext<Held | null>(null);

const askFirst = (event: Event) => event.preventDefault();

/**
 * Holds the playground's conversation while other views are open, until the user signs out. The text is
 * unmasked, so it is never stored: browsers write even session storage to disk. A reload asks first instead.
 */
export function ConversationHolder({ children }: { children: ReactNode }) {
  const [conversation, setConversation] = useState(EMPTY);
  const runningRef = useRef<AbortController>(null);
  useEffect(() => () => runningRef.current?.abort(), []);

  const hasWork = conversation.turns.length > 0 || conversation.unsent.trim() !== '';
  useEffect(() => {
    if (hasWork) addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [hasWork]);

  const change = useCallback<Held['change']>(
    (changesTo) => setConversation((now) => ({ ...now, ...changesTo(now) })),
    [],
  );
  return <HeldContext value={{ conversation, change, runningRef }}>{children}</HeldContext>;
}

export function useHeldConversation(): Held {
  const held = use(HeldContext);
  if (held === null) throw new Error('The playground needs a ConversationHolder');
  return held;
}
