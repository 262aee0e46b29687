import { formatBytes } from "../output/format.js";
import type { LoadOptions } from "../sandbox/api.js";
import { ask } from "./worker-client.js";

/** Decides which options a file's preview offers. The reader itself goes by the content. */
export type FileKind = "image" | "archive" | "array" | "text";

function kindOf({ name, type }: File): FileKind {
  if (type.startsWith("image/")) return "image";
  const extension = /\.(npy|npz|mtx)(\.gz|\.bz2)?$/i.exec(name)?.[1]?.toLowerCase();
  if (!extension) return "text";
  return extension === "npz" ? "archive" : "array";
}

/** A photo starts in colour, at a size that any device computes with and `show` can draw. */
const imageOptions: LoadOptions = { channels: "rgb", maxSide: 1024 };

/** A file that the page holds, and how the visitor chose to read it. */
export class AddedFile {
  readonly name: string;
  readonly kind: FileKind;
  /** Tells this version of the file from others. */
  readonly version: string;
  /** A copy, as soon as that is made: a browser refuses to read a file that has changed on disk since it was picked. */
  file: File;
  options: LoadOptions;
  readonly #copied: Promise<void>;
  #members: string[] | undefined;

  /** `options` are those of the file's last version, if the page had one. */
  constructor(file: File, options?: LoadOptions) {
    const { name, type, size, lastModified } = file;
    this.name = name;
    this.kind = kindOf(file);
    this.version = `${formatBytes(size)}, saved ${new Date(lastModified).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" })}`;
    this.file = file;
    this.options = options ?? (this.kind === "image" ? imageOptions : {});
    this.#copied = file.arrayBuffer().then((bytes) => {
      this.file = new File([bytes], name, { type, lastModified });
    });
  }

  /** Waits for the copy, and returns the arrays of an archive. If there is a choice, the options then name one. */
  async members(): Promise<string[]> {
    await this.#copied.catch((cause: unknown) => {
      throw new Error(`the browser cannot read it, as happens with a folder or a file of gigabytes: ${(cause as Error).message}`, { cause });
    });
    const members = (this.#members ??= this.kind === "archive" ? await ask("memberNames", this.file) : []);
    if (!members.includes(this.options.member ?? "")) this.options = { ...this.options, member: members.length > 1 ? members[0] : undefined };
    return members;
  }
}
