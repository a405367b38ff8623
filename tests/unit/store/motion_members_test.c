#include <criterion/criterion.h>

#include "store/motion_members.h"

/* A member that fits in the padding leaves the size as it was, and so passes the static assertion.
 */
#if __has_builtin(__builtin_clear_padding)
static void assert_covered(void *thing, size_t size, const Member *table)
{
    for (const Member *member = table; member->name; member++)
        memset((char *)thing + member->offset, 0, member->size);
    for (size_t at = 0; at < size; at++)
        cr_assert_eq(((const char *)thing)[at], 0, "the member at byte %zu has no row", at);
}

Test(motion_members, every_member_of_a_movement_has_a_row)
{
    Movement move;
    memset(&move, 0xff, sizeof move);
    __builtin_clear_padding(&move);
    move.frame = NULL;
    move.feet = vec3(0, 0, 0);
    move.surface = move.sighting.vehicle = 0;
    assert_covered(&move, sizeof move, MOVEMENT_MEMBERS);
}

Test(motion_members, every_member_of_an_impulse_has_a_row)
{
    Impulse impulse;
    memset(&impulse, 0xff, sizeof impulse);
    __builtin_clear_padding(&impulse);
    impulse.over = false; /* a body keeps none that is */
    assert_covered(&impulse, sizeof impulse, IMPULSE_MEMBERS);
}
#endif

Test(motion_members, another_builds_members_are_passed_over_or_zero)
{
    const Member theirs[] = {{"novelty", MEMBER_OF(Impulse, slam), false, 0, 9},
                             {"lift", MEMBER_OF(Impulse, lift), false, 0, 9},
                             {0}};
    Codec record = {0};
    members_write(&record, "impulse", theirs, &(Impulse){.lift = 2, .slam = 3});
    Codec reader = {.reading = true, .next = record.written.items, .left = record.written.count};
    RecordField field;
    Impulse impulse = {.slam = 7, .flown = true};
    cr_assert(field_next(&reader, &field));
    members_read(&field.value, IMPULSE_MEMBERS, 100, &impulse);
    cr_assert_null(field.value.fault);
    cr_assert(impulse.lift == 2 && impulse.slam == 0 && !impulse.flown && impulse.due_ms == 100);
    free(record.written.items);
}
