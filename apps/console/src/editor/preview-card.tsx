import { Field, Select } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { CodeBlock, CopyButton, pluralize } from '../ui/text.js';
import type { Diagnostic } from './decorations.js';
import { type Parameter, textOf } from './parameters.js';
import type { usePreview } from './use-preview.js';

type PreviewState = ReturnType<typeof usePreview>;

export function PreviewCard({ title = 'Test', query, parameters, ...form }: PreviewState & { title?: string }) {
  return (
    <Card title={title} actions={<span className="small muted">As you type, and not masked</span>}>
      <div className="padded stack">
        {parameters.map((parameter) => (
          <TestField key={parameter.name} parameter={parameter} {...form} />
        ))}
        <QueryResult query={query}>
          {({ preview, diagnostics, faults }) => (
            <>
              <Diagnostics diagnostics={faults} />
              {preview ? (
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
              ) : (
                faults.length === 0 && (
                  <p className="muted">
                    {diagnostics.length > 0
                      ? 'Mend the errors to see the compiled prompt.'
                      : 'The compiled prompt appears here as you write.'}
                  </p>
                )
              )}
            </>
          )}
        </QueryResult>
      </div>
    </Card>
  );
}

function TestField({ parameter, texts, setText }: { parameter: Parameter } & Pick<PreviewState, 'texts' | 'setText'>) {
  const { name, type, schema, description, defaultValue, isRequired } = parameter;
  const text = texts.get(name) ?? '';
  const choices = Array.isArray(schema.enum) ? schema.enum.map(textOf) : type === 'boolean' && ['true', 'false'];
  const hint = textOf(defaultValue) || (['array', 'object'].includes(type) ? `A JSON ${type}` : '');
  const isNumber = type === 'number' || type === 'integer';
  return (
    <Field label={name} hint={description}>
      {choices ? (
        <Select
          value={text}
          options={[['', hint ? `Default (${hint})` : 'Choose…'], ...choices.filter(Boolean)]}
          onChange={(text) => setText(name, text)}
        />
      ) : (
        <textarea
          rows={isRequired && !isNumber ? 2 : 1}
          inputMode={isNumber ? 'decimal' : 'text'}
          placeholder={hint}
          value={text}
          onChange={(event) => setText(name, event.target.value)}
        />
      )}
    </Field>
  );
}

export function Diagnostics({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return diagnostics.map(({ tone, path, line, message }, index) => (
    <Notice key={index} tone={tone}>
      {path && (
        <strong>
          {path.replace('inputSchema.properties.', '')}
          {line !== undefined && `, line ${line}`}:{' '}
        </strong>
      )}
      {message}
    </Notice>
  ));
}
