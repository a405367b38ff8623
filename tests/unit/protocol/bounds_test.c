#include <criterion/criterion.h>
#include <msgpack.h>

#include "base/random.h"
#include "protocol/bounds.h"

static BoundsStatus scan(const void *bytes, size_t size, size_t limit)
{
    Bounds bounds;
    bounds_start(&bounds, limit);
    return bounds_scan(&bounds, bytes, size);
}

static void pack_anything(msgpack_packer *packer, Random *random, int depth)
{
    static const char FILLER[70000];
    size_t size = random_below(random, random_below(random, 100) ? 40 : sizeof FILLER);
    size_t count = random_below(random, depth == 1 ? 20 : 5);
    uint64_t bits = random_bits(random) >> (1 + random_below(random, 63));
    uint64_t kind = random_below(random, depth ? 14 : 8);
    if (kind == 0)
        msgpack_pack_nil(packer);
    else if (kind == 1)
        msgpack_pack_uint64(packer, bits);
    else if (kind == 2)
        msgpack_pack_int64(packer, -(int64_t)bits);
    else if (kind == 3)
        msgpack_pack_float(packer, 1);
    else if (kind == 4)
        msgpack_pack_double(packer, 1);
    else if (kind == 5)
        msgpack_pack_str_with_body(packer, FILLER, size);
    else if (kind == 6)
        msgpack_pack_bin_with_body(packer, FILLER, size);
    else if (kind == 7)
        msgpack_pack_ext_with_body(packer, FILLER, size, 1);
    else {
        (kind % 2 ? msgpack_pack_map : msgpack_pack_array)(packer, count);
        for (size_t i = 0; i < count * (1 + kind % 2); i++)
            pack_anything(packer, random, depth - 1);
    }
}

Test(bounds, a_message_ends_where_it_was_packed_however_it_arrives)
{
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        msgpack_sbuffer buffer = {0};
        msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
        pack_anything(&packer, &random, 4);
        size_t length = buffer.size;
        pack_anything(&packer, &random, 1);

        Bounds bounds;
        bounds_start(&bounds, length);
        size_t early = 0;
        for (size_t size = 0; size < length; size += 1 + random_below(&random, 3))
            early += bounds_scan(&bounds, buffer.data, size) != BOUNDS_MORE;
        cr_assert_eq(early, 0);
        cr_assert_eq(bounds_scan(&bounds, buffer.data, buffer.size), BOUNDS_COMPLETE);
        cr_assert_eq(bounds.length, length);
        cr_assert_eq(scan(buffer.data, buffer.size, length - 1), BOUNDS_TOO_LARGE);
        msgpack_sbuffer_destroy(&buffer);
    }
}

Test(bounds, a_count_that_cannot_fit_is_refused_from_its_header)
{
    cr_expect_eq(scan("\xdd\x10\x00\x00\x00", 5, 1 << 20), BOUNDS_TOO_LARGE);
    cr_expect_eq(scan("\xdf\xff\xff\xff\xff", 5, 1 << 20), BOUNDS_TOO_LARGE);
    cr_expect_eq(scan("\xdb\x00\x10\x00\x00", 5, 1 << 20), BOUNDS_TOO_LARGE);
    cr_expect_eq(scan("\xdc\x00\x40", 3, 100), BOUNDS_MORE);
    cr_expect_eq(scan("\xdc\x00\x40\xdc\x00\x40", 6, 100), BOUNDS_TOO_LARGE);
}

Test(bounds, depth_counts_containers_within_each_other_and_not_beside_each_other)
{
    uint8_t bytes[103];
    memset(bytes, 0x91, sizeof bytes);
    bytes[BOUNDS_MAX_DEPTH] = 0x01;
    cr_expect_eq(scan(bytes, sizeof bytes, 1000), BOUNDS_COMPLETE);
    bytes[BOUNDS_MAX_DEPTH] = 0x90;
    cr_expect_eq(scan(bytes, sizeof bytes, 1000), BOUNDS_TOO_DEEP);

    memset(bytes, 0x90, sizeof bytes);
    memcpy(bytes, (uint8_t[]){0xdc, 0, 100}, 3);
    cr_expect_eq(scan(bytes, sizeof bytes, 1000), BOUNDS_COMPLETE);
}

Test(bounds, the_unused_byte_is_refused)
{
    cr_expect_eq(scan("\x92\x01\xc1", 3, 100), BOUNDS_INVALID);
}
