// Keeps a folder of Pyodide's, which is only in memory, in IndexedDB.
// Each tab writes only the files that it has changed, so none undoes another's work.

const STAMP = ".stamp"; // changes with every write, to tell a tab that another has been here

function awaited(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

export class Store {
  constructor(FS, folder, name) {
    // `stored` has each file's inode. Python saves by replacing a file, which gives it a new one.
    Object.assign(this, { FS, folder, name, stored: new Map(), stamp: null });
    FS.mkdirTree(folder);
  }

  // False if the browser would not have it. The next call tries again.
  async using(mode, work) {
    try {
      if (!this.database) {
        const opening = indexedDB.open(this.name, 1);
        opening.onupgradeneeded = () => opening.result.createObjectStore("files");
        this.database = await awaited(opening);
        this.database.onversionchange = () => this.database.close();
      }
      await work(this.database.transaction("files", mode).objectStore("files"));
      return true;
    } catch {
      this.database?.close();
      this.database = null;
      return false;
    }
  }

  // By each file's path in the folder. Everybody but the browser's first person has a folder inside.
  inodes(inside = "", found = new Map()) {
    this.FS.mkdirTree(this.folder); // Deleting the last person deletes it.
    for (const name of this.FS.readdir(`${this.folder}/${inside}`).filter((name) => name[0] !== ".")) {
      const { ino, mode } = this.FS.stat(`${this.folder}/${inside}${name}`);
      if (this.FS.isDir(mode)) this.inodes(`${inside}${name}/`, found);
      else found.set(inside + name, ino);
    }
    return found;
  }

  // The files that have been written or deleted here, and not yet in the database.
  changes(now = this.inodes()) {
    const names = new Set([...now.keys(), ...this.stored.keys()]);
    return [...names].filter((name) => now.get(name) !== this.stored.get(name));
  }

  // Take up what other tabs, and earlier visits, have written.
  async pull() {
    this.works = await this.using("readonly", async (files) => {
      const stamp = await awaited(files.get(STAMP));
      if (stamp === this.stamp) return;
      const [names, contents] = await Promise.all([awaited(files.getAllKeys()), awaited(files.getAll())]);
      const ours = new Set([STAMP, ...this.changes()]);
      for (const name of [...this.stored.keys()].filter((name) => !ours.has(name))) {
        this.FS.unlink(`${this.folder}/${name}`);
        this.stored.delete(name);
      }
      for (const [index, name] of names.entries()) {
        if (ours.has(name)) continue;
        this.FS.mkdirTree(`${this.folder}/${name}`.replace(/\/[^/]*$/, ""));
        this.FS.writeFile(`${this.folder}/${name}`, contents[index]);
        this.stored.set(name, this.FS.stat(`${this.folder}/${name}`).ino);
      }
      this.stamp = stamp;
    });
  }

  // Resolves to whether all is safe.
  async push() {
    const now = this.inodes();
    const changed = this.changes(now);
    if (!changed.length) return this.works;
    return this.using("readwrite", async (files) => {
      const [before, stamp] = [files.get(STAMP), Math.random()];
      for (const name of changed) {
        if (now.has(name)) files.put(this.FS.readFile(`${this.folder}/${name}`), name);
        else files.delete(name);
      }
      files.put(stamp, STAMP);
      await awaited(files.transaction);
      this.stored = now;
      this.stamp = before.result === this.stamp ? stamp : null;
    });
  }
}
