/* The functions of tilelab.h. They check arguments, keep a game's history and name the kernels'
 * numbers. They know no rule: every one is in the kernels, which are compiled from Python.
 *
 * generated.h declares those kernels, and the structs shared with them and with pack.py. */

#if defined(_WIN32)
#define TL_API __declspec(dllexport)
#else
#define TL_API __attribute__((visibility("default")))
#endif

#include "tilelab.h"

#include <stdbool.h>

/* Numba's calling convention: a result and an exception come first, and an array is seven words. */
#define RESULTS int64_t *, void **
#define ARRAY void *, void *, int64_t, int64_t, int32_t *, int64_t, int64_t
#define AS_ARRAY(items, count) NULL, NULL, (count), 4, (items), (count), 4

#include "generated.h"

#define CALL(game, slot, ...) \
    (((slot##_kernel *)(uintptr_t)(game)->table.slot)(&result, &exception, rules_of(game), \
                                                      __VA_ARGS__), result)
#define CALLER \
    int64_t result = 0; \
    void *exception = NULL

/* The history keeps the state before every so many turns, and the moves' codes. */
enum { STRETCH = 16, ALIGNMENT = 8 };
#define LARGEST_SAFE_INTEGER ((UINT64_C(1) << 53) - 1)

/* After it come the rules; the present state and two spare ones; room for the legal moves; and the
 * history. */
struct tl_game {
    const tl_game *self;
    const PackedLevel *level;
    uint64_t seed, size;
    int32_t turns;
    KernelTable table;
};

#ifdef __wasm__
/* The levels are a file of their own, which tilelab.js hands over. */
static const char *pack;

TL_API int32_t tl_use_levels(const char *bytes, size_t size) {
    const Pack *head = (const Pack *)bytes;
    if (size < sizeof *head || head->build != BUILD || (size_t)head->size != size)
        return TL_BAD_LEVEL;
    pack = bytes;
    return TL_OK;
}
#else
extern __attribute__((visibility("hidden"))) const char pack[];
#endif

#ifdef _WIN32
/* With no C runtime, there is nothing to set up. */
int DllMainCRTStartup(void) { return 1; }
#endif

#define PACKED(type, offset) ((const type *)(pack + (offset)))

static const PackedLevel *level_at(int32_t place) {
    if (place < 0 || place >= tl_level_count()) return NULL;
    return PACKED(PackedLevel, PACKED(Pack, 0)->levels) + place;
}

static uint64_t aligned(uint64_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static bool is_usable(const void *memory) { return memory && (uintptr_t)memory % ALIGNMENT == 0; }

static bool is_game(const tl_game *game) { return is_usable(game) && game->self == game; }

static bool is_list(const void *out, int32_t count) { return count >= 0 && (out || !count); }

static char *rules_of(const tl_game *game) { return (char *)game + aligned(sizeof *game); }

static Head *state_at(const tl_game *game, int place) {
    const PackedLevel *level = game->level;
    return (Head *)(rules_of(game) + level->blocks * BLOCK_BYTES + place * level->state_size);
}

static Head *state_of(const tl_game *game) { return state_at(game, 0); }

static int32_t *codes_of(const tl_game *game) { return (int32_t *)state_at(game, 3); }

/* The bytes up to the start of a stretch of the history. */
static uint64_t size_before(const PackedLevel *level, int64_t stretch) {
    uint64_t fixed = aligned(sizeof(tl_game)) + (uint64_t)level->blocks * BLOCK_BYTES +
                     3 * (uint64_t)level->state_size + aligned(4 * (uint64_t)level->max_moves);
    return fixed + (uint64_t)stretch * (4 * STRETCH + aligned((uint64_t)level->used_size));
}

static uint64_t size_for(const PackedLevel *level, int64_t turns) {
    return size_before(level, (turns + STRETCH - 1) / STRETCH);
}

static int32_t *code_of_turn(const tl_game *game, int32_t turn) {
    return (int32_t *)((char *)game + size_before(game->level, turn / STRETCH)) + turn % STRETCH;
}

static Head *checkpoint_of(const tl_game *game, int32_t turn) {
    return (Head *)(code_of_turn(game, turn - turn % STRETCH) + STRETCH);
}

static void copy_state(const tl_game *game, Head *target, const Head *source) {
    __builtin_memcpy(target, source, (size_t)game->level->used_size);
}

/* Make `state` the position before a turn that has been played. */
static void replay_until(const tl_game *game, Head *state, int32_t turn) {
    CALLER;
    copy_state(game, state, checkpoint_of(game, turn));
    for (int32_t earlier = turn - turn % STRETCH; earlier < turn; earlier++)
        (void)CALL(game, play, state, *code_of_turn(game, earlier), 0);
}

/* Write all that depends on where the game lies. */
static void link_game(tl_game *game, size_t size) {
    const PackedLevel *level = game->level;
    const int32_t *kernels = PACKED(int32_t, level->kernels);
    int64_t words[sizeof(KernelTable) / 8] = {0};
    for (size_t at = 0; at < sizeof words / 8; at++)
        words[at] = (int64_t)(uintptr_t)KERNELS[kernels[at]];
    __builtin_memcpy(&game->table, words, sizeof words);
    game->table.rules = (int64_t)(uintptr_t)rules_of(game);
    game->table.state_size = level->used_size;
    const Relocation *relocation = PACKED(Relocation, level->relocations);
    for (int32_t left = level->relocation_count; left; left--, relocation++) {
        const void *target = &game->table;
        if (relocation->target >= 0) target = pack + relocation->target;
        *(int64_t *)(rules_of(game) + relocation->field) = (int64_t)(uintptr_t)target;
    }
    game->self = game;
    game->size = size;
}

/* Spots and cells. */

static bool is_on_board(const PackedLevel *level, tl_cell cell) {
    return cell.row >= 0 && cell.row < level->rows && cell.col >= 0 && cell.col < level->cols;
}

static int32_t spot_of(const PackedLevel *level, tl_cell cell) {
    if (level->by_columns) return cell.col * level->width + level->rows - 1 - cell.row;
    return (cell.row + 1) * level->width + cell.col + 1;
}

static tl_cell cell_of(const PackedLevel *level, int64_t spot) {
    int32_t line = (int32_t)spot / level->width, place = (int32_t)spot % level->width;
    if (spot == NO_SPOT) return (tl_cell){0, 0};
    return level->by_columns ? (tl_cell){level->rows - 1 - place, line}
                             : (tl_cell){line - 1, place - 1};
}

static tl_move move_of(const tl_game *game, int64_t code) {
    CALLER;
    int64_t first = CALL(game, end_of, state_of(game), code, 0);
    int64_t second = CALL(game, end_of, state_of(game), code, 1);
    int32_t kind = first == NO_SPOT ? TL_SHUFFLE : second == NO_SPOT ? TL_TAP : TL_PAIR;
    return (tl_move){kind, cell_of(game->level, first), cell_of(game->level, second)};
}

/* In a table that is sorted by number. */
static const Words *words_for(int32_t table, int32_t count, int64_t number) {
    const Words *words = PACKED(Words, table);
    int32_t low = 0, high = count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (words[middle].number == number) return words + middle;
        if (words[middle].number < number) low = middle + 1;
        else high = middle;
    }
    return NULL;
}

static const char *spelling_of(const PackedLevel *level, int64_t code) {
    const Words *words = words_for(level->spellings, level->spelling_count, code);
    return words ? pack + words->first : "";
}

/* Levels. */

const char *tl_error_text(int32_t error) {
    static const char *const texts[] = {
        "there is no error",
        "an argument is null, misaligned or out of range",
        "there is no such level, or more than one",
        "no game was started at this address",
        "this is not a legal move",
        "the game is over",
        "there is no such turn",
        "the memory is too small",
        "the level cannot be dealt with this seed",
    };
    return texts[error >= 0 ? 0 : error >= TL_UNDEALABLE ? -error : -TL_BAD_ARGUMENT];
}

int32_t tl_level_count(void) { return PACKED(Pack, 0)->level_count; }

static bool is_named(const char *own, const char *wanted) {
    while (*own && *own == *wanted) own++, wanted++;
    return *own == *wanted;
}

int32_t tl_find_level(const char *name) {
    if (!name) return TL_BAD_ARGUMENT;
    for (int by_file = 0; by_file < 2 && *name; by_file++) {
        int32_t found = 0, count = 0;
        for (int32_t place = 0; place < tl_level_count(); place++) {
            const PackedLevel *level = level_at(place);
            const char *own = pack + (by_file ? level->file : level->name);
            if (is_named(own, name)) found = place, count++;
        }
        if (count) return count == 1 ? found : TL_BAD_LEVEL;
    }
    return TL_BAD_LEVEL;
}

int32_t tl_get_level(int32_t place, tl_level_info *out) {
    const PackedLevel *level = level_at(place);
    if (!level) return TL_BAD_LEVEL;
    if (!out) return TL_BAD_ARGUMENT;
    *out = (tl_level_info){pack + level->name, pack + level->file, pack + level->family,
                           pack + level->json, level->seed, level->rows, level->cols};
    return TL_OK;
}

/* Games. */

int64_t tl_game_size(int32_t place, int32_t turns) {
    const PackedLevel *level = level_at(place);
    return !level ? TL_BAD_LEVEL : turns < 0 ? TL_BAD_ARGUMENT : (int64_t)size_for(level, turns);
}

int32_t tl_start(tl_game *game, size_t size, int32_t place, uint64_t seed) {
    CALLER;
    const PackedLevel *level = level_at(place);
    if (!level) return TL_BAD_LEVEL;
    if (!is_usable(game) || seed > INT64_MAX) return TL_BAD_ARGUMENT;
    if (size < size_for(level, 0)) return TL_TOO_SMALL;
    *game = (tl_game){.level = level, .seed = seed};
    for (int32_t block = 0; block < level->blocks; block++) {
        const char *bytes = pack + PACKED(int32_t, level->rules)[block];
        __builtin_memcpy(rules_of(game) + block * BLOCK_BYTES, bytes, BLOCK_BYTES);
    }
    __builtin_memset(state_of(game), 0, 3 * (size_t)level->state_size);
    link_game(game, size);
    if (!CALL(game, start, state_of(game), (int64_t)seed)) return TL_OK;
    game->self = NULL;
    return TL_UNDEALABLE;
}

int32_t tl_copy(tl_game *target, size_t size, const tl_game *game) {
    if (!is_game(game)) return TL_BAD_GAME;
    if (!is_usable(target)) return TL_BAD_ARGUMENT;
    uint64_t used = size_for(game->level, game->turns);
    if (size < used) return TL_TOO_SMALL;
    __builtin_memmove(target, game, (size_t)used);
    link_game(target, size);
    return TL_OK;
}

int32_t tl_get_status(const tl_game *game, tl_status *out) {
    if (!is_game(game)) return TL_BAD_GAME;
    if (!out) return TL_BAD_ARGUMENT;
    const Head *state = state_of(game);
    *out = (tl_status){
        .seed = game->seed,
        .score = state->score,
        .cleared = state->cleared,
        .level = (int32_t)(game->level - level_at(0)),
        .outcome = state->outcome,
        .turns = game->turns,
        .moves_left = state->move_limit ? state->move_limit - state->moves_played : -1,
        .shuffles_left = game->level->shuffles ? game->level->shuffles - state->shuffles : -1,
        .max_combo = state->max_combo,
    };
    return TL_OK;
}

int32_t tl_get_board(const tl_game *game, tl_contents *out, int32_t capacity) {
    CALLER;
    if (!is_game(game)) return TL_BAD_GAME;
    if (!is_list(out, capacity)) return TL_BAD_ARGUMENT;
    const PackedLevel *level = game->level;
    int32_t count = level->rows * level->cols;
    for (int32_t at = 0; at < count && at < capacity; at++) {
        Cell codes = {0};
        tl_cell cell = {at / level->cols, at % level->cols};
        (void)CALL(game, look, state_of(game), spot_of(level, cell), &codes);
        const char *floor = codes.floor_layers ? spelling_of(level, codes.floor) : "";
        const char *cover = codes.cover_layers ? spelling_of(level, codes.cover) : "";
        out[at] = (tl_contents){
            .occupant = spelling_of(level, codes.occupant),
            .floor = floor,
            .cover = cover,
            .floor_layers = *floor ? codes.floor_layers : 0,
            .cover_layers = *cover ? codes.cover_layers : 0,
            .jelly = *floor ? 0 : codes.floor_layers,
            .locks = *cover ? 0 : codes.cover_layers,
            .carpet = codes.carpet,
            .timer = codes.timer,
        };
    }
    return count;
}

int32_t tl_get_goals(const tl_game *game, tl_goal *out, int32_t capacity) {
    if (!is_game(game)) return TL_BAD_GAME;
    if (!is_list(out, capacity)) return TL_BAD_ARGUMENT;
    const int64_t *words = (const int64_t *)state_of(game);
    for (int32_t at = 0; at < game->level->goal_count && at < capacity; at++) {
        const PackedGoal *goal = PACKED(PackedGoal, game->level->goals) + at;
        int64_t done = words[goal->done_at], needed = goal->needed + done - words[goal->net_at];
        out[at] =
            (tl_goal){done, needed, pack + goal->name, pack + goal->color, pack + goal->piece};
    }
    return game->level->goal_count;
}

/* Moves. Within these, a cell has six bits for its row and six for its column. */

static int32_t sort_key(tl_move move) {
    int32_t second = move.kind == TL_PAIR ? (move.second.row << 6 | move.second.col) + 1 : 0;
    return (move.first.row << 6 | move.first.col) << 13 | second;
}

static tl_move move_of_key(int32_t key) {
    int32_t first = key >> 13, second = key & 8191;
    tl_move move = {TL_TAP, {first >> 6, first & 63}, {0, 0}};
    if (second--) move.kind = TL_PAIR, move.second = (tl_cell){second >> 6, second & 63};
    return move;
}

static void shell_sort(int32_t *keys, int32_t count) {
    int32_t gap = 1;
    while (gap < count / 9) gap = 3 * gap + 1;
    for (; gap; gap /= 3)
        for (int32_t next = gap; next < count; next++) {
            int32_t key = keys[next], at = next;
            for (; at >= gap && keys[at - gap] > key; at -= gap) keys[at] = keys[at - gap];
            keys[at] = key;
        }
}

int32_t tl_legal_moves(tl_game *game, tl_move *out, int32_t capacity) {
    CALLER;
    if (!is_game(game)) return TL_BAD_GAME;
    if (!is_list(out, capacity)) return TL_BAD_ARGUMENT;
    if (state_of(game)->outcome != TL_PLAYING) return 0;
    int32_t *keys = codes_of(game), most = game->level->max_moves;
    int32_t count = (int32_t)CALL(game, legal, state_of(game), AS_ARRAY(keys, most));
    for (int32_t at = 0; at < count; at++) keys[at] = sort_key(move_of(game, keys[at]));
    shell_sort(keys, count);
    for (int32_t at = 0; at < count && at < capacity; at++) out[at] = move_of_key(keys[at]);
    return count;
}

int32_t tl_play(tl_game *game, const tl_move *move, tl_turn *out) {
    CALLER;
    if (!is_game(game)) return TL_BAD_GAME;
    if (!move || move->kind < TL_PAIR || move->kind > TL_SHUFFLE) return TL_BAD_ARGUMENT;
    const PackedLevel *level = game->level;
    Head *state = state_of(game), before = *state;
    if (state->outcome != TL_PLAYING) return TL_GAME_OVER;

    bool has_first = move->kind != TL_SHUFFLE, has_second = move->kind == TL_PAIR;
    if (has_first && !is_on_board(level, move->first)) return TL_ILLEGAL_MOVE;
    if (has_second && !is_on_board(level, move->second)) return TL_ILLEGAL_MOVE;
    int32_t first = has_first ? spot_of(level, move->first) : NO_SPOT;
    int32_t second = has_second ? spot_of(level, move->second) : NO_SPOT;
    int64_t code = CALL(game, encode, state, first, second);
    if (code == ILLEGAL) return TL_ILLEGAL_MOVE;

    if (game->turns == INT32_MAX || game->size < size_for(level, game->turns + 1))
        return TL_TOO_SMALL;
    if (game->turns % STRETCH == 0) copy_state(game, checkpoint_of(game, game->turns), state);
    if (CALL(game, play, state, code, 0)) return TL_ILLEGAL_MOVE;
    *code_of_turn(game, game->turns++) = (int32_t)code;
    if (out)
        *out = (tl_turn){state->score - before.score, state->cleared - before.cleared, state->combo,
                         state->capped > before.capped, state->shuffles > before.shuffles};
    return TL_OK;
}

int32_t tl_undo(tl_game *game) {
    if (!is_game(game)) return TL_BAD_GAME;
    if (!game->turns) return TL_NO_TURN;
    replay_until(game, state_of(game), --game->turns);
    return TL_OK;
}

int32_t tl_hint(tl_game *game, int32_t bot, tl_move *out) {
    CALLER;
    if (!is_game(game)) return TL_BAD_GAME;
    if (!out || (bot != TL_GREEDY && bot != TL_EXPERT)) return TL_BAD_ARGUMENT;
    const PackedLevel *level = game->level;
    Head *state = state_of(game);
    if (state->outcome != TL_PLAYING) return TL_GAME_OVER;
    Bot player = {
        .rng = (uint64_t)state->moves_played << TURN_SHIFT,
        .kind = bot == TL_GREEDY ? GREEDY : EXPERT,
        .budget = level->expert_budget,
        .horizon = level->horizon,
        .scratch_state = (int64_t)(uintptr_t)state_at(game, 1),
        .trial = (int64_t)(uintptr_t)state_at(game, 2),
    };
    hint_move(&result, &exception, &game->table, &player, state,
              AS_ARRAY(codes_of(game), level->max_moves));
    *out = move_of(game, result);
    return TL_OK;
}

/* Events. */

/* Name the events of a log. Their lists go after them. */
static int32_t read_log(const PackedLevel *level, const Log *log, tl_event *events) {
    const int64_t *end = log->words + log->used, *words;
    int32_t count = 0;
    for (words = log->words; words < end; words += HEADER_WORDS + 2 * (words[4] + words[5]))
        count++;
    char *room = (char *)(events + count);
    for (words = log->words; words < end; events++) {
        int64_t kind = words[0];
        const Words *label = words_for(level->labels, level->label_count, kind << 16 | words[2]);
        *events = (tl_event){
            .amount = words[3],
            .wave = (int32_t)words[1],
            .path_count = (int32_t)words[4],
            .cell_count = (int32_t)words[5],
            .kind = label ? pack + label->first : KINDS[kind],
            .name = label ? pack + label->second : "",
        };
        int32_t corners = events->path_count, cells = events->cell_count;
        tl_cell *spots = (tl_cell *)room, *to = spots + corners + cells;
        const char **tiles = (const char **)to;
        room = (char *)(to + cells);
        words += HEADER_WORDS;
        for (int32_t at = -corners; at < cells; at++, words += 2) {
            spots[corners + at] = cell_of(level, words[0]);
            if (at >= 0 && kind < CLEAR) to[at] = cell_of(level, words[1]);
            else if (at >= 0 && kind < MATCH) tiles[at] = spelling_of(level, words[1]);
        }
        events->path = spots;
        events->cells = spots + corners;
        events->to = kind < CLEAR ? to : NULL;
        events->tiles = kind >= CLEAR && kind < MATCH ? tiles : NULL;
    }
    return count;
}

int32_t tl_events(tl_game *game, int32_t turn, tl_event *out, size_t *size) {
    CALLER;
    if (!is_game(game)) return TL_BAD_GAME;
    if (!size || (*size && !is_usable(out))) return TL_BAD_ARGUMENT;
    if (turn < 0 || turn >= game->turns) return TL_NO_TURN;

    /* The log goes at the buffer's end. Each of its words may need two more for what it becomes. */
    Log counting_only, *log = &counting_only;
    size_t capacity = *size < sizeof *log ? 0 : (*size - sizeof *log) / 24;
    if (capacity > MOST_LOG_WORDS) capacity = MOST_LOG_WORDS;
    if (capacity) log = (Log *)((char *)out + 16 * capacity);
    log->used = log->wave = 0;
    log->capacity = (int64_t)capacity;

    Head *before = state_at(game, 1), *after = state_at(game, 2);
    int64_t code = *code_of_turn(game, turn), address = (int64_t)(uintptr_t)log;
    replay_until(game, before, turn);
    copy_state(game, after, before);
    (void)CALL(game, play, after, code, address);
    if (game->table.narrate)
        (void)CALL(game, narrate, before, code, (int64_t)(uintptr_t)after, address);
    if (log->used <= log->capacity) return read_log(game->level, log, out);
    *size = sizeof *log + 24 * (size_t)log->used;
    return TL_TOO_SMALL;
}

/* Records. */

typedef struct Text {
    char *out;
    size_t size;
    int64_t length;
} Text;

static void put_char(Text *text, char letter) {
    if ((uint64_t)++text->length >= text->size) return;
    text->out[text->length - 1] = letter;
    text->out[text->length] = 0;
}

static void put(Text *text, const char *letters) {
    while (*letters) put_char(text, *letters++);
}

static void put_number(Text *text, const char *before, int64_t number) {
    char digits[21] = {0}, *first = digits + 20;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    put(text, before);
    put(text, number < 0 ? "-" : "");
    put(text, first);
}

static void put_cell(Text *text, const char *before, tl_cell cell) {
    put(text, before);
    put_number(text, "[", cell.row);
    put_number(text, ",", cell.col);
    put(text, "]");
}

static int64_t write_game(const tl_game *game, char *out, size_t size, bool is_record) {
    if (!is_game(game)) return TL_BAD_GAME;
    if (size && !out) return TL_BAD_ARGUMENT;
    Text text = {out, size, 0};
    if (size) *out = 0;
    if (is_record) {
        const char *json = pack + game->level->json;
        while (json[1]) put_char(&text, *json++);
    } else {
        put_number(&text, "{\"score\":", state_of(game)->score);
        put(&text, ",\"outcome\":\"");
        put(&text, OUTCOMES[state_of(game)->outcome]);
        put(&text, "\"");
    }
    /* JavaScript would round a longer number. */
    const char *quote = game->seed > LARGEST_SAFE_INTEGER ? "\"" : "";
    put(&text, ",\"seed\":");
    put_number(&text, quote, (int64_t)game->seed);
    put(&text, quote);
    put(&text, ",\"moves\":[");
    for (int32_t turn = 0; turn < game->turns; turn++) {
        tl_move move = move_of(game, *code_of_turn(game, turn));
        put(&text, turn ? "," : "");
        if (move.kind == TL_SHUFFLE) put(&text, "\"shuffle\"");
        else put_cell(&text, move.kind == TL_PAIR ? "[" : "", move.first);
        if (move.kind == TL_PAIR) put_cell(&text, ",", move.second), put(&text, "]");
    }
    put(&text, "]}");
    return text.length;
}

int64_t tl_record(const tl_game *game, char *out, size_t size) {
    return write_game(game, out, size, true);
}

int64_t tl_claim(const tl_game *game, char *out, size_t size) {
    return write_game(game, out, size, false);
}
