// The words of opening files and screenshots.

export const en = {
  chooseFile: "Choose a file",
  dropHere: "or drop or paste a level, a record or a screenshot anywhere on the page",
  gridOrLevel: "A grid, or the text of a level",
  pasteHere: "1 2 3 1\n3 . . 2",
  gridRules: "Rules for a bare grid",
  zeroIsTile: "In a bare grid, 0 is a tile and not an empty cell",
  solve: "Solve",

  screenshot: "Screenshot",
  scanning: "Reading the picture…",
  scanSize: "Rows × columns",
  automatic: "automatic",
  scanned: "{rows} × {cols} cells, {n} kinds. Click a cell to correct it.",
  doubtful: "Check the {n} marked cells.",
  "doubtful.one": "Check the marked cell.",
  cellIs: "The chosen cell is:",
  markBoard: "Mark the board",
  dragAround: "Drag a rectangle around the board.",
  newKind: "New",
  madeUpRefills: "New tiles are made up, so only the first move is certain.",
  correctReading: "Correct the reading",
};

export const zh = {
  chooseFile: "选择文件",
  dropHere: "或把关卡、记录或截图拖放、粘贴到页面任意位置",
  gridOrLevel: "棋盘数据或关卡文本",
  pasteHere: "1 2 3 1\n3 . . 2",
  gridRules: "纯棋盘数据所用的规则",
  zeroIsTile: "纯棋盘数据里的 0 是一种牌，不是空格",
  solve: "求解",

  screenshot: "截图",
  scanning: "正在识别图片…",
  scanSize: "行数 × 列数",
  automatic: "自动",
  scanned: "{rows} × {cols} 格，{n} 种。点击格子可以更正。",
  doubtful: "请核对标出的 {n} 个格子。",
  "doubtful.one": "请核对标出的格子。",
  cellIs: "选中的格子是：",
  markBoard: "框选棋盘",
  dragAround: "请拖出一个方框，框住棋盘。",
  newKind: "新种类",
  madeUpRefills: "新落下的方块是虚构的，所以只有第一步是确定的。",
  correctReading: "更正识别结果",
};
