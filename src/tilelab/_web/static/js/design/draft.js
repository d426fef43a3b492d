// The level that is being designed, with its undo history. It is saved after every change.

import { remember } from "../storage.js";
import { withBoard } from "../workspace/workspace.js";

export { LONGEST_SIDE } from "../workspace/workspace.js";

const KEPT_STEPS = 50;

export class Draft {
  #workspace;
  #changed;
  #inStroke = false;
  #entry = null;

  constructor(workspace, changed) {
    this.#workspace = workspace;
    this.#changed = changed;
  }

  /** As last saved by any tab. One that the workspace lacks joins it at its first change. */
  get entry() {
    return (this.#entry = this.#workspace.records.get(this.#entry?.id) ?? this.#entry);
  }

  get id() {
    return this.entry?.id;
  }

  get level() {
    return this.entry?.level;
  }

  get origin() {
    const { id, level, file } = this.entry;
    return { id, level, file };
  }

  get kept() {
    return this.entry.kept ?? {};
  }

  keep(key, value) {
    if (JSON.stringify(value) === JSON.stringify(this.kept[key])) return;
    this.note({ kept: { ...this.kept, [key]: value } });
  }

  /** Change what is stored beside the level. It is no step to undo. */
  note(changes) {
    if (this.#workspace.records.has(this.id)) this.#workspace.update(this.entry, changes);
    else this.#entry = { ...this.#entry, ...changes };
  }

  select(entry) {
    this.#entry = entry;
    this.#inStroke = false;
    remember("design", entry.id);
    this.#changed();
  }

  /** Make `level` the draft. Within one `stroke` of a brush, changes are one step to undo. */
  replace(level, { stroke = false, source = this.entry.source } = {}) {
    const version = { level: withBoard(level), source };
    if (JSON.stringify(version) === JSON.stringify(this.#version)) return;
    const { past = [] } = this.entry;
    const steps = stroke && this.#inStroke ? past : [...past, this.#version].slice(-KEPT_STEPS);
    this.#inStroke = stroke;
    this.#become({ ...version, past: steps, future: [] });
  }

  /** Let `change` alter a copy of the level. */
  edit(change, options) {
    const copy = structuredClone(this.level);
    change(copy);
    this.replace(copy, options);
  }

  endStroke() {
    this.#inStroke = false;
  }

  undo() {
    this.#travel("past", "future");
  }

  redo() {
    this.#travel("future", "past");
  }

  get #version() {
    return { level: this.level, source: this.entry.source };
  }

  #travel(from, to) {
    const { [from]: behind = [], [to]: ahead = [] } = this.entry;
    if (!behind.length) return;
    this.#inStroke = false;
    this.#become({
      ...behind.at(-1),
      [from]: behind.slice(0, -1),
      [to]: [...ahead, this.#version],
    });
  }

  #become(changes) {
    this.#workspace.update(this.entry, changes);
    this.#changed();
  }
}
