import { queryOptions, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { Input, Select } from '../ui/form.js';
import { Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import type { Gateway } from './gateway.js';

/** The gateway waits minutes for an LLM server. The user is told after this long, and the request goes on. */
const SLOW_MS = 4000;

/** The LLMs on offer, and the one to ask: the `chosen` one, or else the first. */
export function useLlms(gateway: Gateway, chosen: string) {
  const cache = useQueryClient();
  // Every workspace has the same LLMs.
  const list = queryOptions({ queryKey: ['llms'], queryFn: ({ signal }) => gateway.listLlms(signal) });
  const { data: names, error, isPending } = useQuery({ ...list, refetchOnWindowFocus: false });
  const [attempt, setAttempt] = useState(0);
  const [slowAttempt, setSlowAttempt] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setSlowAttempt(attempt), SLOW_MS);
    return () => clearTimeout(timer);
  }, [attempt]);
  const isSlow = isPending && slowAttempt === attempt;
  const llmAmong = (listed: typeof names) => (listed === null ? '' : chosen || (listed?.[0] ?? ''));

  /** Waits a little for a list that is still loading, so that a quick first message gets a reply too. */
  async function untilChosen(): Promise<string> {
    if (!isPending || isSlow) return llmAmong(names);
    const patience = new Promise<undefined>((resolve) => setTimeout(resolve, SLOW_MS));
    return llmAmong(await Promise.race([cache.query(list).catch(() => undefined), patience]));
  }
  function retry() {
    setAttempt(attempt + 1);
    void cache.resetQueries(list);
  }
  return { names, llm: llmAmong(names), error, isSlow, untilChosen, retry };
}

type Llms = ReturnType<typeof useLlms>;

/** A menu of the LLMs, or a field for a name if the LLM server lists none. */
export function LlmPicker({ llms, onChange }: { llms: Llms; onChange: (name: string) => void }) {
  const { names, llm, error, isSlow } = llms;
  if (names?.length) {
    return <Select aria-label="LLM" value={llm} options={[...new Set([...names, llm])]} onChange={onChange} />;
  }
  if (!names && !error && !isSlow) return null;
  return <Input aria-label="LLM" placeholder="LLM name" value={llm} onChange={onChange} />;
}

export function LlmListNotice({ llms: { names, error, isSlow, retry } }: { llms: Llms }) {
  if (error) return <ErrorNotice error={error} onRetry={retry} />;
  if (!isSlow && names?.length !== 0) return null;
  return (
    <Notice tone="warning" action={<button onClick={retry}>Try again</button>}>
      {isSlow ? 'The LLM server has not listed its LLMs yet.' : 'The LLM server lists no LLMs.'} You can type the name
      of one at the top of the page.
    </Notice>
  );
}
