// Gives the stub fs of wasm_exec.js standard streams, and files in memory:
// package testing captures the output of an Example through a temporary file.
export function addFiles(fs, print) {
  const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
  const files = new Map();
  const descriptors = [null, null, null];
  const missing = () => Object.assign(new Error("no such file"), { code: "ENOENT" });
  const numbers = ["dev", "ino", "nlink", "uid", "gid", "rdev", "blksize", "blocks", "atimeMs", "mtimeMs", "ctimeMs"];
  const blankStat = { ...Object.fromEntries(numbers.map((name) => [name, 0])), mode: 0o100600, isDirectory: () => false };

  Object.assign(fs.constants, constants);
  fs.writeSync = (fd, bytes) => {
    print(fd, bytes);
    return bytes.length;
  };
  fs.open = (path, flags, mode, done) => {
    if (flags & constants.O_CREAT && (!files.has(path) || flags & constants.O_TRUNC)) files.set(path, []);
    if (!files.has(path)) return done(missing());
    done(null, descriptors.push({ content: files.get(path), position: 0 }) - 1);
  };
  fs.close = (fd, done) => done(null);
  fs.unlink = (path, done) => done(files.delete(path) ? null : missing());
  fs.fstat = (fd, done) => done(null, { ...blankStat, size: descriptors[fd]?.content.length ?? 0 });
  fs.write = (fd, bytes, offset, length, position, done) => {
    const file = descriptors[fd];
    if (!file) return done(null, fs.writeSync(fd, bytes.subarray(offset, offset + length)));
    const start = position ?? file.position;
    for (let i = 0; i < length; i++) file.content[start + i] = bytes[offset + i];
    if (position === null) file.position += length;
    done(null, length);
  };
  fs.read = (fd, bytes, offset, length, position, done) => {
    const file = descriptors[fd];
    if (!file) return done(null, 0);
    const start = position ?? file.position;
    const part = file.content.slice(start, start + length);
    bytes.set(part, offset);
    if (position === null) file.position += part.length;
    done(null, part.length);
  };
}
