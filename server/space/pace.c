#include "space/pace.h"

#include "space/window.h"

/* What a pace that needs more than one cell may spend, in the units of space_scan. */
#define SCAN_WORK 1500

/* A cell with more blocks than this is scanned. */
#define MOST_BLOCKS 32

INLINE void try_sweep(Pace *pace, const Triangle *triangle)
{
    Section section;
    pace->blocked = pace->blocked || ((triangle->flags & FACE_BLOCKS_MOVE) &&
                                      section_of_triangle(&section, triangle, &pace->sweep) &&
                                      section_touches(&section, &pace->sweep));
}

/* The triangle is over the foot. */
INLINE void take_foot(Pace *pace, const Triangle *triangle)
{
    double height;
    if (triangle_plane_height(triangle, vec2_of(pace->foot), &height) && height > pace->height &&
        height >= pace->foot.y && height <= pace->sweep.low &&
        (triangle->flags & FACE_BLOCKS_MOVE)) {
        pace->height = height;
        pace->flags = triangle->flags;
        pace->surface = triangle->surface;
    }
}

static bool visit_sweep(void *context, const Triangle *triangle)
{
    Pace *pace = context;
    if (!sweep_misses_plane(&pace->sweep, triangle))
        try_sweep(pace, triangle);
    return !pace->blocked;
}

static bool visit_foot(void *pace, const Triangle *triangle)
{
    if (triangle_is_over(triangle, vec2_of(((Pace *)pace)->foot)))
        take_foot(pace, triangle);
    return true;
}

static __attribute__((noinline)) void judge_by_scans(Pace *pace)
{
    long work = SCAN_WORK;
    Box box = sweep_bounds(&pace->sweep),
        line = {pace->foot, vec2_at(vec2_of(pace->foot), pace->sweep.low)};
    pace->blocked = !space_scan(pace->space, &box, visit_sweep, pace, &work) ||
                    !space_scan(pace->space, &line, visit_foot, pace, &work);
}

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): judge_by_scans is the portable form. */

static __attribute__((noinline)) bool is_near_field(const Pace *pace)
{
    Box box = box_with(sweep_bounds(&pace->sweep), pace->foot);
    for (size_t i = 0; i < pace->space->fields.count; i++)
        if (box_overlaps(&box, &pace->space->fields.items[i].bounds))
            return true;
    return false;
}

/* The one cell whose margin holds the pace, or NULL. A vector here is an x and a z. */
AVX2 INLINE const Cell *find_cell(Pace *pace, const Grid *grid)
{
    __m128d half = _mm_loadu_pd(&pace->sweep.delta.x) * 0.5;
    __m128d middle = _mm_loadu_pd(&pace->sweep.from.x) + half;
    __m128d reach = _mm_max_pd(half, -half) + pace->sweep.radius;
    for (const Tile *tile = grid->tiles;;) {
        __m128d place = (middle - _mm_loadu_pd(&tile->x)) * tile->per_metre;
        __m128d size = _mm_cvtepi32_pd(_mm_loadl_epi64((const __m128i *)&tile->columns));
        if (_mm_movemask_pd((__m128d)((place >= 0) & (place < size) & (reach <= GRID_MARGIN))) != 3)
            return NULL;
        __m128i index = _mm_cvttpd_epi32(place);
        uint64_t both = (uint64_t)_mm_cvtsi128_si64(index);
        const Cell *cell =
            &grid->cells[tile->first_cell + (both >> 32) * tile->columns + (uint32_t)both];
        if (grid->header->tiles > 1 && cell->count == CELL_IS_TILE) {
            tile = &grid->tiles[cell->first];
            continue;
        }
        __m256d centre = _mm256_castpd128_pd256(place - _mm_cvtepi32_pd(index));
        centre = _mm256_permute4x64_pd(centre, 0x44);
        __m256d corners = (centre + _mm256_set_m128d(reach, -reach) * tile->per_metre) * CELL_UNITS;
        __m128d end = (_mm256_castpd256_pd128(centre) + half * tile->per_metre) * CELL_UNITS;
        _mm_storeu_si128((__m128i *)pace->sides,
                         _mm_packs_epi32(_mm256_cvttpd_epi32(corners), _mm_cvttpd_epi32(end)));
        __builtin_prefetch(cell);
        return cell;
    }
}

AVX2 static void locate_with_avx2(Pace *pace)
{
    pace->cell = find_cell(pace, pace->space->grid);
}

typedef struct {
    Pace *pace;
    const Triangle *triangle;
} Match;

/* A list is worked off once it may lack room for one more mask. */
#define MOST_MATCHES (3 * MASK_LANES)

typedef struct {
    Match *line_end, *box_end;
    Match on_line[MOST_MATCHES], in_box[MOST_MATCHES];
} Matches;

/* Most matches fail a cheap test, which is applied to all without a branch. */
AVX2 static void work_off(Matches *matches)
{
    Match *kept = matches->on_line;
    for (const Match *match = kept, *end = matches->line_end; match < end; match++) {
        bool is_over = triangle_is_over(match->triangle, vec2_of(match->pace->foot));
        *kept = *match;
        kept += is_over;
    }
    for (const Match *match = matches->on_line; match < kept; match++)
        take_foot(match->pace, match->triangle);

    kept = matches->in_box;
    for (const Match *match = kept, *end = matches->box_end; match < end; match++) {
        bool misses = sweep_misses_plane(&match->pace->sweep, match->triangle);
        *kept = *match;
        kept += !misses;
    }
    for (const Match *match = matches->in_box; match < kept; match++)
        try_sweep(match->pace, match->triangle);
    matches->line_end = matches->on_line;
    matches->box_end = matches->in_box;
}

AVX2 INLINE Match *add_matches(Match *end, Pace *pace, const Block *blocks, uint64_t mask)
{
    const Triangle *triangles = pace->space->triangles.items;
    for (; mask; mask &= mask - 1) {
        const Triangle *triangle = &triangles[lane_triangle(blocks, (size_t)__builtin_ctzll(mask))];
        __builtin_prefetch(&triangle->normal);
        __builtin_prefetch(&triangle->flags);
        *end++ = (Match){pace, triangle};
    }
    return end;
}

/* The foot's, the sweep's bottom's and its top's heights in the cell's units, as 32-bit lanes. */
AVX2 INLINE __m128i heights_in_cell(const Pace *pace)
{
    __m256d heights = _mm256_set_m128d(_mm_load_sd(&pace->sweep.high),
                                       _mm_setr_pd(pace->foot.y, pace->sweep.low));
    heights = (heights - pace->cell->base) * pace->cell->per_metre;
    return _mm256_cvttpd_epi32(_mm256_min_pd(_mm256_max_pd(heights, _mm256_set1_pd(-HEIGHT_LIMIT)),
                                             _mm256_set1_pd(HEIGHT_LIMIT)));
}

AVX2 INLINE void match_blocks(Pace *pace, Matches *matches)
{
    __m128i heights = heights_in_cell(pace);
    int16_t foot = (int16_t)_mm_extract_epi16(heights, 0),
            low = (int16_t)_mm_extract_epi16(heights, 2),
            high = (int16_t)_mm_extract_epi16(heights, 4);
    const int16_t *sides = pace->sides;
    const Window box = {sides[0], sides[2], low, high, sides[1], sides[3]},
                 line = {sides[4], sides[4], foot, low, sides[5], sides[5]};
    const Block *block = pace->blocks, *end = block + pace->cell->count;
    while (block < end && block->min_y[0] <= high) {
        const Block *first = block;
        uint64_t box_mask = 0, line_mask = 0;
        int shift = 0;
        do {
            box_mask |= (uint64_t)window_test_with_avx2(block, &box) << shift;
            line_mask |= (uint64_t)window_test_with_avx2(block, &line) << shift;
        } while (++block < end && (shift += BLOCK_LANES) < MASK_LANES);
        matches->line_end = add_matches(matches->line_end, pace, first, line_mask);
        matches->box_end = add_matches(matches->box_end, pace, first, box_mask);
        if (matches->line_end > matches->on_line + MOST_MATCHES - MASK_LANES ||
            matches->box_end > matches->in_box + MOST_MATCHES - MASK_LANES)
            work_off(matches);
    }
}

AVX2 static void judge_with_avx2(Pace *pace, const Pace *end)
{
    Matches matches;
    matches.line_end = matches.on_line;
    matches.box_end = matches.in_box;
    for (; pace < end; pace++) {
        if (pace->cell && pace->cell->count <= MOST_BLOCKS)
            match_blocks(pace, &matches);
        else if (pace->space)
            judge_by_scans(pace);
    }
    work_off(&matches);
}

/* NOLINTEND(portability-simd-intrinsics) */
#endif

void pace_locate(Pace *pace)
{
    pace->blocked = false;
    pace->height = -INFINITY;
    pace->cell = NULL;
#ifdef HAS_AVX2
    if (pace->space->grid->vectors && (pace->space->fields.count == 0 || !is_near_field(pace)))
        locate_with_avx2(pace);
#endif
}

void paces_judge(Pace *paces, size_t count)
{
    for (Pace *pace = paces; pace < paces + count; pace++) {
#ifdef HAS_AVX2
        if (pace->cell) {
            judge_with_avx2(pace, paces + count);
            return;
        }
#endif
        if (pace->space)
            judge_by_scans(pace);
    }
}
