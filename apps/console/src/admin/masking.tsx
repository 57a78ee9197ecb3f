import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useSession } from '../session/session.js';
import { Field, useDebounced } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { CodeBlock, pluralize, SealedOriginals } from '../ui/text.js';
import { PolicyForm } from './policy-form.js';

export function Masking() {
  const { api } = useSession();
  const query = useQuery({ queryKey: ['policy'], queryFn: () => api.dlp.versionedPolicy() });
  return (
    <QueryResult query={query}>
      {(saved) => (
        <div className="split">
          <PolicyForm saved={saved} />
          <MaskingTest />
        </div>
      )}
    </QueryResult>
  );
}

function MaskingTest() {
  const { api } = useSession();
  const [typed, setTyped] = useState('');
  const text = useDebounced(typed);
  const query = useQuery({
    queryKey: ['mask', text],
    queryFn: () => api.calls.mask({ text }),
    enabled: text !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <Card title="Try it">
      <div className="padded stack">
        <Field label="Text to mask" hint="It is checked against the saved policy, and not stored.">
          <textarea
            rows={5}
            placeholder="Write to ana@example.com about card 4111 1111 1111 1111"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        {text !== '' && (
          <QueryResult query={query}>
            {({ text, findings, sealed }) =>
              query.isSuccess && (
                <section className="stack tight" aria-label="Masked text">
                  <CodeBlock text={text} masks={findings} />
                  <div className="row spread">
                    <span className="small muted">{pluralize(findings.length, 'finding')}</span>
                    <SealedOriginals sealed={sealed} />
                  </div>
                </section>
              )
            }
          </QueryResult>
        )}
      </div>
    </Card>
  );
}
