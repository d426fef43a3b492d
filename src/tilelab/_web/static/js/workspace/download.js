// Giving levels back as files. The server applies the edits to the text that was opened.

import { post } from "../api.js";
import { saveFile } from "../levels.js";

/** @import {Entry} from "./workspace.js" */

/** @param {Entry[]} entries @param {{file: string | null, source: unknown}} [pack] */
export async function downloadLevels(entries, pack) {
  const { file, base64 } = await post("_download", {
    levels: entries.map(({ level, source, file }) => ({ level, source, file })),
    pack: pack ? { name: pack.file, source: pack.source } : null,
  });
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  saveFile(file, bytes);
}
