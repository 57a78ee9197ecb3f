import type { ChatMessage } from '#client';
import { useSession } from '../session/session.js';
import { isRefusal } from '../ui/queries.js';
import { type Reply, type Turn, useHeldConversation } from './conversation.js';
import type { Gateway } from './gateway.js';

const messagesOf = ({ typed, exchange }: Turn): ChatMessage[] => [
  { role: 'user', content: typed },
  ...(exchange?.reply.text ? [{ role: 'assistant', content: exchange.reply.text } as const] : []),
];

/** The server names a blocked message by its index. It can be an earlier one, if the policy has changed since. */
function refusalOf(error: Error, earlier: Turn[]): Error {
  const [fault] = (isRefusal(error, 'dlp_blocked') && error.problem.errors) || [];
  if (!fault?.path.startsWith('messages[')) return error;
  if (fault.path.startsWith(`messages[${earlier.flatMap(messagesOf).length}]`)) return new Error(fault.message);
  return new Error(
    'An earlier message holds a value that the org’s policy now blocks. Clear the conversation to go on.',
  );
}

/** Sends messages. A turn goes on when the user leaves the view. `chosenLlm` gives '' if there is no LLM to ask. */
export function useTurns(gateway: Gateway, chosenLlm: () => Promise<string>) {
  const { api } = useSession();
  const { conversation, change, runningRef } = useHeldConversation();
  const { turns, unsent } = conversation;
  const { workspaceId } = gateway;

  /** Puts a new turn after `earlier`. `onAccepted` is called unless Skillog refuses the message. */
  async function takeTurn(earlier: Turn[], typed: string, signal: AbortSignal, onAccepted?: () => void) {
    const show = (turn: Pick<Turn, 'call' | 'exchange'>) =>
      change(() => ({ turns: [...earlier, { typed, workspaceId, ...turn }] }));
    const llm = await chosenLlm();
    if (llm === '') {
      // Sending back the latest `sealed` gives a value the same mask in every turn.
      const sealed = earlier.findLast(({ call }) => call.sealed !== null)?.call.sealed;
      show({ call: await api.calls.invoke(workspaceId, { message: typed, sealed }, { signal }) });
      onAccepted?.();
      return;
    }

    const history = earlier.flatMap(messagesOf);
    const { invocation: call, ...sent } = await api.calls.stages(workspaceId, { history, message: typed }, { signal });
    let text = '';
    const showReply = (ending?: Omit<Reply, 'text'>) =>
      show({ call, exchange: { ...sent, reply: { text, ...ending } } });
    showReply();
    onAccepted?.();
    change(() => ({ activity: 'replying' }));
    try {
      const shortfall = await gateway.chat(llm, [...history, { role: 'user', content: typed }], signal, (more) => {
        text += more;
        showReply();
      });
      showReply({ shortfall });
    } catch (error) {
      showReply(signal.aborted ? { shortfall: 'You stopped this reply.' } : { error: error as Error });
    }
  }

  function start(earlier: Turn[], typed: string, onAccepted?: () => void) {
    if (runningRef.current) return;
    const { signal } = (runningRef.current = new AbortController());
    change(() => ({ activity: 'masking', refusal: null }));
    void takeTurn(earlier, typed, signal, onAccepted)
      .catch((error: unknown) =>
        change(() => ({ refusal: signal.aborted ? null : refusalOf(error as Error, earlier) })),
      )
      .finally(() => {
        runningRef.current = null;
        change(() => ({ activity: 'idle' }));
      });
  }

  /** A refused message stays in the box to be corrected, and so does whatever was typed after Send. */
  const removeFromBox = () =>
    change((now) => ({
      unsent: now.unsent.startsWith(unsent) ? now.unsent.slice(unsent.length) : now.unsent,
      tried: undefined,
    }));

  return {
    send: () => start(turns, unsent, removeFromBox),
    retryLast: () => start(turns.slice(0, -1), turns.at(-1)?.typed ?? ''),
    stop: () => runningRef.current?.abort(),
    clear: () => change(() => ({ turns: [], refusal: null })),
  };
}
