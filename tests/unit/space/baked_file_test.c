#include <criterion/criterion.h>
#include <string.h>
#include <zlib.h>

#include "base/random.h"
#include "space/file/level_file.h"
#include "tests/support/level_files.h"

#define SOURCE "tests/fixtures/porch.obj"

static uint8_t *bytes;
static size_t size;

static uint8_t *encode(Level *level, size_t *encoded_size)
{
    Error error;
    uint8_t *encoded = level_encode(level, encoded_size, &error);
    cr_assert(encoded, "%s", error.message);
    level_release(level);
    return encoded;
}

static void bake_porch(void)
{
    bytes = encode(level_expect(SOURCE, PLAIN), &size);
}

TestSuite(baked_file, .init = bake_porch, .fini = level_files_remove);

/* Makes the header agree with changed bytes. */
static void reseal(void)
{
    memcpy(bytes + 16, &(uint64_t){size}, 8);
    memcpy(bytes + 12, &(uint32_t){(uint32_t)crc32_z(0, bytes + 16, size - 16)}, 4);
}

static void expect_porch(const char *path)
{
    size_t again_size, porch_size;
    uint8_t *again = encode(level_expect(path, PLAIN), &again_size);
    uint8_t *porch = encode(level_expect(SOURCE, PLAIN), &porch_size);
    cr_expect(again_size == porch_size && memcmp(again, porch, porch_size) == 0);
    free(again);
    free(porch);
}

Test(baked_file, it_opens_under_any_name_as_the_level_that_was_baked)
{
    expect_porch(level_bytes("porch.obj", bytes, size));
}

Test(baked_file, version_1_still_opens)
{
    Level *level = level_expect("tests/fixtures/porch.v1.footing", PLAIN);
    cr_expect(level->survey.triangles == 8 && level->ground.triangles.count == 6);
    cr_expect(level->survey.defects.count == 2 && level->ground.plan.surfaces.count == 2);
    level_expect_bounds(level, vec3(0, 0, 0), vec3(3, 2, 2), 0);
}

Test(baked_file, a_grid_in_another_layout_is_rebuilt)
{
    uint8_t *layout = (uint8_t *)memmem(bytes, size, "GRID", 4) + 12;
    memset(layout, 0xee, (size_t)(bytes + size - layout));
    reseal();
    expect_porch(level_bytes("a", bytes, size));
}

Test(baked_file, an_unknown_section_is_passed_over_only_if_it_says_so)
{
    static const uint8_t section[] = {'n', 'o', 't', 'e', 1, 0, 0, 0, 0, 0, 0, 0, 42};
    uint8_t *longer = realloc(bytes, size + sizeof section);
    cr_assert(longer);
    bytes = longer;
    uint8_t *tag = memcpy(bytes + size, section, sizeof section);
    size += sizeof section;
    reseal();
    expect_porch(level_bytes("a", bytes, size));
    tag[0] = 'N';
    reseal();
    level_expect_refusal(level_bytes("a", bytes, size), PLAIN, "newer release");
}

Test(baked_file, a_cut_off_damaged_or_newer_file_is_refused)
{
    for (size_t kept = 1; kept < size; kept = kept * 2 + 1)
        level_expect_refusal(level_bytes("a", bytes, kept), PLAIN, "cut off");
    bytes[size / 2] ^= 1;
    level_expect_refusal(level_bytes("a", bytes, size), PLAIN, "damaged");
    bytes[8] = LEVEL_FILE_VERSION + 1;
    level_expect_refusal(level_bytes("a", bytes, size), PLAIN, "newer");
}

Test(baked_file, damage_under_a_good_checksum_leaves_no_index_out_of_range)
{
    Random random = {1};
    size_t refused = 0;
    for (int round = 0; round < 5000; round++) {
        size_t at = 24 + random_below(&random, size - 24);
        uint8_t change = (uint8_t)(1 + random_below(&random, 255));
        bytes[at] ^= change;
        reseal();
        Error error;
        Level *level = level_create();
        const Space *space = &level->ground;
        bool opened = level_decode(bytes, size, level, &error);
        for (size_t i = 0; opened && i < space->triangles.count; i++)
            cr_assert_leq(space->triangles.items[i].surface, space->plan.surfaces.count);
        for (size_t i = 0; opened && i < space->plan.chains.count; i++) {
            Chain chain = space->plan.chains.items[i];
            cr_assert_leq((size_t)chain.first_segment + chain.segment_count,
                          space->plan.segments.count);
        }
        refused += !opened;
        level_release(level);
        bytes[at] ^= change;
    }
    cr_expect_gt(refused, 100);
}

Test(baked_file, scale_and_up_must_agree_with_it_but_axes_may_change)
{
    const char *path = level_bytes("a", bytes, size);
    level_expect_refusal(path, (LevelOptions){.scale = 2}, "--scale 1");
    level_expect_refusal(path, (LevelOptions){.up = 'z'}, "--up y");
    Level *level = level_expect(
        path, (LevelOptions){.scale = 1, .up = 'y', .has_axes = true, .axes = AXES_Z_UP});
    cr_expect(vec3_equal(axes_out(level->wire_axes, vec3(0, 1, 0)), vec3(0, 0, 1)));
    level_release(level);
}
