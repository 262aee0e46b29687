import { byId } from "./dom.js";
import { encodeLink } from "./link.js";

/** Shows the link that holds some code, and copies it. It rejects if there can be none. */
export async function share(code: string): Promise<void> {
  const [field, note] = [byId("link", HTMLInputElement), byId("link-note", HTMLElement)];
  field.value = new URL(`#${await encodeLink(code)}`, location.href).href;
  note.textContent = "Copy the link.";
  byId("share-dialog", HTMLDialogElement).showModal();
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    note.textContent = "The link is copied.";
  } catch {
    // Without the clipboard, the link is there and selected.
  }
}
