// @ts-check
import { SkillogError } from 'skillog/client';

/** One user's conversation. It keeps what the model may see apart from what the user sees. */
export class Conversation {
  /** @type {{role: 'user' | 'assistant', content: string}[]} */
  #context = [];
  /** @type {Map<string, string>} */
  #originals = new Map();
  /** @type {string | null} */
  #sealed = null;

  /**
   * @param {import('skillog/client').UserClient} user `client.onBehalfOf(userId)`, from a service key's client
   * @param {string} workspace
   * @param {(messages: {role: string, content: string}[]) => Promise<string>} askModel
   */
  constructor(user, workspace, askModel) {
    this.user = user;
    this.workspace = workspace;
    this.askModel = askModel;
  }

  /** @param {string} message as typed @returns {Promise<string>} what to show the user */
  async say(message) {
    let answer;
    try {
      // Every message goes through Skillog, not only those that start with a slash, so that every one is masked.
      answer = await this.user.calls.invoke(this.workspace, { message, sealed: this.#sealed, reveal: true });
    } catch (error) {
      const isForTheUser = error instanceof SkillogError && ['invalid_params', 'dlp_blocked'].includes(error.code);
      if (isForTheUser) return error.message;
      throw error;
    }
    this.#sealed = answer.sealed;
    for (const { mask, value } of answer.masks) this.#originals.set(mask, value ?? mask);

    const content = answer.kind === 'skill' ? answer.context.content : answer.maskedMessage;
    this.#context.push({ role: 'user', content });
    const reply = await this.askModel([...this.#context]);
    this.#context.push({ role: 'assistant', content: reply });
    return reply.replace(/\[\w+\]/g, (mask) => this.#originals.get(mask) ?? mask);
  }
}
