/* Let the hints play a level. Print each turn's events, the last board, and the game's claim.
 *
 *     tilelab export 29-workshop --target c --out engine
 *     cc play.c -Iengine -Lengine -ltilelab -Wl,-rpath,"$PWD/engine" -o play
 *     ./play 29-workshop 7
 *
 * It is also C++. */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tilelab.h"

enum { MOST_TURNS = 1000 }; /* a level may have no move limit */
static const char *const OUTCOMES[] = {"playing", "won", "out_of_moves", "stuck", "exploded"};

static void fail(const char *why) {
    fprintf(stderr, "play: %s\n", why);
    exit(EXIT_FAILURE);
}

/* Every negative result is an error code. */
static int64_t checked(int64_t result) {
    if (result < 0) fail(tl_error_text((int32_t)result));
    return result;
}

static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) fail("out of memory");
    return memory;
}

static void print_event(const tl_event *event) {
    printf("  wave %d: %s", event->wave, event->kind);
    if (*event->name) printf(" %s", event->name);
    if (event->amount) printf(" %" PRId64, event->amount);
    for (int i = 0; i < event->cell_count; i++) {
        printf(" %d,%d", event->cells[i].row, event->cells[i].col);
        if (event->to) printf(">%d,%d", event->to[i].row, event->to[i].col);
        if (event->tiles) printf("=%s", event->tiles[i]);
    }
    for (int i = 0; i < event->path_count; i++)
        printf(" via %d,%d", event->path[i].row, event->path[i].col);
    putchar('\n');
}

static void print_turn(tl_game *game, int32_t turn) {
    size_t size = 1024;
    tl_event *events = (tl_event *)allocate(size);
    int32_t count = tl_events(game, turn, events, &size);
    if (count == TL_TOO_SMALL) { /* `size` is now the size needed */
        free(events);
        events = (tl_event *)allocate(size);
        count = tl_events(game, turn, events, &size);
    }
    checked(count);
    printf("turn %d\n", turn + 1);
    for (int i = 0; i < count; i++) print_event(&events[i]);
    free(events);
}

static void print_board(const tl_game *game, int32_t level) {
    tl_level_info info;
    checked(tl_get_level(level, &info));
    int32_t count = info.rows * info.cols;
    tl_contents *cells = (tl_contents *)allocate((size_t)count * sizeof *cells);
    checked(tl_get_board(game, cells, count));
    for (int i = 0; i < count; i++)
        printf("%s%c", cells[i].occupant, (i + 1) % info.cols == 0 ? '\n' : ' ');
    free(cells);
}

static void print_claim(const tl_game *game) {
    size_t size = (size_t)checked(tl_claim(game, NULL, 0)) + 1;
    char *claim = (char *)allocate(size);
    checked(tl_claim(game, claim, size));
    puts(claim);
    free(claim);
}

int main(int argc, char **argv) {
    if (argc != 3) fail("give a level's name and a seed");
    char *end;
    errno = 0;
    uint64_t seed = strtoull(argv[2], &end, 10);
    if (errno || end == argv[2] || *end) fail("the seed is a whole number");

    int32_t level = (int32_t)checked(tl_find_level(argv[1]));
    size_t size = (size_t)checked(tl_game_size(level, MOST_TURNS));
    tl_game *game = (tl_game *)allocate(size);
    checked(tl_start(game, size, level, seed));

    for (int32_t turn = 0; turn < MOST_TURNS; turn++) {
        tl_move move;
        int32_t result = tl_hint(game, TL_GREEDY, &move);
        if (result == TL_GAME_OVER) break;
        checked(result);
        checked(tl_play(game, &move, NULL));
        print_turn(game, turn);
    }

    tl_status status;
    checked(tl_get_status(game, &status));
    print_board(game, level);
    printf("%s, score %" PRId64 "\n", OUTCOMES[status.outcome], status.score);
    print_claim(game);
    free(game);
    return EXIT_SUCCESS;
}
