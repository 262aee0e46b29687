// Fetches the sandbox's files, which every new worker needs again.

const downloads = new Map<string, Promise<ArrayBuffer>>();
/** The files of which the browser's own cache may hold a bad copy. */
const damaged = new Set<string>();

/** Fetches a file of the site once, unless that fails. */
export function download(path: string): Promise<ArrayBuffer> {
  let content = downloads.get(path);
  if (!content) {
    content = fetch(path, { cache: damaged.has(path) ? "reload" : "default" }).then((response) => {
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return response.arrayBuffer();
    });
    content.catch(() => downloads.delete(path));
    downloads.set(path, content);
  }
  return content;
}

/** Has a file fetched anew, as what came was something else, such as a network's login page. */
export function discardDownload(path: string): void {
  downloads.delete(path);
  damaged.add(path);
}
