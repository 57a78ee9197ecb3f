import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useSession } from '../session/session.js';
import { Field, Form, Input } from '../ui/form.js';
import { Card, Empty } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { CodeBlock } from '../ui/text.js';

export function Unmask() {
  const { api } = useSession();
  const [text, setText] = useState('');
  const [sealed, setSealed] = useState('');
  const [reason, setReason] = useState('');
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => api.dlp.unmask({ text, sealed: sealed.trim(), reason }),
    gcTime: 0,
  });
  return (
    <div className="split">
      <Card title="Unmask a text">
        <Form className="padded stack" onSubmit={() => mutate()}>
          <Field label="Masked text">
            <textarea
              required
              rows={4}
              placeholder="Write to [EMAIL_1]"
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </Field>
          <Field label="Sealed originals" hint="The “sealed” value of the call that masked it.">
            <Input required className="mono" value={sealed} onChange={setSealed} />
          </Field>
          <Field label="Reason" hint="It goes into the journal with your name. The text does not.">
            <Input required value={reason} onChange={setReason} />
          </Field>
          <ErrorNotice error={error} />
          <div className="row end">
            <button className="primary" disabled={isPending}>
              Unmask and record
            </button>
          </div>
        </Form>
      </Card>
      <Card title="Original">
        {data ? (
          <div className="padded">
            <CodeBlock text={data.text} />
          </div>
        ) : (
          <Empty icon="layers" title="Nothing unmasked">
            The original shows here until you leave this page.
          </Empty>
        )}
      </Card>
    </div>
  );
}
