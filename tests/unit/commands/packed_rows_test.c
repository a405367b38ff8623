/* Rows that are read where they lie must do all that msgpack-c's unpacking of them does. */
#include <criterion/criterion.h>

#include "bake/bake.h"
#include "base/random.h"
#include "commands/rpc.h"
#include "protocol/bounds.h"
#include "tests/support/faces.h"
#include "wire/message.h"
#include "wire/reader.h"

#define BODIES 5
#define MESSAGES 4000

static Random dice = {9};
static Writer out;

static unsigned roll(unsigned sides)
{
    return (unsigned)random_below(&dice, sides);
}

static void spell(unsigned tag, uint64_t bits, unsigned width)
{
    write_bytes(&out, &(uint8_t){(uint8_t)tag}, 1);
    while (width--)
        write_bytes(&out, &(uint8_t){(uint8_t)(bits >> 8 * width)}, 1);
}

static void spell_float(double number)
{
    union {
        float number;
        uint32_t bits;
    } narrow = {(float)number};
    Value wide = {.via.f64 = number};
    if (roll(3))
        spell(0xcb, wide.via.u64, 8);
    else
        spell(0xca, narrow.bits, 4);
}

/* In any form that holds it. */
static void spell_integer(int64_t integer)
{
    unsigned form = roll(12), width = 1U << form % 4;
    bool fits = width == 8 || llabs(integer) < 1LL << (8 * width - 1);
    if (form < 8 && fits && (form >= 4 || integer >= 0))
        spell(0xcc + form, (uint64_t)integer, width);
    else if (form == 8)
        spell_float((double)integer);
    else
        write_integer(&out, integer);
}

static void spell_count(unsigned short_tag, unsigned long_tag, unsigned count)
{
    unsigned wider = roll(2);
    if (count < 16 && roll(3))
        spell(short_tag | count, 0, 0);
    else
        spell(long_tag + wider, count, 2U << wider);
}

static void spell_array(unsigned count)
{
    spell_count(0x90, 0xdc, count);
}

static void spell_text(const char *text)
{
    unsigned form = roll(9), size = (unsigned)strlen(text);
    if (form < 6)
        spell((form < 3 ? 0xd9 : 0xc4) + form % 3, size, 1U << form % 3);
    else
        spell(0xa0 | size, 0, 0);
    write_bytes(&out, text, size);
}

static void spell_anything(unsigned depth)
{
    static const char filler[17] = "\x91\xc1\xdd\xff rows move";
    unsigned kind = roll(depth ? 9 : 7), count = roll(4), form = roll(4);
    uint64_t bits = random_bits(&dice);
    if (kind == 0) {
        spell((unsigned[]){0xc0, 0xc0, 0xc2, 0xc3}[form], 0, 0);
    } else if (kind == 1) {
        spell(0xcc + form + 4 * roll(2), bits, 1U << form);
    } else if (kind == 2) {
        spell(0xca + form % 2, bits | (count ? 0 : 0x7ff000007f800000), 4U << form % 2);
    } else if (kind == 3) {
        spell_integer((int64_t)roll(80) - 40);
    } else if (kind == 4) {
        spell_text(count ? "rows" : "");
    } else if (kind == 5) {
        form = roll(5);
        spell(0xd4 + form, 0, 0);
        write_bytes(&out, filler, 1 + (1U << form));
    } else if (kind == 6) {
        spell(0xc7 + form % 3, count, 1U << form % 3);
        write_bytes(&out, filler, 1 + count);
    } else {
        spell_count(kind == 7 ? 0x90 : 0x80, kind == 7 ? 0xdc : 0xde, count);
        for (unsigned i = 0; i < count * (kind - 6); i++)
            spell_anything(depth - 1);
    }
}

/* True if it put something else where a proper value was due. */
static bool slips(void)
{
    if (roll(40))
        return false;
    spell_anything(3);
    return true;
}

static void spell_row(const World *world)
{
    static int64_t seq;
    Id id = 1 + roll(BODIES + 1);
    BodyView body = {0};
    body_get(world, id, &body, &(Error){0});
    Vec3 goal = axes_out(AXES_Z_UP, body.position);
    int64_t whole[] = {id, ++seq, body.epoch, 5, 0, 0, 0, 0};
    double real[] = {goal.x + 0.01, goal.y - 0.01, goal.z};
    unsigned size = roll(8) ? 7 + roll(2) : roll(20);
    spell_array(size);
    for (unsigned i = 0; i < size; i++) {
        if (slips())
            continue;
        if (i >= 4 && i < 7)
            spell_float(real[i - 4]);
        else if (i >= 8)
            spell_anything(2);
        else if (i == 7 && roll(2))
            write_nil(&out);
        else
            spell_integer(whole[i]);
    }
}

static void spell_pair(bool of_rows, const World *world)
{
    if (!slips())
        spell_text(of_rows ? "rows" : "world");
    if (slips())
        return;
    if (!of_rows) {
        spell_text("w");
        return;
    }
    unsigned count = roll(20) ? roll(6) : roll(3 * ROW_CHUNK);
    spell_array(count);
    while (count--)
        if (!slips())
            spell_row(world);
}

static void spell_message(const World *world)
{
    writer_clear(&out);
    unsigned parts = roll(10) ? 4 : 2 + roll(4), params = roll(30) ? 1 : roll(3);
    spell_array(parts);
    for (unsigned i = 0; i < parts - 2; i++)
        if (!slips())
            spell_integer(i ? roll(70000) : parts == 3 ? 2 : 0);
    if (!slips())
        spell_text(roll(20) ? (roll(2) ? "move" : "walk") : "raycast");
    if (slips())
        return;
    spell_array(params);
    while (params--) {
        unsigned pairs = roll(20) ? 2 : roll(5), order = roll(2);
        spell_count(0x80, 0xde, pairs);
        for (unsigned i = 0; i < pairs; i++)
            spell_pair((i + order) % 2, world);
    }
}

typedef struct {
    Service service;
    Peer peer;
    Writer scratch, keys; /* `keys` are as a recording has them */
    RpcOutcome outcome;
    Error error;
} Side;

static void open_side(Side *side, Level *level)
{
    *side = (Side){.service = {.limits = limits_default(), .manual_clock = true, .tick_hz = 20}};
    side->service.limits.rows_per_call = 150;
    cr_assert(service_add(&side->service, text_of("w"), level, &side->error));
    BodySettings settings = settings_default();
    for (Id id = 1; id <= BODIES; id++)
        cr_assert(body_spawn(side->service.instances.items[0]->world, id,
                             vec3(3.0 * (double)id, 0, 0), 0, &settings, &side->error));
}

static void receive(Side *side, const Value *message)
{
    writer_clear(&side->peer.out);
    writer_clear(&side->keys);
    side->error = (Error){0};
    side->outcome = rpc_receive(&side->service, &side->peer, message, &side->scratch, &side->error);
    service_tick(&side->service, side->service.instances.items[0]);
}

static const Value *keys_of(const Value *message)
{
    const Value *params = &message->via.array.ptr[message->via.array.size - 1];
    bool has_one = params->type == MSGPACK_OBJECT_ARRAY && params->via.array.size;
    return has_one ? params->via.array.ptr : params;
}

static int append(void *writer, const char *bytes, size_t size)
{
    write_bytes(writer, bytes, size);
    return 0;
}

static bool same_bytes(const Writer *a, const Writer *b)
{
    return a->bytes.count == b->bytes.count &&
           (!a->bytes.count || memcmp(a->bytes.items, b->bytes.items, a->bytes.count) == 0);
}

/* True if the rows stayed packed. The copy has no slack, so that a sanitizer sees any overrun. */
static bool compare_next_message(Side *direct, Side *general, msgpack_zone *zone)
{
    spell_message(direct->service.instances.items[0]->world);
    size_t size = out.bytes.count;
    char *bytes = memcpy(malloc(size), out.bytes.items, size);
    Bounds bounds;
    bounds_start(&bounds, size);
    Value lazy, whole;
    bool unpacked = bounds_scan(&bounds, bytes, size) == BOUNDS_COMPLETE && bounds.length == size &&
                    message_unpack((Text){bytes, size}, zone, NULL, &lazy, &direct->error) &&
                    msgpack_unpack(bytes, size, NULL, zone, &whole) == MSGPACK_UNPACK_SUCCESS;
    if (!unpacked)
        cr_assert_fail("a message was refused");
    receive(direct, &lazy);
    receive(general, &whole);
    write_value(&direct->keys, keys_of(&lazy));
    msgpack_pack_object(&(msgpack_packer){&general->keys, append}, *keys_of(&whole));
    if (direct->outcome != general->outcome || !same_bytes(&direct->keys, &general->keys) ||
        strcmp(direct->error.message, general->error.message) != 0 ||
        !same_bytes(&direct->peer.out, &general->peer.out))
        cr_assert_fail("they differ: \"%s\", \"%s\"", direct->error.message,
                       general->error.message);
    const Value *rows = value_at(keys_of(&lazy), text_of("rows"));
    bool stayed_packed = rows && rows->type == VALUE_PACKED_LIST;
    msgpack_zone_clear(zone);
    free(bytes);
    return stayed_packed;
}

static void close_side(Side *side)
{
    service_free(&side->service);
    writer_free(&side->peer.out);
    writer_free(&side->scratch);
    writer_free(&side->keys);
}

Test(packed_rows, every_spelling_gives_the_same_answer_recording_and_counts_as_when_unpacked)
{
    const Vec3 floor[] = {{-500, 0, -500}, {0, 0, 500}, {500, 0, -500}};
    Level *level = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    level->wire_axes = AXES_Z_UP;
    Side direct, general;
    open_side(&direct, level);
    open_side(&general, level);
    msgpack_zone *zone = msgpack_zone_new(4096);
    unsigned stayed_packed = 0;
    for (int i = 0; i < MESSAGES; i++)
        stayed_packed += compare_next_message(&direct, &general, zone);

    cr_assert_gt(stayed_packed, MESSAGES * 2 / 3);
    const uint64_t *verdicts = direct.service.instances.items[0]->verdicts;
    cr_assert_arr_eq(verdicts, general.service.instances.items[0]->verdicts,
                     VERDICT_COUNT * sizeof *verdicts);
    cr_assert_arr_eq(direct.service.meters.errors, general.service.meters.errors,
                     sizeof direct.service.meters.errors);
    cr_assert(verdicts[VERDICT_ACCEPTED] > 1000 && verdicts[VERDICT_INVALID] > 1000 &&
              verdicts[VERDICT_NO_BODY] > 100 && direct.service.meters.errors[ERROR_LIMIT] > 10);
    msgpack_zone_free(zone);
    close_side(&direct);
    close_side(&general);
    level_release(level);
    writer_free(&out);
}
