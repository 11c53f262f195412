/** Shader text, to read or to edit. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A class for a line, which counts from 1, and a remark at its end. */
export interface LineMark {
  line: number;
  class: string;
  remark?: string;
}

interface Props {
  text: string;
  isAssembly?: boolean;
  marks?: LineMark[];
  /** The line to keep in sight. */
  focus?: number;
  /** Without it, the text cannot be edited. */
  onEdit?: (text: string) => void;
  onApply?: () => void;
  onLine?: (line: number) => void;
}

const setOf = (words: string[]): Record<string, boolean> => Object.fromEntries(words.map((word) => [word, true]));
const KEYWORDS =
  "break case cbuffer const continue default discard do else flat for highp if in inout layout lowp mediump out " +
  "precision readonly register return shared static struct switch uniform buffer while writeonly";
const TYPES =
  /^(void|(bool|u?int|float|double|half)(\d+_t|[1-4](x[1-4])?)?|\w{0,3}vec[2-4]|d?mat[2-4](x[2-4])?|[iu]?(sampler|image|texture)(\dD|Cube|Buffer)\w*)$/;

const SOURCE = StreamLanguage.define(
  clike({
    name: "shader",
    keywords: setOf(KEYWORDS.split(" ")),
    atoms: setOf(["true", "false"]),
    types: (word: string) => TYPES.test(word),
    hooks: { "#": (stream: { skipToEnd: () => void }) => (stream.skipToEnd(), "meta") },
  }),
);

const ASSEMBLY_TOKENS = {
  comment: /^;.*/,
  string: /^"([^"\\]|\\.)*"?/,
  keyword: /^Op\w+/,
  typeName: /^%\w+/,
  number: /^-?\d[\w.+-]*/,
};
const ASSEMBLY = StreamLanguage.define({
  token(stream) {
    const token = Object.entries(ASSEMBLY_TOKENS).find(([, pattern]) => stream.match(pattern));
    if (!token) stream.match(/^(\w+|.)/);
    return token?.[0] ?? null;
  },
});

const setMarks = StateEffect.define<DecorationSet>();
const marksField = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((it) => it.is(setMarks))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function Code(props: Props): JSX.Element {
  const { text, isAssembly, marks, focus } = props;
  const isEditable = !!props.onEdit;
  const [parent, view, latest] = [useRef<HTMLDivElement>(null), useRef<EditorView | null>(null), useRef(props)];
  latest.current = props;

  useLayoutEffect(() => {
    const apply = { key: "Mod-Enter", run: () => (latest.current.onApply?.(), true) };
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        highlightSelectionMatches(),
        indentUnit.of("    "),
        isAssembly ? ASSEMBLY : SOURCE,
        syntaxHighlighting(classHighlighter),
        marksField,
        keymap.of([apply, indentWithTab, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorState.readOnly.of(!isEditable),
        EditorView.editable.of(!props.onLine),
        props.onLine ? EditorView.lineWrapping : [],
        EditorView.contentAttributes.of({ "aria-label": "Shader text" }),
        EditorView.updateListener.of((it) => it.docChanged && latest.current.onEdit?.(it.state.doc.toString())),
        EditorView.domEventHandlers({
          click: (event, { state }) => {
            latest.current.onLine?.(state.doc.lineAt(editor.posAtCoords(event, false)).number);
          },
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [isAssembly, isEditable]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(text))) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
  }, [text]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const { doc } = editor.state;
    const start = (line: number): number => doc.line(Math.max(1, Math.min(line, doc.lines))).from;
    const decorations = (marks ?? []).map(({ line, remark, ...mark }) =>
      Decoration.line({ class: mark.class, attributes: remark ? { "data-remark": remark } : {} }).range(start(line)),
    );
    editor.dispatch({ effects: setMarks.of(Decoration.set(decorations, true)) });
    if (focus) editor.dispatch({ effects: EditorView.scrollIntoView(start(focus), { yMargin: 120 }) });
  }, [marks, focus]);

  return <div class="code" ref={parent} />;
}
