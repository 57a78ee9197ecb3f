import { fieldTitle, type Skill } from '#client';
import { TemplateEditor } from '../editor/template-editor.js';
import { VersionFiles } from '../files/file-browser.js';
import { FrontMatterCard } from '../files/front-matter.js';
import { Card } from '../ui/layout.js';
import { CodeBlock, CopyButton } from '../ui/text.js';

/** All the content of one version, to read. */
export function VersionContent({ shown, isUnfolded = false }: { shown: Skill; isUnfolded?: boolean }) {
  const { name, description, template, inputSchema, defaultParams, strict, tags } = shown;
  const fields = Object.entries({ name, description, tags, inputSchema, defaultParams, strict });
  const text = fields.map(([field, value]) => `${fieldTitle(field)}: ${JSON.stringify(value, null, 2)}`).join('\n');
  return (
    <>
      <Card title="Template" actions={<CopyButton text={template} label="Copy the template" />}>
        <TemplateEditor text={template} />
      </Card>
      <FrontMatterCard skill={shown} />
      <VersionFiles skill={shown} />
      <details className="card padded other-fields" open={isUnfolded}>
        <summary>The other fields of this version</summary>
        <CodeBlock text={text} />
      </details>
    </>
  );
}
