#include "space/pace.h"

#include "space/window.h"

/* What a pace that no deck holds may spend, in the units of space_scan. */
#define SCAN_WORK 1500

static __attribute__((noinline)) bool visit_sweep(void *context, const Triangle *triangle)
{
    Pace *pace = context;
    Section section;
    pace->blocked = !sweep_misses_plane(&pace->sweep, triangle) &&
                    (triangle->flags & FACE_BLOCKS_MOVE) &&
                    section_of_triangle(&section, triangle, &pace->sweep) &&
                    section_touches(&section, &pace->sweep);
    return !pace->blocked;
}

INLINE void try_face(Pace *pace, const Triangle *triangle)
{
    double height;
    if (triangle_height_at(triangle, pace->end, &height) && height > pace->height &&
        height >= pace->lowest && height <= pace->sweep.low &&
        (triangle->flags & FACE_BLOCKS_MOVE)) {
        pace->height = height;
        pace->flags = triangle->flags;
        pace->surface = triangle->surface;
    }
}

static bool visit_face(void *pace, const Triangle *triangle)
{
    try_face(pace, triangle);
    return true;
}

static __attribute__((noinline)) void judge_by_scans(Pace *pace)
{
    long work = SCAN_WORK;
    Box box = sweep_bounds(&pace->sweep),
        line = {vec2_at(pace->end, pace->lowest), vec2_at(pace->end, pace->sweep.low)};
    pace->height = -INFINITY;
    pace->blocked = !space_scan(pace->space, &box, visit_sweep, pace, &work) ||
                    !space_scan(pace->space, &line, visit_face, pace, &work);
}

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): judge_by_scans is the portable form. */

/* Where a pace is in the decks. */
typedef struct {
    union {
        const DeckStack *stack; /* NULL if it needs scans */
        const Deck *deck;       /* then this; NULL likewise */
    };
    double scale;    /* the cell's units in a metre */
    unsigned square; /* under its end; and then that square's faces */
    int16_t
        plan[8]; /* x and z, in those units: its box's two corners, its middle and half its way */
} Spot;

static __attribute__((noinline)) bool is_near_field(const Pace *pace)
{
    Box box = box_with(sweep_bounds(&pace->sweep), vec2_at(pace->end, pace->lowest));
    for (size_t i = 0; i < pace->space->fields.count; i++)
        if (box_overlaps(&box, &pace->space->fields.items[i].bounds))
            return true;
    return false;
}

/* Whether the cell at its end holds all of it. Each pair of lanes is an x and a z. */
AVX2 INLINE bool fits_cell(const Pace *pace, const Tile *tile, __m128d within, Spot *spot)
{
    __m128d half = _mm_loadu_pd(&pace->sweep.delta.x) * (tile->per_metre / 2),
            middle = within - half;
    __m128d reach = _mm_max_pd(half, -half) + pace->sweep.radius * tile->per_metre;
    __m128d low = middle - reach, high = middle + reach;
    __m128i square = _mm_cvttpd_epi32(within * DECK_SQUARES);
    spot->square =
        (unsigned)(_mm_extract_epi32(square, 1) * DECK_SQUARES + _mm_cvtsi128_si32(square));
    spot->scale = tile->per_metre * CELL_UNITS;
    _mm_storeu_si128(
        (__m128i *)spot->plan,
        _mm_packs_epi32(_mm256_cvttpd_epi32(_mm256_set_m128d(high, low) * CELL_UNITS),
                        _mm256_cvttpd_epi32(_mm256_set_m128d(half, middle) * CELL_UNITS)));
    return _mm_movemask_pd(
               (__m128d)(_mm_max_pd(-low, high - 1) <= GRID_MARGIN * tile->per_metre)) == 3;
}

AVX2 INLINE const DeckStack *find_stack(const Pace *pace, Spot *spot)
{
    const Space *space = pace->space;
    if (!space->decks.stacks || (space->fields.count > 0 && is_near_field(pace)))
        return NULL;
    const Grid *grid = space->grid;
    for (const Tile *tile = grid->tiles;;) {
        __m128d place = (_mm_loadu_pd(&pace->end.x) - _mm_loadu_pd(&tile->x)) * tile->per_metre;
        __m128d size = _mm_cvtepi32_pd(_mm_loadl_epi64((const __m128i *)&tile->columns));
        if (_mm_movemask_pd(
                _mm_and_pd(_mm_cmpge_pd(place, _mm_setzero_pd()), _mm_cmplt_pd(place, size))) != 3)
            return NULL;
        __m128i index = _mm_cvttpd_epi32(place);
        uint64_t both = (uint64_t)_mm_cvtsi128_si64(index);
        size_t cell = tile->first_cell + (both >> 32) * tile->columns + (uint32_t)both;
        if (grid->header->tiles == 1 || grid->cells[cell].count != CELL_IS_TILE) {
            const DeckStack *stack = decks_at(&space->decks, space->decks.stacks[cell]);
            __builtin_prefetch(stack);
            return fits_cell(pace, tile, place - _mm_cvtepi32_pd(index), spot) ? stack : NULL;
        }
        tile = &grid->tiles[grid->cells[cell].first];
    }
}

AVX2 INLINE const Deck *find_deck(const Pace *pace, const Spot *spot)
{
    __m256 passed = _mm256_cmp_ps(_mm256_load_ps(spot->stack->lows),
                                  _mm256_set1_ps((float)pace->lowest), _CMP_LE_OQ);
    uint32_t place =
        spot->stack->places[__builtin_ctz(~(unsigned)_mm256_movemask_ps(passed)) % DECKS_PER_CELL];
    const Deck *deck = decks_at(&pace->space->decks, place);
    __builtin_prefetch(deck);
    __builtin_prefetch(&deck->squares[spot->square]);
#pragma GCC unroll 8
    for (size_t offset = 0; offset < offsetof(Obstacles, triangle); offset += 64)
        __builtin_prefetch((const char *)deck->obstacles + offset);
    return deck;
}

AVX2 INLINE bool deck_holds(const Deck *deck, const Pace *pace)
{
    return pace->lowest >= deck->low && pace->sweep.low >= deck->knee_low &&
           pace->sweep.low <= deck->knee_top && pace->sweep.high < deck->top;
}

AVX2 INLINE __m256i lanes(const int16_t *values)
{
    return _mm256_load_si256((const __m256i *)values);
}

AVX2 INLINE __m256i times(const int16_t *normals, int16_t length)
{
    return _mm256_mulhrs_epi16(lanes(normals), _mm256_set1_epi16(length));
}

/* Two bits for each lane that neither its box nor its plane rules out. The plane's test is
 * sweep_misses_plane, for a sweep that is as wide for a slope as for a wall. */
AVX2 INLINE uint32_t test_obstacles(const Obstacles *block, const int16_t plan[8], int16_t low,
                                    int16_t high, int16_t radius)
{
    __m256i apart = lanes_apart(block->min_x, block->max_x, plan[0], plan[2]) |
                    lanes_apart(block->min_z, block->max_z, plan[1], plan[3]) |
                    lanes_apart(block->min_y, block->max_y, low, high);
    __m256i middle = _mm256_add_epi16(
        _mm256_add_epi16(times(block->normal_x, plan[4]), times(block->normal_z, plan[5])),
        times(block->normal_y, (int16_t)((low + high) / 2)));
    __m256i way =
        _mm256_add_epi16(times(block->normal_x, plan[6]), times(block->normal_z, plan[7]));
    __m256i reach =
        _mm256_add_epi16(_mm256_add_epi16(_mm256_abs_epi16(way),
                                          times(block->normal_y, (int16_t)((high - low) / 2))),
                         _mm256_set1_epi16(radius));
    __m256i distance = _mm256_abs_epi16(_mm256_subs_epi16(middle, lanes(block->offset)));
    return ~(uint32_t)_mm256_movemask_epi8(apart | _mm256_cmpgt_epi16(distance, reach));
}

AVX2 INLINE void try_obstacles(Pace *pace, const Spot *spot)
{
    const Deck *deck = spot->deck;
    int16_t low = (int16_t)((pace->sweep.low - deck->low) * spot->scale),
            high = (int16_t)((pace->sweep.high - deck->low) * spot->scale),
            radius = (int16_t)(pace->sweep.radius * spot->scale + DECK_SLACK);
    for (const Obstacles *block = deck->obstacles; block < deck->obstacles + deck->obstacle_count;
         block++)
        for (uint32_t mask = test_obstacles(block, spot->plan, low, high, radius) & 0x55555555;
             mask; mask &= mask - 1)
            if (!visit_sweep(
                    pace, &pace->space->triangles.items[block->triangle[__builtin_ctz(mask) / 2]]))
                return;
}

/* The time goes on waiting for memory, so each loop starts to load what the next one reads. */
AVX2 static void judge_by_decks(Pace *paces, size_t count)
{
    Spot spots[MAX_PACES];
    for (size_t i = 0; i < count; i++)
        spots[i].stack = find_stack(&paces[i], &spots[i]);
    for (size_t i = 0; i < count; i++)
        spots[i].deck = spots[i].stack ? find_deck(&paces[i], &spots[i]) : NULL;
    for (size_t i = 0; i < count; i++) {
        Spot *spot = &spots[i];
        if (!spot->deck || !deck_holds(spot->deck, &paces[i])) {
            judge_by_scans(&paces[i]);
            spot->square = 0;
            continue;
        }
        spot->square = spot->deck->squares[spot->square];
        const Triangle *face =
            &paces[i]
                 .space->triangles
                 .items[spot->deck->faces[__builtin_ctz(spot->square | 1U << (DECK_FACES - 1))]];
        __builtin_prefetch(&face->normal);
        __builtin_prefetch(&face->c);
        __builtin_prefetch(&face->flags);
        paces[i].blocked = false;
        paces[i].height = -INFINITY;
        try_obstacles(&paces[i], spot);
    }
    for (size_t i = 0; i < count; i++)
        for (unsigned faces = spots[i].square; faces; faces &= faces - 1)
            try_face(&paces[i],
                     &paces[i].space->triangles.items[spots[i].deck->faces[__builtin_ctz(faces)]]);
}

/* NOLINTEND(portability-simd-intrinsics) */
#endif

void paces_judge(Pace *paces, size_t count)
{
#ifdef HAS_AVX2
    if (count > 0 && paces->space->grid->vectors) {
        judge_by_decks(paces, count);
        return;
    }
#endif
    for (size_t i = 0; i < count; i++)
        judge_by_scans(&paces[i]);
}
