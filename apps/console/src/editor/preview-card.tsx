import { Field, Select } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { CodeBlock, CopyButton, pluralize } from '../ui/text.js';
import { GrowingText } from './growing-text.js';
import { bindText, type Parameter, parametersOf, roundingOf, textOf } from './parameters.js';
import type { usePreview } from './use-preview.js';

type PreviewState = ReturnType<typeof usePreview>;

export function PreviewCard({ title = 'Test', query, ...form }: PreviewState & { title?: string }) {
  const { draft, callText } = form;
  return (
    <Card title={title} actions={<span className="small muted">As you type, and not masked</span>}>
      <div className="padded stack">
        <SlashCallField {...form} />
        {callText === undefined &&
          parametersOf(draft).map((parameter) => <TestField key={parameter.name} parameter={parameter} {...form} />)}
        <QueryResult query={query}>
          {({ preview, diagnostics, faults }) => {
            if (faults.length > 0) {
              return (
                <Notice tone="danger">
                  {faults.map(({ path, message }, index) => (
                    <p key={index}>
                      {path && <strong>{path}: </strong>}
                      {message}
                    </p>
                  ))}
                </Notice>
              );
            }
            if (preview === undefined) {
              return (
                <p className="muted">
                  {diagnostics.length > 0
                    ? 'Mend the errors to see the compiled prompt.'
                    : 'The compiled prompt appears here as you write.'}
                </p>
              );
            }
            return (
              <section className="stack tight" aria-label="Compiled prompt">
                <div className="row spread">
                  <h3>Compiled prompt</h3>
                  <span className="row small muted">
                    about {pluralize(preview.context.tokens, 'token')} in context
                    <CopyButton text={preview.prompt} label="Copy the prompt" />
                  </span>
                </div>
                <CodeBlock text={preview.prompt} />
              </section>
            );
          }}
        </QueryResult>
      </div>
    </Card>
  );
}

function SlashCallField({ draft, call, callText, setCall }: Omit<PreviewState, 'query'>) {
  const binding = callText === undefined ? undefined : bindText(draft, callText);
  const given = Object.entries(binding && 'params' in binding ? binding.params : {});
  const hasParameters = parametersOf(draft).length > 0;
  const command = `/${draft.slug || 'slug'}`;
  return (
    <div className="stack tight">
      <Field
        label="Slash call"
        hint={hasParameters && !binding && 'Try a call as in a chat, or give each value below.'}
      >
        <GrowingText placeholder={hasParameters ? `${command} some text` : command} value={call} onChange={setCall} />
      </Field>
      {given.length > 0 && (
        <ul className="small muted" aria-label="What the call gives">
          {given.map(([name, value]) => (
            <li key={name} className="clipped">
              <code>{name}</code> gets “{value}”
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function TestField({ parameter, texts, setText }: { parameter: Parameter } & Pick<PreviewState, 'texts' | 'setText'>) {
  const { name, type, description, defaultValue, isRequired } = parameter;
  const text = texts.get(name) ?? '';
  const listed = parameter.choices?.map(textOf) ?? (type === 'boolean' ? ['true', 'false'] : undefined);
  const hint = textOf(defaultValue) || (['array', 'object'].includes(type) ? `A JSON ${type}` : '');
  const isNumber = type === 'number' || type === 'integer';
  return (
    <Field label={name} hint={roundingOf(text, parameter) ?? description}>
      {listed ? (
        <Select
          value={text}
          // A value that was typed before the choices changed is still sent, so it must still be shown.
          options={[['', hint ? `Default (${hint})` : 'Choose…'], ...new Set([...listed, text].filter(Boolean))]}
          onChange={(text) => setText(name, text)}
        />
      ) : (
        <textarea
          rows={(isRequired && !isNumber) || hint.includes('\n') ? 2 : 1}
          inputMode={isNumber ? 'decimal' : 'text'}
          placeholder={hint}
          value={text}
          onChange={(event) => setText(name, event.target.value)}
        />
      )}
    </Field>
  );
}
