// The designer's levels and packs: what is kept of each, and the ways to arrange them.

import { Store, uniqueKey } from "./store.js";

/**
 * @typedef {any} Level The keys of a level file.
 * @typedef {{level: Level, source: unknown}} Version `source` is the server's record of the file.
 *
 * @typedef {object} Entry A level, or a pack of levels. Browsers hold these, so fields may only be added.
 * @property {string} id
 * @property {string} parent The id of its pack, `LOOSE` for a level in none, or `PACKS` for a pack.
 * @property {number} rank Its place among those of the same parent.
 * @property {Level} level Empty for a pack.
 * @property {unknown} source
 * @property {string | null} file The name of its file, or of the pack.
 * @property {Version[]} [past]
 * @property {Version[]} [future]
 * @property {Record<string, unknown>} [kept] The controls' own memory.
 * @property {[string, any]} [explained] Its family and legend, when it was last a valid level.
 * @property {{text: string, of: string} | null} [typed] Text that is not applied, and what it began as.
 * @property {boolean} [deleted]
 * @property {boolean} [conflict] Another tab saved another version at the same time.
 */

export const LOOSE = "";
export const PACKS = "packs";
/** The editor's own limit. The server says if a family's is lower. */
export const LONGEST_SIDE = 62;

/** With a board in place of `size`. Its file keeps `size` until a cell is painted.
 * @param {Level} given @returns {Level} */
export function withBoard(given) {
  const { size, ...level } = given;
  if (!size || Math.max(...size) > LONGEST_SIDE) return given;
  return { ...level, board: Array.from({ length: size[0] }, () => Array(size[1]).fill("?")) };
}

/** @typedef {{level: Level, source?: unknown, file?: string | null}} Opened */

/** @param {Opened} opened @returns {Entry} */
export const entryOf = ({ level, source = null, file = null }, parent = LOOSE, rank = 0) => ({
  id: uniqueKey(),
  parent,
  rank,
  level: withBoard(level),
  source,
  file,
});

/** @param {Entry} entry */
const contentOf = ({ level, source, file }) => JSON.stringify([level, source, file]);

/** @extends {Store<Entry>} */
export class Workspace extends Store {
  /** A level whose pack is gone for good counts as loose. @param {string} parent */
  children(parent) {
    const parentOf = (/** @type {Entry} */ { parent }) =>
      parent === PACKS || this.records.has(parent) ? parent : LOOSE;
    return [...this.records.values()]
      .filter((entry) => !entry.deleted && parentOf(entry) === parent)
      .sort((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1));
  }

  get deleted() {
    return [...this.records.values()].filter(({ deleted }) => deleted);
  }

  /** Whether it is listed: neither it nor its pack is deleted. @param {Entry} entry */
  isLive({ id, parent }) {
    const entry = this.records.get(id);
    return Boolean(entry && !entry.deleted && !this.records.get(parent)?.deleted);
  }

  /** @param {string} parent */
  nextRank(parent) {
    return (this.children(parent).at(-1)?.rank ?? 0) + 1;
  }

  /** @param {Entry} entry @param {Partial<Entry>} changes */
  update(entry, changes) {
    this.save([{ ...(this.records.get(entry.id) ?? entry), ...changes }]);
  }

  /** @param {Opened} opened */
  add(opened, parent = LOOSE) {
    const entry = entryOf(opened, parent, this.nextRank(parent));
    this.save([entry]);
    return entry;
  }

  /** Like `add`, unless the very same level is there already. @param {Opened} opened */
  addOnce(opened) {
    const content = contentOf(entryOf(opened));
    return this.children(LOOSE).find((entry) => contentOf(entry) === content) ?? this.add(opened);
  }

  /** Returns the pack and its levels.
   * @param {{name: string | null, source?: unknown}} given @param {Opened[]} levels */
  addPack({ name, source }, levels = []) {
    const pack = entryOf({ level: {}, source, file: name }, PACKS, this.nextRank(PACKS));
    const entries = [pack, ...levels.map((opened, rank) => entryOf(opened, pack.id, rank))];
    this.save(entries);
    return entries;
  }

  /** Put it at `index` among the others of `parent`. @param {Entry} entry @param {number} index */
  move(entry, index, parent = entry.parent) {
    const others = this.children(parent).filter(({ id }) => id !== entry.id);
    const place = Math.max(0, Math.min(index, others.length));
    const [low, high] = [others[place - 1]?.rank, others[place]?.rank];
    const rank = low === undefined ? (high ?? 1) - 1 : (low + (high ?? low + 2)) / 2;
    if (rank !== low && rank !== high) return this.update(entry, { parent, rank });
    others.splice(place, 0, this.records.get(entry.id) ?? entry);
    this.save(others.map((other, rank) => ({ ...other, parent, rank })));
  }

  /** The copy follows the original. @param {Entry} entry @param {Partial<Entry>} changes */
  duplicate(entry, changes) {
    const { source, file, level } = { ...entry, ...changes };
    const copy =
      entry.parent === PACKS
        ? this.addPack({ name: file, source }, this.children(entry.id))[0]
        : this.add({ level, source, file }, entry.parent);
    this.move(copy, this.children(entry.parent).findIndex(({ id }) => id === entry.id) + 1);
    return copy;
  }

  /** @param {Entry} entry */
  restore(entry) {
    const pack = this.records.get(entry.parent);
    for (const each of [entry, pack]) if (each?.deleted) this.update(each, { deleted: false });
  }

  /** Remove what is deleted for good. */
  purge() {
    const gone = [...this.records.values()].filter((entry) => !this.isLive(entry));
    this.save([], gone);
  }

  /** Take in the one draft that earlier releases kept, of which each tab may have its own. */
  async migrate() {
    for (const name of /** @type {const} */ (["localStorage", "sessionStorage"])) {
      const [draft, legend] = ["draft", "legend"].map((key) =>
        JSON.parse(window[name].getItem(`tilelab.${key}`) ?? "null"),
      );
      if (!draft?.level) continue;
      const [past, future] = [draft.past, draft.future].map((levels) =>
        levels.map((/** @type {Level} */ level) => ({ level, source: null })),
      );
      const explained = legend && [legend[0], { legend: legend[1], drawn: [] }];
      const entry = { ...this.addOnce(draft), past, future, explained };
      if (!(await this.save([entry]))) continue;
      window[name].setItem("tilelab.design", JSON.stringify(entry.id));
      for (const key of ["draft", "legend"]) window[name].removeItem(`tilelab.${key}`);
    }
  }
}
