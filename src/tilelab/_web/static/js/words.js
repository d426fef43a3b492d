// The page's text in the user's language.

import { PARTS } from "./lang/index.js";
import { recall, remember } from "./storage.js";

export const language = recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
const words = Object.assign({}, ...PARTS.map((part) => part[language] ?? part.en));
const BLANK = /\{(\w+)\}/g;
// As in Python's str.format. The server has already applied any conversion or format.
const FORMAT_FIELD = /\{\{|\}\}|\{(\w+)[^}]*\}/g;

/** The text for a key, with each {name} filled in. A key with no text gives `otherwise`. */
export function t(key, values = {}, otherwise = key) {
  const text = (values.n === 1 && words[`${key}.one`]) || (words[key] ?? otherwise);
  return text.replace(BLANK, (mark, name) => spell(values[name] ?? mark));
}

/** The server's catalog: for each code, its wording in `en`, `zh` and perhaps for the `page`. */
export const wordings = {};

/** A message of the server in the page's words. A parameter is text, or another message. */
export function worded(message) {
  if (typeof message === "string") return message;
  const { en, zh, page } = wordings[message.code];
  return (language === "zh" ? zh : (page ?? en)).replace(FORMAT_FIELD, (mark, name) =>
    name ? worded(message.params[name]) : mark[0],
  );
}

export function spell(value) {
  return typeof value === "number" ? value.toLocaleString(language) : value;
}

export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

export function switchLanguage() {
  remember("language", language === "zh" ? "en" : "zh");
  location.reload();
}
