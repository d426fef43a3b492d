// Records in IndexedDB, kept in step between tabs.
//
// A record is never overwritten. Each save adds it under a new key and deletes the key that this tab
// last saw, so two tabs that save at once leave both versions. A save reads nothing first, and so is
// committed at once, even if the page is being reloaded.

const DATABASE = "tilelab";
const RECORDS = "workspace";

/** @typedef {{id: string, key?: string, conflict?: boolean}} Stored */

/** Later ones sort later. */
export function uniqueKey() {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))]
    .map((part) => part.toString(36))
    .join("-");
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Dispatches "change" when another tab saves, and "status" when `unsaved` may have changed.
 * @template {Stored} R */
export class Store extends EventTarget {
  /** By id. @type {Map<string, R>} */
  records = new Map();
  /** The ids of those that exist only in this tab's memory. @type {Set<string>} */
  unsaved = new Set();
  /** @type {IDBDatabase | null} */
  #database = null;
  #tabs = new BroadcastChannel(DATABASE);
  /** By id, the key that is known to be on disk. @type {Map<string, string>} */
  #written = new Map();

  async load() {
    try {
      const opening = indexedDB.open(DATABASE, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(RECORDS, { keyPath: "key" });
      this.#database = await resultOf(opening);
      const reading = this.#database.transaction(RECORDS).objectStore(RECORDS).getAll();
      const loaded = resultOf(reading).then((added) => this.#receive({ added, removed: [] }));
      this.#tabs.onmessage = ({ data }) => loaded.then(() => this.#receive(data));
      await loaded;
    } catch {
      // Storage is turned off. Each save then fails, and says so.
    }
  }

  /** @param {{added: R[], removed: string[]}} change */
  #receive({ added, removed }) {
    const gone = new Set(removed);
    for (const { id, key } of this.records.values())
      if (gone.has(`${key}`)) this.records.delete(id);
    for (const record of added) {
      const rival = this.records.get(record.id) ?? record;
      const [older, newer] = `${rival.key}` < `${record.key}` ? [rival, record] : [record, rival];
      const copy =
        older.key === newer.key ? [] : [{ ...older, id: `${older.key}`, conflict: true }];
      for (const kept of [newer, ...copy]) {
        this.records.set(kept.id, kept);
        this.#written.set(kept.id, `${kept.key}`);
      }
    }
    this.dispatchEvent(new Event("change"));
  }

  /** Resolves to whether the change reached the disk. In memory it is made at once.
   * @param {R[]} changed @param {R[]} deleted @returns {Promise<boolean>} */
  async save(changed, deleted = []) {
    const ids = [...changed, ...deleted].map(({ id }) => id);
    // An earlier save may still be under way, or may have failed.
    const keys = ids.flatMap((id) => [this.records.get(id)?.key, this.#written.get(id)]);
    const removed = keys.filter((key) => key !== undefined);
    const added = changed.map((record) => ({ ...record, key: uniqueKey() }));
    for (const { id } of deleted) this.records.delete(id);
    for (const record of added) this.records.set(record.id, record);
    try {
      await this.#write(added, removed);
    } catch {
      for (const { id } of added) this.unsaved.add(id);
      this.dispatchEvent(new Event("status"));
      return false;
    }
    for (const id of ids) this.unsaved.delete(id);
    for (const { id, key } of added) this.#written.set(id, key);
    this.#tabs.postMessage({ added, removed });
    this.dispatchEvent(new Event("status"));
    return true;
  }

  /** @param {R[]} added @param {string[]} removed */
  #write(added, removed) {
    return new Promise((resolve, reject) => {
      if (!this.#database) return reject(new Error("no storage"));
      const transaction = this.#database.transaction(RECORDS, "readwrite");
      const records = transaction.objectStore(RECORDS);
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      for (const record of added) records.add(record);
      for (const key of removed) records.delete(key);
      transaction.commit();
    });
  }
}
