/* The way from the end of a step to its deck. Each link of it is a cache miss, so it is followed in
 * stages, and each stage starts to load what the next one reads. A spot only borrows. */
#ifndef FOOTING_SPACE_SPOT_H
#define FOOTING_SPACE_SPOT_H

#include "geometry/simd.h"
#include "space/space.h"

typedef struct {
    const Decks *decks;
    union { /* what the last stage led to */
        const uint32_t *cell;
        const DeckStack *stack;
        const Deck *deck;
    };
    int32_t x, z; /* in its tile, in the cells' units */
    double scale; /* those units in a metre */
    float height;
    uint32_t square; /* of its deck; after the last stage, the faces over that square */
} Spot;

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): without AVX2 there are no decks. */

/* It goes through the stages like any other, to a deck that holds nothing. */
INLINE void spot_nowhere(Spot *spot)
{
    spot->decks = &NO_DECKS;
    spot->cell = (const uint32_t *)NO_DECKS.bytes;
    spot->square = 0;
}

/* The number of the tile's cell that holds the place, or -1. */
AVX2 INLINE int64_t spot_in_tile(Spot *spot, const Tile *tile, Vec2 place)
{
    spot->scale = tile->per_metre * CELL_UNITS;
    __m128i units =
        _mm_cvttpd_epi32((_mm_setr_pd(place.x, place.z) - _mm_loadu_pd(&tile->x)) * spot->scale);
    _mm_storel_epi64((__m128i *)&spot->x, units);
    uint32_t x = (uint32_t)_mm_cvtsi128_si32(units) / SQUARE_UNITS,
             z = (uint32_t)_mm_extract_epi32(units, 1) / SQUARE_UNITS;
    uint32_t column = x / DECK_SQUARES, row = z / DECK_SQUARES;
    spot->square = z % DECK_SQUARES * DECK_SQUARES + x % DECK_SQUARES;
    return column < tile->columns && row < tile->rows
               ? (int64_t)(tile->first_cell + row * tile->columns + column)
               : -1;
}

/* Stage 1. The deck will be the one that is to hold `lowest`. */
AVX2 INLINE void spot_find_cell(Spot *spot, const Space *space, Vec3 lowest)
{
    const Decks *decks = &space->decks;
    int64_t cell = spot_in_tile(spot, &decks->tile, vec2_of(lowest));
    while (decks->nests && cell >= 0 && space->grid->cells[cell].count == CELL_IS_TILE)
        cell = spot_in_tile(spot, &space->grid->tiles[space->grid->cells[cell].first],
                            vec2_of(lowest));
    if (cell < 0) {
        spot_nowhere(spot);
        return;
    }
    spot->decks = decks;
    spot->cell = &decks->stacks[cell];
    spot->height = (float)lowest.y;
    __builtin_prefetch(spot->cell);
}

/* Stage 2. */
INLINE void spot_find_stack(Spot *spot)
{
    spot->stack = decks_at(spot->decks, *spot->cell);
    __builtin_prefetch(spot->stack);
}

/* Stage 3. */
AVX2 INLINE void spot_find_deck(Spot *spot)
{
    unsigned passed = (unsigned)_mm256_movemask_ps(
        _mm256_cmp_ps(_mm256_set1_ps(spot->height), _mm256_load_ps(spot->stack->lows), _CMP_GE_OQ));
    const Deck *deck =
        decks_at(spot->decks, spot->stack->places[__builtin_ctz(~passed) % DECKS_PER_CELL]);
    spot->deck = deck;
    __builtin_prefetch(deck);
    __builtin_prefetch(&deck->squares[spot->square]);
#pragma GCC unroll 8
    for (size_t offset = 0; offset < offsetof(Obstacles, triangle); offset += DECK_LINE)
        __builtin_prefetch((const char *)deck->obstacles + offset);
}

/* Stage 4, the last. */
INLINE void spot_find_faces(Spot *spot)
{
    const Deck *deck = spot->deck;
    spot->square = deck->squares[spot->square];
    const Triangle *first =
        &spot->decks->triangles[deck->faces[__builtin_ctz(spot->square | 1U << (DECK_FACES - 1))]];
    __builtin_prefetch(&first->normal.y);
    __builtin_prefetch(&first->b);
    __builtin_prefetch(&first->flags);
}

/* NOLINTEND(portability-simd-intrinsics) */
#endif

#endif
