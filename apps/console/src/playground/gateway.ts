import { createParser } from 'eventsource-parser';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

interface ResponseBody {
  error?: { message: string };
  detail?: string;
  choices?: { delta?: { content?: string | null } }[];
}

/** Calls the chat gateway. It speaks OpenAI's protocol, which `SkillogClient` does not cover. */
export class Gateway {
  constructor(
    private readonly bearer: () => Promise<string>,
    private readonly workspaceId: string,
  ) {}

  /** The names of the LLMs on offer, or null if Skillog has no LLM server. */
  async listLlms(): Promise<string[] | null> {
    const { configured } = (await (await this.send('status')).json()) as { configured: boolean };
    if (!configured) return null;
    const { data = [] } = (await (await this.send('models')).json()) as { data?: { id: string }[] };
    return data.map(({ id }) => id);
  }

  async chat(llm: string, messages: Message[], signal: AbortSignal, onText: (text: string) => void): Promise<void> {
    const body = JSON.stringify({ model: llm, messages, stream: true });
    const response = await this.send('chat/completions', { method: 'POST', body, signal });
    const parser = createParser({
      onEvent({ data }) {
        if (data === '[DONE]') return;
        const { error, choices } = JSON.parse(data) as ResponseBody;
        if (error) throw new Error(error.message);
        onText(choices?.[0]?.delta?.content ?? '');
      },
    });
    await response.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
  }

  private async send(route: string, init?: RequestInit): Promise<Response> {
    const headers = { Authorization: `Bearer ${await this.bearer()}` };
    const response = await fetch(`/api/workspaces/${this.workspaceId}/v1/${route}`, { ...init, headers });
    if (response.ok) return response;
    const { error, detail } = (await response.json().catch(() => ({}))) as ResponseBody;
    throw new Error(error?.message ?? detail ?? `The chat gateway answered HTTP ${response.status}.`);
  }
}
