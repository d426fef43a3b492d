// All the words of the page. A key that ends in .one is used where {n} is 1.

import * as bundled from "./bundled.js";
import * as cells from "./cells.js";
import * as common from "./common.js";
import * as design from "./design.js";
import * as open from "./open.js";
import * as play from "./play.js";
import * as watch from "./watch.js";
import * as workspace from "./workspace.js";

export const PARTS = [bundled, cells, common, design, open, play, watch, workspace];
