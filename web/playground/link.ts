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
  return /^v\d+(=|%(25)*3d)/i.test(fragment);
}

/** Returns the fragment that holds the code. */
export async function encodeLink(code: string): Promise<string> {
  const text = new Blob([code]);
  if (text.size > maxCodeBytes) throw new Error(tooLarge);
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Returns the code in a fragment, and the fragment as it was made. It rejects with a message for the visitor. */
export async function decodeLink(received: string): Promise<{ code: string; fragment: string }> {
  if (received.length > 2 * maxCodeBytes) throw new Error(tooLarge);
  // Mail programs escape characters, sometimes twice, and break long lines. What follows the base64 is the sentence around the link.
  const unescaped = received.replace(/%(?:25)*([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const base64 = /^v1=([\w+/-]*)/.exec(unescaped.replace(/\s/g, ""))?.[1];
  if (base64 === undefined) throw new Error("it was made by a newer playground");
  for (const candidate of possibleEndings(base64.replaceAll("+", "-").replaceAll("/", "_"))) {
    const code = await unpack(candidate).catch(() => null);
    if (code === undefined) throw new Error(tooLarge);
    if (code !== null) return { code, fragment: `v1=${candidate}` };
  }
  throw new Error("it is damaged, or was cut short");
}

/**
 * "-" and "_" are both base64url and punctuation, so chat programs take the sentence's
 * into a link, or leave the link's own last one out. The checksum tells which is right.
 */
function possibleEndings(base64url: string): string[] {
  const punctuation = /[-_]*$/.exec(base64url.slice(-3))?.[0] ?? "";
  const shortened = Array.from(punctuation, (_, i) => base64url.slice(0, -1 - i));
  return [base64url, ...shortened, `${base64url}-`, `${base64url}_`];
}

async function unpack(base64url: string): Promise<string | undefined> {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  return inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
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
