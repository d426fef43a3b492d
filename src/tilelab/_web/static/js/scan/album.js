// The latest screenshots and the work done on them. They are in IndexedDB, since one picture could
// fill the storage that games and levels share.

const MOST_PICTURES = 20;
const STORES = ["pictures", "work"];

/** @type {Promise<IDBDatabase> | undefined} */
let opening;
/** What the browser would not store lasts until a reload. @type {Map<string, unknown>} */
const unstored = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function database() {
  if (opening) return opening;
  const request = indexedDB.open("tilelab.screenshots");
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  return (opening = resultOf(request));
}

/** @param {string} name @param {number} id @param {unknown} value */
async function put(name, id, value) {
  try {
    const transaction = (await database()).transaction(STORES, "readwrite");
    transaction.objectStore(name).put(value, id);
    if (name === "pictures") {
      const ids = await resultOf(transaction.objectStore(name).getAllKeys());
      for (const old of ids.slice(0, -MOST_PICTURES))
        for (const store of STORES) transaction.objectStore(store).delete(old);
    }
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = reject;
    });
    unstored.delete(`${name} ${id}`);
  } catch {
    if (!unstored.size) dispatchEvent(new Event("storagefailure"));
    unstored.set(`${name} ${id}`, value);
  }
}

/** @param {string} name @param {number} id */
async function get(name, id) {
  const stored = async () =>
    resultOf((await database()).transaction(name).objectStore(name).get(id));
  return unstored.get(`${name} ${id}`) ?? stored().catch(() => undefined);
}

/** Keep a picture, and return its id. Later pictures have greater ids. @param {Blob} file */
export function addPicture(file) {
  const id = Date.now() + Math.random();
  put("pictures", id, file);
  return id;
}

/** @type {(id: number, work: object) => Promise<void>} */
export const keepWork = (id, work) => put("work", id, work);

/** The `file` is undefined if it is no longer kept. @param {number} id */
export const keptAs = async (id) => ({
  file: await get("pictures", id),
  work: await get("work", id),
});
