// The server's messages in Chinese, clause by clause: a message is cut at each ": " and "; ".
// The first key that fits a whole clause is used. What a {blank} takes is looked up in turn,
// and {n} takes only a number. A test finds the keys whose words the server no longer has.

export default {
  // Where
  "{file}, line {n}": "{file} 第 {n} 行",
  "column {n}": "第 {n} 列",
  "line {n}": "第 {n} 行",
  "cell ({at})": "格子 ({at})",
  "move {n}": "走法 {n}（从 0 数起）",
  "({at}) and {n} more": "({at}) 及另外 {n} 格",

  // Reading a level
  "there is no level here": "这里没有关卡",
  "it is empty": "内容是空的",
  "the text has no cells": "文本里没有格子",
  "there are several levels here": "这里有多个关卡",
  "this is the first": "打开的是第一个",
  "a bare grid needs rules": "纯棋盘数据需要指定规则",
  "give --rules {choices}": "请在下面选择",
  "row {a} has {n} {cells}, but row {b} has {m}":
    "棋盘第 {a} 行有 {n} 格，第 {b} 行却有 {m} 格（从 0 数起）",
  "{text} was taken for a {part}, not a row": "{text} 被当作{part}，而不是棋盘的一行",
  "this was read as a row": "这一行被当作棋盘的一行",
  "if it gives the size, delete it": "如果它是棋盘尺寸，请删掉",
  "the first {part} was read as tiles": "第一行或第一列被当作牌",
  "if it holds labels, delete it": "如果它是编号，请删掉",
  "this row and those above the gap were joined into one board": "间隔上下的各行被合成了一个棋盘",
  "if they are two, give each a file of its own": "如果是两个棋盘，请分别存放",
  "else close the gap": "否则请删掉间隔",
  "this blank line was read as a row of empty cells": "这个空行被当作一行空格",
  "write 0s, or delete it": "请写上 0，或者删掉",
  "the columns do not line up, and spaces were not read as cells": "各列没有对齐，空白没有被当作格子",
  "write . for an empty cell": "空格请写成 .",
  "write . for an empty cell, and start a line that is no row with //":
    "空格请写成 .，不属于棋盘的行请以 // 开头",
  "-1 was read as a wall, and no cell is empty": "-1 被当作墙，而棋盘上没有空格",
  "if it is an empty cell, give `--empty -1`": "如果它是空格，请写成 .",
  "if a wall, `--wall -1`": "如果是墙，请写成 #",
  "the text is not UTF-8, and was read as {name}": "文本不是 UTF-8，按 {name} 读取",
  "if that is wrong, {advice}": "如果不对，请另存为 UTF-8",
  "the {n} zeros were read as empty cells, but look like one more kind of tile":
    "{n} 个 0 被当作空格，但它们看起来像是一种牌",
  "if they are tiles, give `--empty {rest}": "如果是牌，请重新打开，并勾选“0 是一种牌”",
  "{name} was read as a kind of tile": "{name} 被当作一种牌",
  "correct it, or if it is an empty cell or a wall, give --empty or --wall":
    "请改正；如果它是空格或墙，请写成 . 或 #",
  "if it is a label or a separator, delete it, and put spaces between the cells":
    "如果它是标签或分隔符，请删掉，并用空白隔开各格",
  "it occurs once": "它只出现了一次",
  "delete a label, and write . for a blank between characters": "标签请删掉，字符间的空格请写成 .",
  "{text} could be one cell or several": "{text} 可能是一格，也可能是几格",
  "use one kind of separator": "请只用一种分隔符",
  "one flat list does not show where its rows end": "一维数组看不出每行在哪里结束",
  "put each row in brackets of its own": "请给每一行加上括号",
  "an array is rows in brackets, each closed, with nothing but commas between them":
    "数组的每一行都要有成对的括号，行与行之间只能有逗号",
  "if it is a workbook, save the sheet as CSV": "如果是工作簿，请把表格另存为 CSV",
  "this is not a text file": "这不是文本文件",
  "not valid TOML at {column}": "{column}不符合 TOML 格式",
  "not valid JSON at column {n}": "第 {n} 列不符合 JSON 格式",
  "text needs quotes": "文本要加引号",
  "the body is over the limit of {n} MB": "文件超过了 {n} MB 的上限",

  // A level's keys
  "unknown key": "没有这个键",
  "{name} is unknown": "没有 {name}",
  "did you mean {name}?": "是不是想写 {name}？",
  "choose from {names}": "可选的有 {names}",
  "this key is needed": "缺少这个键",
  "a level needs a board, or a size such as [8, 8]": "关卡需要 board，或者 [8, 8] 这样的 size",
  "expected a whole number from {low} to {high} or {word}, not {given}":
    "应为 {low} 到 {high} 的整数或 {word}，而不是 {given}",
  "expected a whole number from {low} to {high}, not {given}":
    "应为 {low} 到 {high} 的整数，而不是 {given}",
  "a {family} board has at most {rows} rows and {cols} columns, not {given}":
    "{family}棋盘最多 {rows} 行 {cols} 列",
  "a link board can be at most {most} to solve, deal or play, and this one is {size}":
    "连连看棋盘最大 {most}，这个是 {size}",
  "a {family} level has 1 to {most} {noun}, not {n}":
    "{family}关卡只能有 1 到 {most} 种，不能是 {n} 种",
  "a {family} level has at most {most} colours, but this one has {n}":
    "{family}关卡最多 {most} 种颜色，这个有 {n} 种",
  "no colour {color} in this level, which has {colors}": "这个关卡没有颜色 {color}，只有 {colors}",
  "a tap board cannot have holes": "点消棋盘不能有空洞",
  "the board has a hole here": "棋盘这里是空洞",
  "only a tile or a random cell can be locked, not {text}":
    "只有方块和随机方块可以上锁，{text} 不行",
  "must be 3 when specials is on": "生成特效时必须是 3",

  // Dealing and moves
  "the board already holds a match": "棋盘上已经有可消除的组合",
  "colour {color} at {cells} (and {n} more)": "颜色 {color}，位于 {cells}（另有 {n} 组）",
  "colour {color} at {cells}": "颜色 {color}，位于 {cells}",
  "change one of those tiles": "请换掉其中一个方块",
  "the random cells cannot be dealt without making a match":
    "随机方块无论怎样生成，都会直接凑成消除",
  "allow more colours, or change the tiles around them": "请增加颜色，或者改动周围的方块",
  "the game is over": "游戏已经结束",
  "swapping {a} and {b} makes no match": "交换 {a} 和 {b} 不能消除",
  "{a} and {b} are not neighbours": "{a} 和 {b} 不相邻",
  "{a} and {b} are different kinds": "{a} 和 {b} 不是同一种牌",
  "{a} and {b} are walled off": "{a} 和 {b} 被隔开了",
  "no path of empty cells joins them": "它们之间没有通路",
  "the path from {a} to {b} needs {n} {turns}": "从 {a} 到 {b} 要转弯 {n} 次",
  "the limit is {n}": "最多只能 {n} 次",
  "({at}) is off the board, {rest}": "({at}) 在棋盘之外",
  "({at}) is empty": "({at}) 是空格",
  "({at}) is locked": "({at}) 上了锁",
  "({at}) is in a region of {n}, and a move needs {least}":
    "({at}) 只有 {n} 个相连，至少要 {least} 个",

  // Screenshots
  "no readable {board} was found": "没有找到能识别的{board}",
  "if one is there, show it at rest with nothing over it, or point it out with {flags}":
    "请在画面静止、没有遮挡时截图，或者在下面填写行列数。",
  "this is not a PNG, JPEG, WebP, GIF, BMP or TIFF image":
    "这不是 PNG、JPEG、WebP、GIF、BMP 或 TIFF 图片",
  "this is {format} file": "不支持这种图片格式",
  "export it as PNG or JPEG, or take a screenshot of it": "请导出为 PNG 或 JPEG，或者截图",
  "a move limit of {n} leaves little of the level": "步数只剩 {n}，关卡所剩无几",
  "raise its goals instead with {rest}": "不如改为提高目标",
  "the image is cut short or damaged {why}": "图片不完整或已损坏",
  "this needs the {extra} extra ({module} is not installed)":
    "此功能需要可选依赖 {extra}（未安装 {module}）",
  run: "请运行",

  // Findings: swap
  "colour {color} already makes a match": "颜色 {color} 已经凑成消除",
  "{name} is read as a colour, with too few tiles ever to match":
    "{name} 被当作一种颜色，但数量太少，永远凑不成消除",
  "{name} is read as a colour of its own": "{name} 被当作一种单独的颜色",
  "correct the name, or list it in colors": "请改正这个名字，或者把它列入 colors",
  "write {name} if you meant that, or list the name in colors":
    "如果想写的是 {name}，请改正；否则请把这个名字列入 colors",
  "the goals ask for nothing, so the level cannot be won": "目标是空的，所以无法过关",
  "name a goal, or remove the key to play for score alone":
    "请添加一个目标；如果只比分数，请删除 goals",
  "no new tile can ever reach these cells": "新方块永远落不到这些格子",
  "unless that is meant, {remedy}": "如果不是有意为之，{remedy}",
  "add a spawner above them or open a way for tiles to slide in":
    "请在上方加一个入口，或者留出让方块滑入的通道",
  "a goal asks for {goal}, and the board has none": "目标要求{goal}，但棋盘上没有",
  "the goal of all {goal} is met from the start": "清除全部{goal}的目标一开局就已达成",
  "the board has none": "棋盘上一个也没有",
  "put {goal} on the board, or drop the goal": "请在棋盘上放置{goal}，或者删除这个目标",
  "a goal asks for {n} layers of {goal}, and the board has {total}":
    "目标要求 {n} 层{goal}，但棋盘上只有 {total} 层",
  'ask for at most {n}, or for "all"': "请改成不超过 {n}，或者“全部”",
  "nothing can reach the {goal} here": "这些格子的{goal}无法触及",
  "no match can reach the {goal} here, only a special's blast":
    "普通消除够不到这些格子的{goal}，只能靠特效",
  "remove {those} {goal}, or open the cells beside {them} so that a match fits":
    "请去掉这些{goal}，或者腾出旁边的格子以便消除",
  "remove {those} {goal}, or let a match fit beside {them}": "请去掉这些{goal}，或者让旁边可以消除",
  "a goal asks for {n} tiles of colour {color}, and there can be at most {most}":
    "目标要求 {n} 个颜色 {color} 的方块，但最多只有 {most} 个",
  "a goal asks for {n} {goal}, and there can be at most {most}":
    "目标要求 {n} 个{goal}，但最多只有 {most} 个",
  "a goal asks for {n} {goal}, and at most {most} enter":
    "目标要求 {n} 个{goal}，但最多只会出现 {most} 个",
  "place more {cell}, raise ingredients.total, lower its min_gap, or lower the goal":
    "请多放食材、增加食材总数、缩短食材间隔，或者降低目标",
  "{remedy}, or lower the goal": "{remedy}，或者降低目标",
  "add {goal} or moves": "请增加{goal}或步数",
  "add a spawner": "请加一个入口",
  "give it a place in colors and weights": "请把它加入 colors 和 weights",
  "make room for a larger match": "请留出空间以便凑成更大的消除",
  "turn specials on": "请打开“匹配生成特效”",
  "these {goal} have no way to an exit": "这些{goal}到不了出口",
  "{piece} that enters at these spawners has no way to an exit":
    "从这些入口进来的食材到不了出口",
  "put an exit below them, or open a way to one": "请在下方放一个出口，或者打通去出口的路",
  "the level starts with no move": "开局就无路可走",
  "make room for a match, or change the tiles or locks that prevent every move":
    "请留出消除的空间，或者改动挡住所有走法的方块和锁",
  "a cascade ran on until max_waves in {n} of {games} random games":
    "{games} 局随机对局中，有 {n} 局的连消达到了上限",
  "add a colour, or raise min_match or max_waves": "请增加一种颜色，或者提高最少匹配数或连消上限",
  "the board is shuffled every {n} moves of random play": "随机对局中平均每 {n} 步就要洗牌一次",
  "take away a colour, or open up the board": "请减少一种颜色，或者让棋盘更开阔",
  "no move was left in {n} of {games} random games": "{games} 局随机对局中，有 {n} 局无路可走",
  "take away a colour, or keep more tiles in play": "请减少一种颜色，或者让场上保留更多方块",
  "turn the option shuffle on": "请打开“死局时洗牌”",
  "the greedy bot won none of {games} games within {n} moves, and most often missed the {goal} goal":
    "贪心机器人 {games} 局都没能在 {n} 步内过关，最常完不成的目标是{goal}",
  "allow more moves or lower the goal": "请增加步数或降低目标",
  "playtest and tune show by how much": "幅度可以参考胜率曲线，或者用“调整”",

  // Findings: tap and link
  "put {n} tiles of one colour side by side": "请把 {n} 个同色方块放在一起",
  "the board cannot be cleared, since colour {color} has under {n} tiles":
    "颜色 {color} 不足 {n} 个，所以无法全部消除",
  "recolour those tiles, or add more of them": "请给这些方块换色，或者多加几个",
  "no line of play clears the board": "任何走法都无法全部消除",
  "unless it is played for score alone, recolour a tile or use fewer colours":
    "如果不是只比分数，请给某个方块换色，或者减少颜色",
  "kind {name} has an odd number of tiles, {n}": "种类 {name} 有 {n} 张，不成对",
  "add or remove one of them": "请增加或去掉一张",
  "the board has an odd number of tiles": "牌的总数是奇数",
  "make one ? cell empty or a wall": "请把一个随机格改成空格或墙",
  "clearing the board takes {n} moves, and the limit is {limit}":
    "全部消除需要 {n} 步，但步数上限是 {limit}",
  "raise move_limit to {n}": "请把 move_limit 提高到 {n}",
  "a search of {n} positions neither cleared the board nor ruled it out":
    "搜索了 {n} 个局面，既没有找到解，也不能证明无解",
  "run solve for longer, or deal a board with new": "请用更长的时间求解，或者重新发牌",
  "the board cannot be cleared without a shuffle": "不洗牌就无法全部消除",
  "the board cannot be cleared": "无法全部消除",
  "the longest line found leaves these tiles": "找到的最长走法剩下这些牌",
  "exchange two of those tiles, open a wall, or deal a solvable board with new":
    "请对调其中两张牌、拆掉一堵墙，或者重新发一副有解的牌",

  // Tuning
  "{key} {a} gives {low} and {b} gives {high}, with nothing between":
    "{key}为 {a} 时胜率是 {low}，为 {b} 时是 {high}，中间没有别的取值",
  "varying {key} comes no nearer than {rate}, at {n}": "调整{key}最多只能做到 {rate}（取 {n} 时）",
  "the miss may be sampling noise": "这点偏差可能只是抽样误差",
  "measure again with more --games": "可以运行 tilelab tune，用更大的 --games 再测一次",
  "cannot vary {key}": "无法调整{key}",
  "without goals no move limit gives a win": "没有目标，多少步都不算过关",
  "vary the score to add a goal": "请先添加一个目标",
  "every tile is written out, so the colours decide nothing": "每张牌都已写定，种类数不起作用",
  "one more goal would only make the level harder": "再加一个目标只会让关卡更难",
  "use ? cells": "请改用随机格",
  "tuning takes over {n} s": "调整超过了 {n} 秒",
  "choose a quicker bot, or run tilelab tune": "请换一个更快的机器人，或者运行 tilelab tune",

  // Words that fill the blanks above, or name a key
  swap: "三消",
  tap: "点消",
  link: "连连看",
  board: "棋盘",
  title: "标题",
  comment: "注释",
  size: "尺寸",
  colors: "种类",
  moves: "步数",
  score: "得分",
  jelly: "果冻",
  crates: "木箱",
  locks: "锁",
  chocolate: "巧克力",
  ingredients: "食材",
  lasers: "激光",
  bombs: "炸弹",
  rainbows: "彩虹球",
  "{rows}x{n} board": " {rows} × {n} 棋盘",
  "colour {color}": "颜色 {color}",
};
