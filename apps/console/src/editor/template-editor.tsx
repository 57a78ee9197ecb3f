import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from 'react';
import { parseTemplate } from '#template';
import { type Diagnostic, inlineDiagnostics, placeholders, setDiagnostics, theme } from './decorations.js';

export interface TemplateControls {
  goToLine: (line: number) => void;
  /** Puts a backslash before each `{{name}}`, as an edit that can be undone. */
  keepAsText: (name: string) => void;
}

interface Props {
  ref?: Ref<TemplateControls>;
  text: string;
  diagnostics?: Diagnostic[];
  /** The editor is read-only if this is not given. */
  onChange?: (text: string) => void;
}

const undoHistory = new Compartment();

/** Replaces selected text. Chrome would carry its look over in an inline style, which our CSP forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    const { state } = editor;
    if (inputType !== 'insertText' || data === null || state.readOnly || state.selection.main.empty) return false;
    editor.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

export function TemplateEditor({ ref, text, diagnostics, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const isReadOnly = onChange === undefined;
  const currentText = useEffectEvent(() => text);
  const emit = useEffectEvent((typed: string) => onChange?.(typed));
  /** Texts passed to `onChange`. One may return as `text` late, and must not undo new typing. */
  const emitted = useRef(new Set<string>());

  useEffect(() => {
    if (host.current === null) return;
    // Outside a shadow root CodeMirror adds a <style> element, which our CSP forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const extensions = [
      [
        lineNumbers(),
        undoHistory.of(history()),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
      ],
      [theme, placeholders, inlineDiagnostics, placeholder('Translate to {{language}}: {{input}}')],
      typingOverSelection,
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of({ 'aria-label': 'Template', tabindex: '0' }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (!transactions.some((change) => change.docChanged && !change.isUserEvent('load'))) return;
        // CodeMirror normalizes line endings, so a template that used CRLF must get them back.
        const typed = state.doc.sliceString(0, undefined, currentText().includes('\r\n') ? '\r\n' : '\n');
        emitted.current.add(typed);
        emit(typed);
      }),
    ];
    const editor = (view.current = new EditorView({ doc: currentText(), extensions, root, parent: root }));
    return () => editor.destroy();
  }, [isReadOnly]);

  useEffect(() => {
    const editor = view.current;
    if (editor === null) return;
    if (editor.state.doc.eq(editor.state.toText(text))) emitted.current.clear();
    else if (!emitted.current.has(text)) {
      // This text may be a colleague's. The history starts anew, so that Ctrl+Z cannot take their change back.
      const changes = { from: 0, to: editor.state.doc.length, insert: text };
      editor.dispatch({ changes, userEvent: 'load', effects: undoHistory.reconfigure([]) });
      editor.dispatch({ effects: undoHistory.reconfigure(history()) });
    }
  }, [text]);

  useEffect(() => {
    view.current?.dispatch({
      effects: setDiagnostics.of(diagnostics?.filter(({ path }) => path === 'template') ?? []),
    });
  }, [diagnostics]);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      const editor = view.current;
      if (editor === null) return;
      const { from } = editor.state.doc.line(Math.min(line, editor.state.doc.lines));
      editor.focus();
      editor.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    },
    keepAsText(name) {
      const changes = parseTemplate(view.current?.state.doc.toString() ?? '').flatMap((part) =>
        part.kind === 'placeholder' && part.name === name ? { from: part.start, insert: '\\' } : [],
      );
      view.current?.dispatch({ changes, annotations: isolateHistory.of('full') });
    },
  }));

  return <div ref={host} />;
}
