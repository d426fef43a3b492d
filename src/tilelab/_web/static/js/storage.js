// What outlasts a reload. A tab prefers its own copy, so two tabs do not take each other's work.

const STORES = ["sessionStorage", "localStorage"];
/** For what all tabs have in common. */
export const SHARED = ["localStorage"];
/** For what concerns this tab alone. */
export const OWN = ["sessionStorage"];
const PREFIX = "tilelab.";
const failing = new Set();

export function recall(name, otherwise = null, stores = STORES) {
  for (const store of stores) {
    try {
      const text = window[store].getItem(PREFIX + name);
      if (text !== null) return JSON.parse(text);
    } catch {
      // Storage is turned off, or holds something else under this name.
    }
  }
  return otherwise;
}

/** When storage is full or turned off, the window gets `storagefailure`, once until it works. */
export function remember(name, value, stores = STORES) {
  for (const store of stores) {
    try {
      window[store].setItem(PREFIX + name, JSON.stringify(value));
      failing.delete(`${store} ${name}`);
    } catch {
      if (!failing.has(`${store} ${name}`)) dispatchEvent(new Event("storagefailure"));
      failing.add(`${store} ${name}`);
    }
  }
}

/** The shared names that begin with `start`. */
export function sharedNames(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function forgetShared(name) {
  localStorage.removeItem(PREFIX + name);
}
