import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { Invocation } from '#client';
import { useSession } from '../session/session.js';
import type { Gateway, Message } from './gateway.js';

export interface Turn {
  typed: string;
  call: Invocation;
  /** The LLM's reply so far. It is absent if no LLM is chosen. */
  reply?: { text: string; error?: Error };
}

const messagesOf = ({ typed, reply }: Turn): Message[] => [
  { role: 'user', content: typed },
  ...(reply?.text ? [{ role: 'assistant', content: reply.text } as const] : []),
];

export function useConversation(workspaceId: string, gateway: Gateway, llm: string) {
  const { api } = useSession();
  const [turns, setTurns] = useState<Turn[]>([]);
  const [isReplying, setReplying] = useState(false);
  const streaming = useRef<AbortController>(null);
  const stop = () => streaming.current?.abort();
  useEffect(() => stop, []);

  async function streamReply(earlier: Turn[], turn: Turn) {
    const { signal } = (streaming.current = new AbortController());
    let text = '';
    const show = (error?: Error) => setTurns([...earlier, { ...turn, reply: { text, error } }]);
    setReplying(true);
    show();
    try {
      await gateway.chat(llm, [...earlier, turn].flatMap(messagesOf), signal, (more) => {
        text += more;
        show();
      });
    } catch (error) {
      if (!signal.aborted) show(error as Error);
    }
    setReplying(false);
  }

  const sending = useMutation({
    async mutationFn(typed: string) {
      // Sending back the latest `sealed` gives a value the same mask in every turn.
      const sealed = turns.findLast(({ call }) => call.sealed !== null)?.call.sealed;
      const turn = { typed, call: await api.calls.invoke(workspaceId, { message: typed, sealed }) };
      setTurns([...turns, turn]);
      if (llm !== '') void streamReply(turns, turn);
    },
  });
  return { turns, sending, isReplying, stop, clear: () => setTurns([]) };
}
