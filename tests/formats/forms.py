"""One board, in each form that a bare grid may take."""

import numpy as np

NUMBERS = [[3, 1, 12, 0], [12, -1, 2, 3], [1, 2, 5, 5]]
BOARD = (("3", "1", "12", "."), ("12", "#", "2", "3"), ("1", "2", "5", "5"))


def table(separator, end="\n", rows=NUMBERS):
    return "".join(separator.join(map(str, row)) + end for row in rows)


FORMS = {
    "spaces": table(" "),
    "aligned": "  3  1 12  0\n 12 -1  2  3\n  1  2  5  5",
    "tabs": table("\t"),
    "commas": table(", "),
    "semicolons": table(";"),
    "trailing commas": table(",", ",\n"),
    "trailing tabs": table(" ", "\t\n"),
    "rows end in semicolons": table(",", ";\n"),
    "blank lines": "\n\n" + table(" ", "\n  \n"),
    "spreadsheet": '"3","1","12",""\n12,#,2,3\n1,2,5,5\n,,,\n',
    "floats": table(",", rows=np.array(NUMBERS, float)),
    "savetxt": table(" ", rows=[[f"{n:.18e}" for n in row] for row in NUMBERS]),
    "savetxt with gaps": "3.0 1.0 12.0 nan\n12.0 -1.0 2.0 3.0\n1.0 2.0 5.0 5.0",
    "data frame with gaps": "    0  1   2    3\n0   3  1  12  NaN\n1  12 -1 2 3.0\n2 1 2 5 5.0",
    "full width": "３，１，１２，０\n１２，－１，２，３\n１、２、５、５",
    "title": "Level 3\n" + table(" "),
    "title with brackets": "Bob's first board (3x4) [easy]\n" + table(" "),
    "Chinese title": "连连看\n" + table(","),
    "padded title": "My board,,,\n,,,\n" + table(","),
    "underlined title": "Board\n=====\n" + table(" "),
    "comments": "# a board\n# by me, 2024\n" + table(" "),
    "comment below": table(" ") + "# the end\n",
    "comments all round": "Level 3\n"
    + table(",", "\n// a row\n", NUMBERS[:1])
    + table(",", rows=NUMBERS[1:])
    + "#saved,,,",
    "zero padded": "03 01 12 00\n12 -01 02 03\n01 2 5 005",
    "json with trailing commas": "[[3,1,12,0,],[12,-1,2,3,],[1,2,5,5,],]",
    "size": "3 4\n" + table(" "),
    "separator hint": "sep=;\n" + table(";"),
    "data frame": ",0,1,2,3\n0,3,1,12,0\n1,12,-1,2,3\n2,1,2,5,5",
    "printed": "   0  1  2  3\n0  3  1 12  .\n1 12  #  2  3\n2  1  2  5  5",
    "lettered columns": ",A,B,C,D\n1,3,1,12,0\n2,12,-1,2,3\n3,1,2,5,5",
    "titled and lettered": "My board\n  A B C D\n1 3 1 12 0\n2 12 -1 2 3\n3 1 2 5 5",
    "boxed": "+---+\n|3|1|12| |\n+---+\n|12|#|2|3|\n+---+\n|1|2|5|5|\n+---+",
    "markdown": "|3|1|12| |\n|---|---|---|---|\n|12|#|2|3|\n|1|2|5|5|",
    "fenced": "```text\n" + table(" ") + "```\n",
    "json": str(NUMBERS),
    "titled json": f"Level 3\n{NUMBERS}",
    "java": "int[][] board = new int[][] {\n {3,1,12,0}, // top\n {12,-1,2,3},\n{1,2,5,5},\n};",
    "c": "/* {1} */ static int a[3][4] = {{3,1,12,0},{12,-1,2,3},{1,2,5,5}};",
    "python": "board = [  # rows [0]\n (3,1,12,None),  # top\n [12,'#',2,3],\n [1,2,5,5]]",
    "row strings": 'String[] b = {"3 1 12 0",\n"12 # 2 3",\n"1 2 5 5"};',
    "printed rows": "".join(f"{row}\n" for row in NUMBERS),
    "rows without their array": "{3,1,12,0},\n{12,-1,2,3},\n{1,2,5,5}",
    "numpy str": str(np.array(NUMBERS, float)),
    "numpy repr": repr(np.array(NUMBERS, np.int8)),
    "numpy wrapped": np.array2string(np.array(NUMBERS), max_line_width=10),
    "numpy scalars": str([list(row) for row in np.array(NUMBERS)]),
}
