// A user's files, made ready for the server.

import { Refusal } from "./api.js";
import { t } from "./words.js";

const LEVEL_SUFFIX = /\.(toml|json|jsonl|ndjson|txt|csv|tsv|zip)$/i;
/** The types that say nothing of what a file holds. A grid can be in a file of any such name. */
const VAGUE_TYPES = ["", "text/plain", "application/octet-stream"];
const MOST_MB = 16;

/** @param {File} file */
export const isPicture = (file) => file.type.startsWith("image/");

/**
 * @param {File} file
 * @returns {Promise<{name: string, base64: string}>}
 */
function encoded(file) {
  const { name } = file;
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, base64: `${reader.result}`.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Refusal(t("unreadableFile", { name })));
    reader.readAsDataURL(file);
  });
}

/**
 * The files as `/api/_open` takes them. One that is plainly no level is refused unread.
 * @param {File[]} files
 */
export async function levelFiles(files) {
  for (const file of files) {
    const { name, type } = file;
    if (isPicture(file)) throw new Refusal(t("pictureAmongFiles", { name }));
    if (!LEVEL_SUFFIX.test(name) && !VAGUE_TYPES.includes(type))
      throw new Refusal(t("wrongType", { name }));
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MB * 2 ** 20)
    throw new Refusal(t("filesTooLarge", { most: MOST_MB }));
  return Promise.all(files.map(encoded));
}
