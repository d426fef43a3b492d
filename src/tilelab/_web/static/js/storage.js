// What outlasts a reload. A tab prefers its own copy, so two tabs do not take each other's work.

const STORES = ["sessionStorage", "localStorage"];

export function recall(name, otherwise = null) {
  for (const store of STORES) {
    try {
      const text = window[store].getItem(`tilelab.${name}`);
      if (text !== null) return JSON.parse(text);
    } catch {
      // Storage is turned off, or holds something else under this name.
    }
  }
  return otherwise;
}

export function remember(name, value) {
  for (const store of STORES) {
    try {
      window[store].setItem(`tilelab.${name}`, JSON.stringify(value));
    } catch {
      // Storage is full or turned off: the page works on without it.
    }
  }
}
