/** What the page needs of an editor. The build takes plain.ts where CodeMirror is not installed. */
export interface Editor {
  code(): string;
  /** Starts on other code, with nothing to undo. This is not a change. */
  open(code: string): void;
  /** Replaces all the code, as a change that can be undone. */
  replace(code: string): void;
  /** Puts whole lines before the line of the cursor. */
  insert(lines: string): void;
  /** Marks the line of an error, counted from 1, until the next change. */
  markLine(line: number | undefined): void;
  /** Takes the cursor and the focus to the end of a line, and brings it into view. */
  goToLine(line: number): void;
}

export type CreateEditor = (parent: HTMLElement, onChange: (code: string) => void) => Editor;
