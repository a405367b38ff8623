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
