/** Draws one kind of output. It is updated in place, so that an animation keeps the pointer and the focus. */
export interface View<Content> {
  readonly element: HTMLElement;
  update(content: Content): void;
}
