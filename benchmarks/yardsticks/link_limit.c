/* How fast Shisen-Sho can be solved by a program that does nothing else: full boards with four
 * tiles of each kind, and links of at most two turns that may leave the board.
 *
 *     gcc -O3 -march=native link_limit.c -o link_limit
 *     ./link_limit GRAVITY NODES < boards
 *
 * GRAVITY is `none` or `down`, and NODES caps the search of each board. A board is its rows, its
 * columns and then its cells, with kinds numbered from 1. Prints a line for each: `solved`,
 * `unsolvable` or `unknown`; the nodes; the microseconds of processor time; and the solution, as
 * the row and column of each tile that it takes. */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { MAX_SIDE = 30, LINES = MAX_SIDE + 2, MAX_KINDS = 128, COPIES = 4, PAIRS = 6 };

typedef enum { UNSOLVABLE, SOLVED, UNKNOWN } Verdict;
static const char *const VERDICTS[] = {"unsolvable", "solved", "unknown"};

/* Rows and columns count from 1, so that an empty ring surrounds the board. */
typedef struct {
    int row, col;
} Cell;

/* The occupied cells, as a mask for each row and again for each column. */
typedef struct {
    uint32_t rows[LINES], cols[LINES];
} Occupancy;

/* The board being solved. */
static int height, width, kinds;
static uint32_t whole_row, whole_col; /* ring included */
static Cell cell_of[MAX_KINDS][COPIES];

/* The search. Moves are numbered by how many remain after them, so the solution reads backwards. */
static Cell solution[2 * MAX_KINDS][2];
static int64_t nodes, node_limit;

static void require(bool condition, const char *message) {
    if (condition) return;
    fprintf(stderr, "%s\n", message);
    exit(2);
}

/* ---- Sets of bits, and random numbers ---- */

#define FOR_EACH_BIT(bit, set) \
    for (uint32_t rest_ = (set), bit; rest_ && (bit = __builtin_ctz(rest_), 1); rest_ &= rest_ - 1)

static inline int count(uint32_t set) { return __builtin_popcount(set); }

static uint64_t random_state;

/* SplitMix64. */
static inline uint64_t random_word(void) {
    uint64_t z = random_state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

static inline uint32_t random_below(uint32_t bound) { return (random_word() >> 32) * bound >> 32; }

static inline int random_bit(uint32_t set) {
    for (uint32_t skipped = random_below(count(set)); skipped; skipped--) set &= set - 1;
    return __builtin_ctz(set);
}

/* ---- Links ---- */

/* Flip a cell between occupied and empty. */
static inline void toggle(Occupancy *board, Cell cell) {
    board->rows[cell.row] ^= 1u << cell.col;
    board->cols[cell.col] ^= 1u << cell.row;
}

/* The places strictly between two places of a line. */
static uint32_t between[LINES][LINES];

static void prepare_links(void) {
    for (int low = 0; low < LINES; low++)
        for (int high = low + 1; high < LINES; high++)
            between[low][high] = between[high][low] = (1u << high) - (2u << low);
}

/* A place of a line, and the empty places on both sides up to the next tiles. */
static inline uint32_t free_run(uint32_t line, int place) {
    uint32_t after = line & (~1u << place), before = line & ((1u << place) - 1);
    uint32_t up_to_next = (after & -after) - 1;
    uint32_t past_previous = ~0u << (31 - __builtin_clz(before << 1 | 1));
    return up_to_next & past_previous;
}

/* Where a straight line from a cell can go. */
typedef struct {
    Cell cell;
    uint32_t cols, rows;
} Reach;

static inline Reach reach_of(const Occupancy *board, Cell cell) {
    return (Reach){cell, free_run(board->rows[cell.row], cell.col) & whole_row,
                   free_run(board->cols[cell.col], cell.row) & whole_col};
}

/* The middle stretch of a link runs along a column or a row that both cells reach. */
static inline bool meet(const Occupancy *board, Reach a, Reach b) {
    if (a.cell.row != b.cell.row) {
        FOR_EACH_BIT(col, a.cols & b.cols) {
            if (!(board->cols[col] & between[a.cell.row][b.cell.row])) return true;
        }
    }
    if (a.cell.col != b.cell.col) {
        FOR_EACH_BIT(row, a.rows & b.rows) {
            if (!(board->rows[row] & between[a.cell.col][b.cell.col])) return true;
        }
    }
    return false;
}

/* ---- Without gravity ----
 *
 * Taking tiles never blocks a link, so the order of moves does not matter. All that there is to
 * decide is which of three ways each kind's four tiles pair up. */

/* The six pairs of a kind's copies, ordered so that other_pair() holds the remaining two. */
static const uint8_t COPIES_IN[PAIRS][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
static const uint8_t PAIRS_WITH[COPIES] = {0x07, 0x19, 0x2A, 0x34};
enum { ALL_PAIRS = (1 << PAIRS) - 1, DIVES = 8 };

static inline int other_pair(int pair) { return PAIRS - 1 - pair; }
static inline uint32_t pairing_of(int pair) { return 1u << pair | 1u << other_pair(pair); }

typedef struct {
    Occupancy board;
    int moves_left;
    uint8_t allowed[MAX_KINDS];  /* the pairs that are on the board and not ruled out */
    uint8_t playable[MAX_KINDS]; /* those of them that link, as of play_safe_moves() */
} Position;

static inline bool is_decided(const Position *position, int kind) {
    return count(position->allowed[kind]) <= 2;
}

static inline void toggle_pair(Occupancy *board, int kind, int pair) {
    toggle(board, cell_of[kind][COPIES_IN[pair][0]]);
    toggle(board, cell_of[kind][COPIES_IN[pair][1]]);
}

static inline bool pair_links(const Occupancy *board, int kind, int pair) {
    return meet(board, reach_of(board, cell_of[kind][COPIES_IN[pair][0]]),
                reach_of(board, cell_of[kind][COPIES_IN[pair][1]]));
}

/* Those of a kind's `pairs` that link. */
static inline uint32_t linking(const Occupancy *board, int kind, uint32_t pairs) {
    if (count(pairs) == 1) return pair_links(board, kind, __builtin_ctz(pairs)) ? pairs : 0;
    Reach reach[COPIES];
    for (int copy = 0; copy < COPIES; copy++) reach[copy] = reach_of(board, cell_of[kind][copy]);
    uint32_t found = 0;
    for (int pair = 0; pair < PAIRS; pair++)
        if (pairs >> pair & 1 && meet(board, reach[COPIES_IN[pair][0]], reach[COPIES_IN[pair][1]]))
            found |= 1u << pair;
    return found;
}

static inline void play(Position *position, int kind, int pair) {
    Cell *move = solution[--position->moves_left];
    move[0] = cell_of[kind][COPIES_IN[pair][0]];
    move[1] = cell_of[kind][COPIES_IN[pair][1]];
    toggle_pair(&position->board, kind, pair);
    position->allowed[kind] &= 1u << other_pair(pair);
}

/* A move is safe if its kind's pairing is decided, or if the other pair can follow at once. */
static bool play_safely(Position *position, int kind) {
    Occupancy *board = &position->board;
    uint32_t allowed = position->allowed[kind];
    uint32_t playable = position->playable[kind] = allowed ? linking(board, kind, allowed) : 0;
    FOR_EACH_BIT(pair, playable) {
        if (is_decided(position, kind)) {
            play(position, kind, pair);
            return true;
        }
        toggle_pair(board, kind, pair);
        bool other_follows = pair_links(board, kind, other_pair(pair));
        toggle_pair(board, kind, pair);
        if (other_follows) {
            play(position, kind, pair);
            play(position, kind, other_pair(pair));
            return true;
        }
    }
    return false;
}

/* Go round the kinds until none has a safe move. */
static void play_safe_moves(Position *position) {
    for (int kind = 0, idle = 0; idle < kinds && position->moves_left;) {
        idle = play_safely(position, kind) ? 0 : idle + 1;
        if (++kind == kinds) kind = 0;
    }
}

static int playable_kinds(const Position *position, uint8_t *found) {
    int total = 0;
    for (int kind = 0; kind < kinds; kind++)
        if (position->playable[kind]) found[total++] = kind;
    return total;
}

/* Play safe moves where there are any and random ones otherwise. This clears most boards. */
static bool dive(Position position) {
    for (;;) {
        nodes++;
        play_safe_moves(&position);
        if (!position.moves_left) return true;
        uint8_t choices[MAX_KINDS];
        int total = playable_kinds(&position, choices);
        if (!total) return false;
        int kind = choices[random_below(total)];
        play(&position, kind, random_bit(position.playable[kind]));
    }
}

/* An easier game, in which a tile may also leave by linking to where an allowed partner was. If
 * even that gets stuck, the position is lost. */
static bool relaxation_clears(const Position *position) {
    Occupancy board = position->board;
    uint8_t pending[MAX_KINDS], useful[MAX_KINDS]; /* useful pairs have a tile still to remove */
    int total = 0;
    for (int kind = 0; kind < kinds; kind++)
        if ((useful[kind] = position->allowed[kind])) pending[total++] = kind;

    for (bool progress = true; progress && total;) {
        progress = false;
        for (int at = 0; at < total; at++) {
            int kind = pending[at];
            uint32_t linked = linking(&board, kind, useful[kind]), still_useful = 0;
            if (!linked) continue;
            progress = true;
            for (int copy = 0; copy < COPIES; copy++) {
                Cell cell = cell_of[kind][copy];
                if (!(board.rows[cell.row] >> cell.col & 1)) continue;
                if (linked & PAIRS_WITH[copy]) toggle(&board, cell);
                else still_useful |= PAIRS_WITH[copy];
            }
            if (!(useful[kind] &= still_useful)) pending[at--] = pending[--total];
        }
    }
    return total == 0;
}

/* How often deciding each kind led straight to a lost position. Recent failures weigh more. */
static float activity[MAX_KINDS], activity_step;
enum { NO_KIND = -1 };

static void blame(int kind) {
    activity[kind] += activity_step;
    activity_step *= 1.1f;
    if (activity_step > 1e20f) {
        for (int each = 0; each < kinds; each++) activity[each] *= 1e-20f;
        activity_step *= 1e-20f;
    }
}

static int most_active_kind(const Position *position, int otherwise) {
    int best = otherwise;
    float highest = 0;
    for (int kind = 0; kind < kinds; kind++) {
        if (activity[kind] > highest && !is_decided(position, kind)) {
            highest = activity[kind];
            best = kind;
        }
    }
    return best;
}

/* Try one pairing of one kind; if that fails, rule it out and go on. Changes `position`. */
static Verdict search_pairings(Position *position, int last_kind) {
    for (;;) {
        if (++nodes > node_limit) return UNKNOWN;
        play_safe_moves(position);
        if (!position->moves_left) return SOLVED;
        uint8_t choices[MAX_KINDS];
        int total = playable_kinds(position, choices);
        if (!total || !relaxation_clears(position)) {
            if (last_kind != NO_KIND) blame(last_kind);
            return UNSOLVABLE;
        }

        int kind = most_active_kind(position, choices[random_below(total)]), pair;
        Position trial = *position;
        if (position->playable[kind]) {
            pair = random_bit(position->playable[kind]);
            play(&trial, kind, pair);
        } else {
            pair = random_bit(position->allowed[kind] & PAIRS_WITH[random_below(COPIES)]);
            trial.allowed[kind] = pairing_of(pair);
        }
        Verdict verdict = search_pairings(&trial, kind);
        if (verdict != UNSOLVABLE) return verdict;
        position->allowed[kind] &= ~pairing_of(pair);
        last_kind = kind;
    }
}

static Verdict solve_without_gravity(const Occupancy *board, int64_t cap) {
    Position start = {.board = *board, .moves_left = 2 * kinds};
    memset(start.allowed, ALL_PAIRS, kinds);
    for (int tries = 0; tries < DIVES; tries++)
        if (dive(start)) return SOLVED;
    memset(activity, 0, sizeof activity);
    activity_step = 1;
    node_limit = cap;
    return search_pairings(&start, NO_KIND);
}

/* ---- With gravity ----
 *
 * Falling tiles can block links, so no move is safe. This is a depth-first search over moves, which
 * remembers lost positions by a 64-bit Zobrist hash and restarts with ever more nodes. */

enum { MEMO_BITS = 22, NOISE = 256, HEIGHT_WEIGHT = 24 };

typedef struct {
    uint8_t kind, copy;
} Tile;

/* One position, changed in place along with cell_of. */
static struct {
    Occupancy board;
    Tile tile_at[LINES][LINES]; /* by column, then row */
    uint8_t copies_left[MAX_KINDS];
    uint64_t hash;
} stacks;

static uint64_t zobrist[LINES][LINES][MAX_KINDS], *lost;

static void prepare_memo(void) {
    /* Any seed would do, but it decides which entries the memo overwrites, and so which boards
     * take long. Timings compare only under the same one. */
    random_state = UINT64_C(0x3B07F02381DC39D5);
    for (int row = 0; row < LINES; row++)
        for (int col = 0; col < LINES; col++)
            for (int kind = 0; kind < MAX_KINDS; kind++) zobrist[row][col][kind] = random_word();

    size_t size = sizeof *lost << MEMO_BITS;
    lost = aligned_alloc(size, size);
    require(lost, "there is no memory for the memo");
#ifdef MADV_HUGEPAGE
    madvise(lost, size, MADV_HUGEPAGE); /* look-ups land anywhere, and would miss the TLB */
#endif
    memset(lost, 0xFF, size); /* so that no board is charged for the page faults */
}

/* Put `tile` in a cell, and return the tile that was there. */
static inline Tile replace(int row, int col, Tile tile) {
    Tile old = stacks.tile_at[col][row];
    stacks.tile_at[col][row] = tile;
    cell_of[tile.kind][tile.copy].row = row;
    return old;
}

/* Remove a tile, and let those above it fall. Its cell_of is kept for put_back(). */
static inline void take(Tile tile) {
    Cell cell = cell_of[tile.kind][tile.copy];
    int top = __builtin_ctz(stacks.board.cols[cell.col]);
    uint64_t change = zobrist[cell.row][cell.col][tile.kind];
    Tile falling = stacks.tile_at[cell.col][top];
    for (int row = top; row < cell.row; row++) {
        change ^= zobrist[row][cell.col][falling.kind] ^ zobrist[row + 1][cell.col][falling.kind];
        falling = replace(row + 1, cell.col, falling);
    }
    toggle(&stacks.board, (Cell){top, cell.col});
    stacks.copies_left[tile.kind] ^= 1u << tile.copy;
    stacks.hash ^= change;
}

/* Undo take(), but for the hash. */
static inline void put_back(Tile tile) {
    Cell cell = cell_of[tile.kind][tile.copy];
    int top = height - count(stacks.board.cols[cell.col]);
    stacks.copies_left[tile.kind] ^= 1u << tile.copy;
    for (int row = cell.row; row >= top; row--) tile = replace(row, cell.col, tile);
    toggle(&stacks.board, (Cell){top, cell.col});
}

/* A move in one word, so that moves compare by priority. */
typedef uint32_t Move;

static inline Move move_of(int priority, int kind, int first, int second) {
    return priority << 16 | kind << 8 | first << 4 | second;
}
static inline Tile first_tile(Move move) { return (Tile){move >> 8 & 255, move >> 4 & 15}; }
static inline Tile second_tile(Move move) { return (Tile){move >> 8 & 255, move & 15}; }

/* A column has no gaps, so the rows that a tile reaches follow from the column's top and its own
 * row. */
static uint32_t rows_reached[LINES][LINES];

static void prepare_rows_reached(void) {
    for (int top = 1; top <= height; top++)
        for (int row = top; row <= height; row++)
            rows_reached[top][row] = free_run((2u << height) - (1u << top), row) & whole_col;
}

static inline Reach reach_in_stacks(const Occupancy *board, Cell cell) {
    return (Reach){cell, free_run(board->rows[cell.row], cell.col) & whole_row,
                   rows_reached[__builtin_ctz(board->cols[cell.col])][cell.row]};
}

/* Store the move if the two copies link, and return how many were stored. Tall columns come first,
 * with noise so that each restart goes another way. */
static inline int add_move(Move *move, const Reach *reach, int kind, int first, int second) {
    const Occupancy *board = &stacks.board;
    if (!meet(board, reach[first], reach[second])) return 0;
    int heights =
        count(board->cols[reach[first].cell.col]) + count(board->cols[reach[second].cell.col]);
    *move = move_of(HEIGHT_WEIGHT * heights + random_below(NOISE), kind, first, second);
    return 1;
}

static inline int list_moves(Move *moves) {
    int total = 0;
    for (int kind = 0; kind < kinds; kind++) {
        uint32_t present = stacks.copies_left[kind];
        Reach reach[COPIES];
        if (count(present) == COPIES) {
            for (int copy = 0; copy < COPIES; copy++)
                reach[copy] = reach_in_stacks(&stacks.board, cell_of[kind][copy]);
            for (int first = 1; first < COPIES; first++)
                for (int second = 0; second < first; second++)
                    total += add_move(moves + total, reach, kind, first, second);
        } else if (present) {
            int first = 31 - __builtin_clz(present), second = __builtin_ctz(present);
            reach[first] = reach_in_stacks(&stacks.board, cell_of[kind][first]);
            reach[second] = reach_in_stacks(&stacks.board, cell_of[kind][second]);
            total += add_move(moves + total, reach, kind, first, second);
        }
    }
    return total;
}

static inline Move pop_best(Move *moves, int total) {
    int best = 0;
    for (int at = 1; at < total; at++)
        if (moves[at] > moves[best]) best = at;
    Move move = moves[best];
    moves[best] = moves[total - 1];
    return move;
}

static Verdict search_moves(int moves_left) {
    if (!moves_left) return SOLVED;
    uint64_t hash = stacks.hash, *memo = &lost[hash >> (64 - MEMO_BITS)];
    if (*memo == hash) return UNSOLVABLE;
    if (++nodes > node_limit) return UNKNOWN;

    Move moves[MAX_KINDS * PAIRS];
    for (int total = list_moves(moves); total; total--) {
        Move move = pop_best(moves, total);
        Tile first = first_tile(move), second = second_tile(move);
        solution[moves_left - 1][0] = cell_of[first.kind][first.copy];
        solution[moves_left - 1][1] = cell_of[second.kind][second.copy];
        take(first);
        take(second);
        Verdict verdict = search_moves(moves_left - 1);
        put_back(second);
        put_back(first);
        stacks.hash = hash;
        if (verdict != UNSOLVABLE) return verdict;
    }
    *memo = hash;
    return UNSOLVABLE;
}

static Verdict solve_with_gravity(const Occupancy *board, int64_t cap) {
    prepare_rows_reached();
    stacks.board = *board;
    for (int kind = 0; kind < kinds; kind++) {
        stacks.copies_left[kind] = (1 << COPIES) - 1;
        for (int copy = 0; copy < COPIES; copy++) {
            Cell cell = cell_of[kind][copy];
            stacks.tile_at[cell.col][cell.row] = (Tile){kind, copy};
        }
    }
    /* Each board starts from a hash of its own, so the memo never needs clearing. */
    stacks.hash += UINT64_C(0x9E3779B97F4A7C15);

    for (double allowance = 2 * kinds + 30;; allowance *= 1.05) {
        node_limit = nodes + allowance > cap ? cap : nodes + (int64_t)allowance;
        Verdict verdict = search_moves(2 * kinds);
        if (verdict != UNKNOWN || nodes >= cap) return verdict;
    }
}

/* ---- Input and output ---- */

/* False at the end of the input. */
static bool read_board(Occupancy *board) {
    int fields = scanf("%d %d", &height, &width);
    if (fields == EOF) return false;
    require(fields == 2 && height >= 1 && height <= MAX_SIDE && width >= 1 && width <= MAX_SIDE,
            "a board starts with its rows and columns, each from 1 to 30");
    kinds = height * width / COPIES;
    require(kinds <= MAX_KINDS, "a board has at most 128 kinds");
    whole_row = ~0u >> (MAX_SIDE - width);
    whole_col = ~0u >> (MAX_SIDE - height);

    memset(board, 0, sizeof *board);
    int copies[MAX_KINDS] = {0};
    for (int row = 1; row <= height; row++) {
        for (int col = 1; col <= width; col++) {
            int kind;
            require(scanf("%d", &kind) == 1 && kind >= 1 && kind <= kinds &&
                        copies[kind - 1] < COPIES,
                    "a board is full, with four tiles of each kind, numbered from 1");
            Cell cell = {row, col};
            cell_of[kind - 1][copies[kind - 1]++] = cell;
            toggle(board, cell);
        }
    }
    return true;
}

static void print_solution(void) {
    for (int move = 2 * kinds - 1; move >= 0; move--)
        for (int end = 0; end < 2; end++)
            printf(" %d %d", solution[move][end].row - 1, solution[move][end].col - 1);
}

int main(int argc, char **argv) {
    const char *usage = "usage: link_limit none|down NODES < boards";
    require(argc == 3, usage);
    char *end;
    int64_t cap = strtoll(argv[2], &end, 10);
    bool gravity = !strcmp(argv[1], "down");
    require((gravity || !strcmp(argv[1], "none")) && cap > 0 && !*end, usage);
    prepare_links();
    if (gravity) prepare_memo();

    Occupancy board;
    while (read_board(&board)) {
        random_state = 1;
        nodes = 0;
        clock_t began = clock();
        Verdict verdict = (gravity ? solve_with_gravity : solve_without_gravity)(&board, cap);
        double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
        printf("%s %lld %.0f", VERDICTS[verdict], (long long)nodes, 1e6 * seconds);
        if (verdict == SOLVED) print_solution();
        putchar('\n');
    }
    return 0;
}
