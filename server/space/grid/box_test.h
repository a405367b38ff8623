/* A box in one cell's units, and its test against the 16 boxes of a block. It compares whole
 * numbers, so the vector and the portable test can't differ. */
#ifndef FOOTING_SPACE_GRID_BOX_TEST_H
#define FOOTING_SPACE_GRID_BOX_TEST_H

#include "geometry/simd.h"
#include "space/grid/layout.h"

typedef struct {
    int16_t min_x, min_z, max_x, max_z, min_y, max_y;
    int16_t spare[2]; /* makes it one vector */
} CellBox;

/* What these cost against a scan's work, where looking at a block costs 1. */
#define CELL_WORK 5
#define VISIT_WORK 4

/* This many blocks share one mask, since a loop over each block's own is mispredicted too often. */
#define MASK_BLOCKS 4
#define MASK_LANES (MASK_BLOCKS * BLOCK_LANES)

/* Gives a bit for each lane whose box overlaps the box. */
typedef uint32_t BlockTest(const Block *block, const CellBox *wanted);

INLINE int16_t cell_box_units(double value)
{
    return (int16_t)clamp(value, -HEIGHT_LIMIT, HEIGHT_LIMIT);
}

INLINE int16_t cell_box_height(const Cell *cell, double height)
{
    return cell_box_units((height - cell->base) * cell->per_metre);
}

/* Blocks come lowest first, so those after one that is above the box are too. */
INLINE bool cell_box_reaches(const CellBox *wanted, const Block *block, const Block *end)
{
    return block < end && block->min_y[0] <= wanted->max_y;
}

/* Tests a few blocks from one that the box reaches, and moves `*block` past them. */
INLINE uint64_t cell_box_mask(const CellBox *wanted, const Block **block, const Block *end,
                              BlockTest *test)
{
    uint64_t mask = 0;
    unsigned shift = 0;
    do
        mask |= (uint64_t)test((*block)++, wanted) << shift;
    while ((shift += BLOCK_LANES) < MASK_LANES && cell_box_reaches(wanted, *block, end));
    return mask;
}

/* The triangle in a lane of a mask that starts at `blocks`. */
INLINE uint32_t lane_triangle(const Block *blocks, size_t lane)
{
    size_t stride = sizeof(Block) / sizeof(uint32_t) / BLOCK_LANES;
    const uint32_t *words = (const uint32_t *)((const char *)blocks + offsetof(Block, triangle));
    return words[lane + (lane & ~(size_t)(BLOCK_LANES - 1)) * (stride - 1)];
}

INLINE uint32_t box_test_portably(const Block *block, const CellBox *wanted)
{
    uint32_t mask = 0;
    for (int i = 0; i < BLOCK_LANES; i++) {
        uint32_t apart = (block->min_y[i] > wanted->max_y) | (wanted->min_y > block->max_y[i]) |
                         (block->min_x[i] > wanted->max_x) | (wanted->min_x > block->max_x[i]) |
                         (block->min_z[i] > wanted->max_z) | (wanted->min_z > block->max_z[i]);
        mask |= (apart ^ 1U) << i;
    }
    return mask;
}

#ifdef HAS_AVX2
#include <immintrin.h>
/* NOLINTBEGIN(portability-simd-intrinsics): box_test_portably is the portable form. */
AVX2 INLINE __m256i lanes_apart(const int16_t *mins, const int16_t *maxes, int16_t low,
                                int16_t high)
{
    __m256i above =
        _mm256_cmpgt_epi16(_mm256_load_si256((const __m256i *)mins), _mm256_set1_epi16(high));
    __m256i below =
        _mm256_cmpgt_epi16(_mm256_set1_epi16(low), _mm256_load_si256((const __m256i *)maxes));
    return _mm256_or_si256(above, below);
}

AVX2 INLINE uint32_t box_test_with_avx2(const Block *block, const CellBox *wanted)
{
    __m256i y = lanes_apart(block->min_y, block->max_y, wanted->min_y, wanted->max_y);
    __m256i x = lanes_apart(block->min_x, block->max_x, wanted->min_x, wanted->max_x);
    __m256i z = lanes_apart(block->min_z, block->max_z, wanted->min_z, wanted->max_z);
    __m256i apart = _mm256_or_si256(y, _mm256_or_si256(x, z));
    __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(apart), _mm256_extracti128_si256(apart, 1));
    return (uint32_t)_mm_movemask_epi8(bytes) ^ 0xffffU;
}
/* NOLINTEND(portability-simd-intrinsics) */
#endif

#endif
