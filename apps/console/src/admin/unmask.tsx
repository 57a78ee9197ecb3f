import { useState } from 'react';
import { useSession } from '../session/session.js';
import { Field, Form, Input } from '../ui/form.js';
import { Card, Empty, Notice } from '../ui/layout.js';
import { ErrorNotice, useWrite } from '../ui/queries.js';
import { CodeBlock, listSome } from '../ui/text.js';

export function Unmask() {
  const { api } = useSession();
  const [text, setText] = useState('');
  const [sealed, setSealed] = useState('');
  const [reason, setReason] = useState('');
  const { mutate, data, error, isPending } = useWrite(async () => {
    const result = await api.dlp.unmask({ text, sealed: sealed.trim(), reason });
    return { unknownMasks: [], ...result, isUnchanged: result.text === text };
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
          <Field label="Sealed originals" hint="They come with the answer of the call that masked the text.">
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
          <div className="padded stack">
            {(data.isUnchanged || data.unknownMasks.length > 0) && (
              <Notice tone="warning">
                {data.isUnchanged && 'Nothing was unmasked. '}
                {data.unknownMasks.length > 0
                  ? `The sealed originals do not hold ${listSome(data.unknownMasks)}. They may be from another call.`
                  : 'The text has no mask that stands for a value.'}
              </Notice>
            )}
            <CodeBlock text={data.text} masks={data.unknownMasks.map((mask) => ({ mask }))} />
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
