#include <criterion/criterion.h>

#include "wire/writer.h"

Test(writer, trimming_frees_a_large_buffer_only_once_it_is_empty)
{
    Writer writer = {0};
    write_nil(&writer);
    cr_assert(writer_room(&writer, 4 << 20));
    writer_trim(&writer);
    cr_assert_eq(writer.bytes.count, 1);
    writer_clear(&writer);
    cr_assert_geq(writer.bytes.capacity, 4 << 20);
    writer_trim(&writer);
    cr_assert_eq(writer.bytes.capacity, 0);
}

Test(writer, taking_a_tail_appends_it_whether_or_not_it_takes_its_memory)
{
    static char bytes[3 << 20];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i % 251);
    const size_t sizes[][2] = {{0, 0}, {5, 100}, {0, 2 << 20}, {7, 2 << 20}, {2 << 20, 1 << 20}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Writer writer = {0}, tail = {0};
        size_t all = sizes[i][0] + sizes[i][1];
        write_bytes(&writer, bytes, sizes[i][0]);
        write_bytes(&tail, bytes + sizes[i][0], sizes[i][1]);
        writer_take(&writer, &tail);
        cr_assert_eq(writer.bytes.count, all);
        cr_assert(all == 0 || memcmp(writer.bytes.items, bytes, all) == 0);
        writer_free(&writer);
        writer_free(&tail);
    }
}
