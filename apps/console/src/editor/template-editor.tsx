import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef } from 'react';
import { placeholders, type Remark, remarksAtLines, setRemarks, theme } from './decorations.js';

interface Props {
  text: string;
  remarks?: Remark[];
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
}

export function TemplateEditor({ text, remarks, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const isReadOnly = onChange === undefined;
  const currentText = useEffectEvent(() => text);
  const report = useEffectEvent((typed: string) => onChange?.(typed));
  /** Texts that came from here. One may come back after further typing, and must not undo that. */
  const reported = useRef(new Set<string>());

  useEffect(() => {
    if (host.current === null) return;
    // Only in a shadow root does CodeMirror do without a <style> element, which the content security policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const extensions = [
      [lineNumbers(), history(), keymap.of([...defaultKeymap, ...historyKeymap]), EditorView.lineWrapping],
      [theme, placeholders, remarksAtLines, placeholder('Translate to {{language}}: {{input}}')],
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of({ 'aria-label': 'Template', tabindex: '0' }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (!transactions.some((change) => change.docChanged && !change.isUserEvent('load'))) return;
        // CodeMirror forgets how lines ended, and one keystroke must not change them all.
        const typed = state.doc.sliceString(0, undefined, currentText().includes('\r\n') ? '\r\n' : '\n');
        reported.current.add(typed);
        report(typed);
      }),
    ];
    const editor = (view.current = new EditorView({ doc: currentText(), extensions, root, parent: root }));
    return () => editor.destroy();
  }, [isReadOnly]);

  useEffect(() => {
    const editor = view.current;
    if (editor === null) return;
    if (editor.state.doc.eq(editor.state.toText(text))) reported.current.clear();
    else if (!reported.current.has(text)) {
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text }, userEvent: 'load' });
    }
  }, [text]);

  useEffect(() => {
    view.current?.dispatch({ effects: setRemarks.of(remarks?.filter(({ path }) => path === 'template') ?? []) });
  }, [remarks]);

  return <div ref={host} />;
}
