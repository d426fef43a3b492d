/* How fast match-3 can be played by a program that does nothing else: the line rule, no specials.
 *
 *     gcc -O3 -march=native swap_limit.c -o swap_limit
 *     ./swap_limit ROWS COLS COLORS MOVES
 *
 * A move lists every legal swap, picks one uniformly, and resolves the cascade. A board without a
 * legal swap is dealt again. Prints the moves a second of processor time, and the tiles a move.
 *
 * It uses the vector types of GCC, and prefers AVX2 and BMI2. It is meant for 9x9: a board of up to
 * 64 cells could be played about twice as fast in single words. */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#if defined(__AVX2__) && defined(__BMI2__)
#define FAST_INSTRUCTIONS
#include <immintrin.h>
#else
#pragma GCC diagnostic ignored "-Wpsabi" /* no vector is passed to another file */
#endif

/* Inlining makes the number of colours a constant, so the board can stay in registers. */
#define INLINE static inline __attribute__((always_inline))

enum { MAX_SIDE = 16, MAX_COLORS = 8, WORDS = 4 };

/* A plane is a set of cells: a lane for each column, with the top row in bit 0. A board is a plane
 * for each colour. Words are the same 256 bits, divided for counting. */
typedef uint16_t Plane __attribute__((vector_size(32)));
typedef uint64_t Words __attribute__((vector_size(32)));

/* ---- Planes ---- */

/* above(p) is the cells whose neighbour above is in p, and likewise for the other directions. */
INLINE Plane above(Plane p) { return p << 1; }
INLINE Plane below(Plane p) { return p >> 1; }

#ifdef FAST_INSTRUCTIONS

INLINE Plane left(Plane p) {
    __m256i bits = (__m256i)p;
    return (Plane)_mm256_alignr_epi8(bits, _mm256_permute2x128_si256(bits, bits, 0x08), 14);
}

INLINE Plane right(Plane p) {
    __m256i bits = (__m256i)p;
    return (Plane)_mm256_alignr_epi8(_mm256_permute2x128_si256(bits, bits, 0x81), bits, 2);
}

INLINE bool any(Plane p) { return !_mm256_testz_si256((__m256i)p, (__m256i)p); }

/* Map each lane from 0..65535 to 0..bound-1. */
INLINE Plane scale(Plane lanes, int bound) {
    return (Plane)_mm256_mulhi_epu16((__m256i)lanes, _mm256_set1_epi16((short)bound));
}

/* The position of the nth set bit, counting from 0. */
INLINE int nth_bit(uint64_t bits, uint64_t n) {
    return __builtin_ctzll(_pdep_u64(UINT64_C(1) << n, bits));
}

#else

INLINE Plane left(Plane p) {
    Plane moved = {0};
    for (int col = 1; col < MAX_SIDE; col++) moved[col] = p[col - 1];
    return moved;
}

INLINE Plane right(Plane p) {
    Plane moved = {0};
    for (int col = 1; col < MAX_SIDE; col++) moved[col - 1] = p[col];
    return moved;
}

INLINE bool any(Plane p) {
    Words words = (Words)p;
    return words[0] | words[1] | words[2] | words[3];
}

INLINE Plane scale(Plane lanes, int bound) {
    for (int col = 0; col < MAX_SIDE; col++) lanes[col] = lanes[col] * bound >> 16;
    return lanes;
}

INLINE int nth_bit(uint64_t bits, uint64_t n) {
    while (n--) bits &= bits - 1;
    return __builtin_ctzll(bits);
}

#endif

INLINE int count(Plane p) {
    int cells = 0;
    for (int word = 0; word < WORDS; word++) cells += __builtin_popcountll(((Words)p)[word]);
    return cells;
}

/* The plane of each single cell. Looking one up is faster than building it. */
static Words single_cell[WORDS][64];

/* ---- Random numbers ---- */

typedef struct {
    Words first, second; /* four xoroshiro128+ generators side by side, for refills */
    uint64_t counter;    /* SplitMix64, for the choice of move */
} Random;

INLINE uint64_t random_word(Random *random) {
    uint64_t z = random->counter += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

INLINE Plane random_lanes(Random *random) {
    Words first = random->first, sum = first + random->second, mixed = first ^ random->second;
    random->first = (first << 24 | first >> 40) ^ mixed ^ mixed << 16;
    random->second = mixed << 37 | mixed >> 27;
    return (Plane)sum;
}

INLINE Random seeded(uint64_t seed) {
    Random random = {.counter = seed};
    for (int word = 0; word < WORDS; word++) {
        random.first[word] = random_word(&random);
        random.second[word] = random_word(&random);
    }
    return random;
}

/* ---- The rules ---- */

/* A set of swaps, each marked at its upper or left cell. */
typedef struct {
    Plane vertical, horizontal;
} Swaps;

/* The cells in lines of three or more. */
INLINE Plane matches(const Plane *board, int colors) {
    Plane column_middles = {0}, row_middles = {0};
    for (int color = 0; color < colors; color++) {
        Plane tiles = board[color];
        column_middles |= tiles & above(tiles) & below(tiles);
        row_middles |= tiles & left(tiles) & right(tiles);
    }
    return column_middles | above(column_middles) | below(column_middles) |
           row_middles | left(row_middles) | right(row_middles);
}

/* Each round closes the highest gap of every column at once, and drops in a tile at its top. */
INLINE void fall_and_refill(Plane *board, int colors, Plane gaps, Random *random) {
    do {
        Plane has_gap = (Plane)(gaps != 0);
        Plane falling = (gaps - 1) & ~gaps & has_gap;
        Plane staying = ~((gaps - 1) ^ gaps) | ~has_gap;
        Plane entering = has_gap & 1, new_colors = scale(random_lanes(random), colors);
        for (int color = 0; color < colors; color++) {
            Plane new_tiles = entering & (Plane)(new_colors == (uint16_t)color);
            board[color] = (board[color] & staying) | above(board[color] & falling) | new_tiles;
        }
        gaps &= gaps - 1;
    } while (any(gaps));
}

/* Clear `cells`, and then every line that forms. Returns the number of tiles cleared. */
INLINE int cascade(Plane *board, int colors, Plane cells, Random *random) {
    int cleared = 0;
    do {
        cleared += count(cells);
        fall_and_refill(board, colors, cells, random);
        cells = matches(board, colors);
    } while (any(cells));
    return cleared;
}

/* A swap is legal if a tile lands beside or between two of its colour, not counting the cell that
 * it came from. */
INLINE Swaps legal_swaps(const Plane *board, int colors, Plane all_cells) {
    Plane vertical = {0}, horizontal = {0};
    for (int color = 0; color < colors; color++) {
        Plane tiles = board[color];
        Plane one_above = above(tiles), two_above = one_above & above(one_above);
        Plane one_below = below(tiles), two_below = one_below & below(one_below);
        Plane one_left = left(tiles), two_left = one_left & left(one_left);
        Plane one_right = right(tiles), two_right = one_right & right(one_right);
        Plane ends_row = two_left | two_right | (one_left & one_right);
        Plane ends_column = two_above | two_below | (one_above & one_below);
        vertical |= tiles & below(ends_row | two_below);       /* a tile moves down */
        vertical |= one_below & (ends_row | two_above);        /* up */
        horizontal |= tiles & right(ends_column | two_right);  /* right */
        horizontal |= one_right & (ends_column | two_left);    /* left */
    }
    return (Swaps){vertical & below(all_cells), horizontal & right(all_cells)};
}

/* Keep one of the swaps, chosen uniformly; false if there is none. A branch on the choice would be
 * mispredicted, so it is all arithmetic. */
INLINE bool keep_one(Swaps *swaps, Random *random) {
    union {
        Swaps swaps;
        uint64_t words[2 * WORDS];
    } all;
    all.swaps = *swaps;
    uint64_t before[2 * WORDS + 1] = {0};
    for (int word = 0; word < 2 * WORDS; word++)
        before[word + 1] = before[word] + __builtin_popcountll(all.words[word]);
    uint64_t total = before[2 * WORDS];
    if (__builtin_expect(total == 0, 0)) return false;

    uint64_t chosen = (random_word(random) >> 32) * total >> 32, word = 0;
    for (int later = 1; later < 2 * WORDS; later++) word += chosen >= before[later];
    Plane cell = (Plane)single_cell[word % WORDS][nth_bit(all.words[word], chosen - before[word])];
    swaps->horizontal = cell & (uint16_t)-(word / WORDS);
    swaps->vertical = cell ^ swaps->horizontal;
    return true;
}

INLINE void exchange(Plane *board, int colors, Swaps swap) {
    for (int color = 0; color < colors; color++) {
        Plane tiles = board[color];
        Plane upper = (tiles ^ below(tiles)) & swap.vertical;
        Plane leftmost = (tiles ^ right(tiles)) & swap.horizontal;
        board[color] = tiles ^ (upper | above(upper) | leftmost | left(leftmost));
    }
}

/* Returns the number of tiles that the moves cleared. */
INLINE int64_t play(Plane all_cells, int colors, int64_t moves) {
    Random random = seeded(1);
    Plane board[MAX_COLORS] = {{0}};
    int64_t cleared = 0;
    while (moves > 0) {
        cascade(board, colors, all_cells, &random); /* a deal */
        for (; moves > 0; moves--) {
            Swaps swaps = legal_swaps(board, colors, all_cells);
            if (!keep_one(&swaps, &random)) break;
            exchange(board, colors, swaps);
            cleared += cascade(board, colors, matches(board, colors), &random);
        }
    }
    return cleared;
}

static int64_t play_specialized(int rows, int cols, int colors, int64_t moves) {
    Plane all_cells = {0};
    for (int col = 0; col < cols; col++) all_cells[col] = (1 << rows) - 1;
    switch (colors) {
    case 4: return play(all_cells, 4, moves);
    case 5: return play(all_cells, 5, moves);
    case 6: return play(all_cells, 6, moves);
    case 7: return play(all_cells, 7, moves);
    default: return play(all_cells, MAX_COLORS, moves);
    }
}

static int64_t argument(const char *name, const char *text, long long least, long long most) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value < least || value > most) {
        fprintf(stderr, "%s must be from %lld to %lld\n", name, least, most);
        exit(2);
    }
    return value;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: swap_limit ROWS COLS COLORS MOVES\n", stderr);
        return 2;
    }
    int rows = argument("ROWS", argv[1], 3, MAX_SIDE);
    int cols = argument("COLS", argv[2], 3, MAX_SIDE);
    int colors = argument("COLORS", argv[3], 4, MAX_COLORS);
    int64_t moves = argument("MOVES", argv[4], 1, 1000000000000);
    for (int word = 0; word < WORDS; word++)
        for (int bit = 0; bit < 64; bit++) single_cell[word][bit][word] = UINT64_C(1) << bit;

    clock_t began = clock();
    int64_t cleared = play_specialized(rows, cols, colors, moves);
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("moves/s %.0f tiles/move %.4f\n", moves / seconds, (double)cleared / moves);
    return 0;
}
