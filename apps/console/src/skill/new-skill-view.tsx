import { Editor } from '../editor/editor.js';
import { QuotaMeter } from '../skills/quota.js';
import { PageHead } from '../ui/headings.js';

export default function NewSkillView() {
  return (
    <>
      <PageHead title="New skill" lead="Write a prompt once, and call it from any chat as a slash command.">
        <QuotaMeter />
      </PageHead>
      <Editor />
    </>
  );
}
