// Makes and finds elements. Strings only ever become text nodes, never markup.

/** Returns the page's element with an id. */
export function byId<E extends Element>(id: string, kind: new () => E): E {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** Returns a new HTML element. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Returns a new SVG element. */
export function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Returns a button. */
export function button(label: string, onclick: () => void, properties: Partial<HTMLButtonElement> = {}): HTMLButtonElement {
  return html("button", { type: "button", onclick, ...properties }, label);
}

/** Shows a text in an element, and hides the element while it has none. */
export function say(element: HTMLElement, text: string): void {
  element.textContent = text;
  element.hidden = !text;
}
