/* A tilelab engine and its levels, for C, C++, C# and anything else that can call C.
 *
 * The library allocates nothing and has no global state that changes. You own the memory of each
 * game, and free it when you like. Any number of games may run on any threads, but one game on only
 * one thread at a time. A call may use 256 KB of stack.
 *
 * A function that returns int32_t or int64_t gives a negative tl_error on failure, and has then
 * changed nothing. Every `const char *` that the library gives is UTF-8, and lasts for ever.
 * Later versions of tilelab may add functions, but keep these, and the layout of these structs.
 *
 *     int64_t size = tl_game_size(level, 1000);
 *     tl_game *game = malloc(size);
 *     tl_start(game, size, level, seed);
 *     tl_move move;
 *     while (tl_hint(game, TL_GREEDY, &move) == TL_OK) tl_play(game, &move, NULL);
 *     free(game);
 */

#ifndef TILELAB_H
#define TILELAB_H

#include <stddef.h>
#include <stdint.h>

#ifndef TL_API
#define TL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tl_error {
    TL_OK = 0,
    TL_BAD_ARGUMENT = -1, /* a null or misaligned pointer, or a number that is out of range */
    TL_BAD_LEVEL = -2,    /* no level has this place, or not just one has this name */
    TL_BAD_GAME = -3,     /* no game was started at this address */
    TL_ILLEGAL_MOVE = -4,
    TL_GAME_OVER = -5,
    TL_NO_TURN = -6,      /* there is nothing to undo, or no turn of this number */
    TL_TOO_SMALL = -7,    /* the memory has no room for the game, another turn, or the events */
    TL_UNDEALABLE = -8    /* with this seed, the level's random cells cannot be dealt */
} tl_error;

typedef enum tl_outcome { TL_PLAYING, TL_WON, TL_OUT_OF_MOVES, TL_STUCK, TL_EXPLODED } tl_outcome;
typedef enum tl_move_kind { TL_PAIR, TL_TAP, TL_SHUFFLE } tl_move_kind;
typedef enum tl_bot { TL_GREEDY, TL_EXPERT } tl_bot;

/* Row 0 is the top. On a link path, -1 and one past the last row or column are the ring. */
typedef struct tl_cell {
    int32_t row, col;
} tl_cell;

/* A swap or a link has two cells, a tap only `first`, and a link shuffle none. */
typedef struct tl_move {
    int32_t kind; /* a tl_move_kind */
    tl_cell first, second;
} tl_move;

typedef struct tl_level_info {
    const char *name;   /* empty if it has none */
    const char *file;   /* the name of the file that it came from, less its suffix */
    const char *family; /* "swap", "tap" or "link" */
    const char *json;   /* its keys, as in a level file, but for its seed */
    int64_t seed;       /* its own, or -1 */
    int32_t rows, cols;
} tl_level_info;

typedef struct tl_status {
    uint64_t seed;
    int64_t score;
    int64_t cleared;       /* how many tiles have gone */
    int32_t level;
    int32_t outcome;       /* a tl_outcome */
    int32_t turns;         /* how many have been played */
    int32_t moves_left;    /* -1 if there is no limit */
    int32_t shuffles_left; /* in link; -1 if the level gives none */
    int32_t max_combo;     /* the most waves in any turn so far */
} tl_status;

/* What lies in one cell. */
typedef struct tl_contents {
    const char *occupant; /* spelled as in a level file: "3", "3h", "x2", "." or "#" */
    const char *floor;    /* a declared floor's name, or empty */
    const char *cover;    /* a declared cover's name, or empty */
    int32_t floor_layers, cover_layers;
    int32_t carpet;       /* 1 or 0 */
    int32_t timer;        /* 0 for none */
    int32_t jelly, locks; /* their layers */
} tl_contents;

/* It is met once `done` reaches `needed`. */
typedef struct tl_goal {
    int64_t done, needed;
    const char *name;  /* its key in the level's `goals` */
    const char *color; /* if the name is "colors"; else empty */
    const char *piece; /* if the name is "pieces"; else empty */
} tl_goal;

/* What one move did. */
typedef struct tl_turn {
    int64_t score, cleared;
    int32_t waves;
    int32_t capped;   /* 1 if the cascade was cut off */
    int32_t shuffled; /* 1 if the board was shuffled */
} tl_turn;

/* One thing that happened in a turn. tilelab's manual lists the kinds, in docs/events.md.
 *
 * To follow the board without knowing a rule, apply the events in order. With `to`, the occupants
 * of `cells` move there, all at once. With `tiles`, `cells` now hold those. The kinds "jelly",
 * "unlock", "floor" and "cover" take one layer from each of `cells`. A timer moves with its
 * occupant; "timer" sets one, "tick" lowers it, and "clear" and "spread" end it. "carpet" lays
 * carpet. */
typedef struct tl_event {
    int64_t amount;           /* points, the depth of a blast, or a new timer */
    int32_t wave;             /* from 1; 0 before the first wave and after the last */
    int32_t cell_count, path_count;
    const char *kind;
    const char *name;         /* a group's colour, a blast or a declared piece; or empty */
    const tl_cell *cells;
    const tl_cell *to;        /* one for each of `cells`, or null */
    const char *const *tiles; /* one for each of `cells`, or null */
    const tl_cell *path;      /* a link's corners, where a blast starts, or a flight's ends */
} tl_event;

/* A game's handle is the address of its memory. To move or copy a game, use tl_copy. */
typedef struct tl_game tl_game;

/* A sentence for an error code. */
TL_API const char *tl_error_text(int32_t error);

/* Levels are numbered from 0, in the order in which they were exported. */
TL_API int32_t tl_level_count(void);
/* The place of the level with this name, or from the file with this name less its suffix. */
TL_API int32_t tl_find_level(const char *name);
TL_API int32_t tl_get_level(int32_t level, tl_level_info *out);

/* How many bytes a game needs to hold at least so many turns. */
TL_API int64_t tl_game_size(int32_t level, int32_t turns);
/* Deal a game in `size` bytes, aligned to 8 as malloc's are. The seed must be below 2^63. After
 * TL_UNDEALABLE, the memory holds no game. */
TL_API int32_t tl_start(tl_game *game, size_t size, int32_t level, uint64_t seed);
/* Make an independent game with the same past and future, in other memory of any sufficient size.
 * If `target` is `game`, this only tells it that its memory now has another size. */
TL_API int32_t tl_copy(tl_game *target, size_t size, const tl_game *game);

TL_API int32_t tl_get_status(const tl_game *game, tl_status *out);

/* These three return how many there are, and write as many as `capacity` allows. */
/* The cells, row by row from the top. */
TL_API int32_t tl_get_board(const tl_game *game, tl_contents *out, int32_t capacity);
TL_API int32_t tl_get_goals(const tl_game *game, tl_goal *out, int32_t capacity);
/* Sorted by first cell, with a tap before its swaps. A region's tap is listed at one of its cells,
 * and a shuffle is not listed. A game that has ended has none. */
TL_API int32_t tl_legal_moves(tl_game *game, tl_move *out, int32_t capacity);

/* Play a move. `out` may be null. */
TL_API int32_t tl_play(tl_game *game, const tl_move *move, tl_turn *out);
/* Take back the last turn, chance included. */
TL_API int32_t tl_undo(tl_game *game);
/* A tl_bot's move, chosen without seeing the refills. The expert takes some milliseconds. */
TL_API int32_t tl_hint(tl_game *game, int32_t bot, tl_move *out);

/* Work out the events of any turn so far, counted from 0, and return how many there are.
 *
 * `out` is a buffer of `*size` bytes, aligned to 8. It gets the events, and after them the lists
 * that they point to. After TL_TOO_SMALL, `*size` is the size needed. 64 KB suit most turns. */
TL_API int32_t tl_events(tl_game *game, int32_t turn, tl_event *out, size_t *size);

/* These two write one line of JSON, and return its length, as snprintf does: the text is whole only
 * if that is less than `size`. */
/* The level with the game's seed and moves, for `tilelab replay`. */
TL_API int64_t tl_record(const tl_game *game, char *out, size_t size);
/* The seed, moves, score and outcome, for `tilelab verify`. */
TL_API int64_t tl_claim(const tl_game *game, char *out, size_t size);

#ifdef __cplusplus
}
#endif

#endif
