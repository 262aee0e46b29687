// The format of shared links. People store them, so every version must open for ever.
//
// Version 1: the fragment is "v1=", then the code in UTF-8, compressed as zlib
// (whose checksum reveals damage), in base64url without padding. The version
// also promises the names that the code may call.

/** The size of the largest code that a link holds, in bytes. */
export const maxCodeBytes = 256 * 1024;

const tooLarge = `a link holds at most ${maxCodeBytes / 1024} KiB of code`;

/** Reports whether a fragment, without its "#", claims to be a shared link of any version. */
export function isLink(fragment: string): boolean {
  return /^v\d+=/.test(fragment);
}

/** Returns the fragment that holds the code. */
export async function encodeLink(code: string): Promise<string> {
  const text = new Blob([code]);
  if (text.size > maxCodeBytes) throw new Error(tooLarge);
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Returns the code in a fragment, or rejects with a message for the visitor. */
export async function decodeLink(fragment: string): Promise<string> {
  if (!fragment.startsWith("v1=")) throw new Error("it was made by a newer playground");
  if (fragment.length > 2 * maxCodeBytes) throw new Error(tooLarge);
  let code: string | undefined;
  try {
    const binary = atob(fragment.slice("v1=".length).replaceAll("-", "+").replaceAll("_", "/"));
    code = await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
  } catch (cause) {
    throw new Error("it is damaged, or was cut short", { cause });
  }
  if (code === undefined) throw new Error(tooLarge);
  return code;
}

/** Returns the text, or undefined as soon as it proves too large. */
async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<string | undefined> {
  // A piece may grow a thousandfold before it can be counted, so they are small.
  const pieceBytes = 1024;
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (at < packed.length) controller.enqueue(packed.subarray(at, (at += pieceBytes)));
      else controller.close();
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let [text, size] = ["", 0];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > maxCodeBytes) {
      await reader.cancel();
      return undefined;
    }
    text += decoder.decode(read.value, { stream: true });
  }
  return text + decoder.decode();
}
