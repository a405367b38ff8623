#include "store/body_state.h"

#include <resolv.h>
#include <stdlib.h>
#include <zlib.h>

#include "store/body_motion.h"
#include "world/body/place.h"

/* It rises only if an older build would misread a state. A new member needs no new version. */
#define STATE_VERSION 1
/* A state is about 1,500 characters, and 900 more for each change that waits. */
#define MAX_STATE_SIZE 131072
#define SUM_SIZE 4

char *body_state_export(const World *world, Id id, Error *error)
{
    const Body *body = body_find(world, id, error);
    if (!body)
        return NULL;
    Codec codec = {0};
    codec_u32(&codec, &(uint32_t){STATE_VERSION});
    codec_u64(&codec, &(uint64_t){(uint64_t)id});
    body_motion_write(&codec, world, body);
    codec_u32(&codec, &(uint32_t){(uint32_t)crc32_z(0, codec.written.items, codec.written.count)});
    size_t room = codec.written.count / 3 * 4 + 8;
    char *text = codec.fault ? NULL : malloc(room);
    if (text)
        b64_ntop(codec.written.items, codec.written.count, text, room);
    else
        (void)FAIL_MEMORY(error);
    free(codec.written.items);
    return text;
}

static const char *read_state(const uint8_t *bytes, int size, const World *world, Id *id,
                              BodyMotion *motion)
{
    if (size <= SUM_SIZE)
        return "it is not what body.export gives";
    Codec codec = {.reading = true, .next = bytes, .left = (size_t)size - SUM_SIZE};
    uint32_t sum = 0, version = 0;
    codec_u32(&(Codec){.reading = true, .next = bytes + codec.left, .left = SUM_SIZE}, &sum);
    if (sum != crc32_z(0, bytes, codec.left))
        return "it is damaged or cut short";
    codec_u32(&codec, &version);
    codec_require(&codec, version == STATE_VERSION, "it is from a newer release");
    codec_u64(&codec, (uint64_t *)id);
    return codec.fault ? codec.fault : body_motion_read(codec, world, motion);
}

static bool decode(const char *text, size_t size, const World *world, Id *id, BodyMotion *motion,
                   Error *error)
{
    if (size > MAX_STATE_SIZE)
        return FAIL(error, ERROR_LIMIT, "key \"state\" must be at most %d bytes", MAX_STATE_SIZE);
    char *digits = strndup(text, size);
    uint8_t *bytes = malloc(size + 1);
    bool ok = (digits && bytes) || FAIL_MEMORY(error);
    const char *fault =
        ok ? read_state(bytes, b64_pton(digits, bytes, size + 1), world, id, motion) : NULL;
    free(digits);
    free(bytes);
    return ok && (!fault || FAIL(error, ERROR_INVALID, "key \"state\": %s", fault));
}

/* A claim may lean into a wall, where no spawn would go. A body that stood must find a floor. */
static bool place_exactly(Draft *draft, Vec3 position, Id parent, const void *context, Error *error)
{
    const Movement *was = context;
    bool is_placed = place_body(draft, position, parent, error);
    if (!is_placed && error->code != ERROR_BLOCKED)
        return false;
    Movement spawned = draft->move;
    Movement *move = &draft->move;
    move->frame = world_frame(draft->world, parent);
    move->feet = position;
    Trace trace = draft_trace(draft);
    trace.split = SPLIT_LOWER;
    if (probe_fits(&trace, draft->profile, position) &&
        (is_placed ? was->stance != STANCE_GROUND || spawned.stance != STANCE_AIR : was->claimed)) {
        draft_place(draft, position, position,
                    was->stance == STANCE_AIR ? STANCE_AIR : STANCE_GROUND);
        return true;
    }
    *move = spawned;
    return is_placed;
}

bool body_state_import(World *world, const char *text, size_t size, Id *id, const Vec3 *position,
                       Error *error)
{
    BodyMotion motion;
    Id own = 0;
    if (!decode(text, size, world, &own, &motion, error))
        return false;
    *id = *id ? *id : own;
    if (*id < 1 || *id > MAX_ID)
        return FAIL(error, ERROR_INVALID,
                    "the body is one of a level's own, so it needs an \"id\"");
    const MotionHead *head = &motion.head;
    const Frame *parent = world_frame(world, head->parent);
    bool is_moved = position && !vec3_equal(*position, head->position);
    bool ok = is_moved || !parent || parent->kind == FRAME_BUILDING
                  ? body_spawn(world, *id, is_moved ? *position : head->position, 0,
                               &motion.settings, error)
                  : body_add(world, *id, head->local, head->parent, &motion.settings, place_exactly,
                             &motion.body.move, error);
    if (!ok)
        return false;
    /* Its player must hear of another place, and the rows that are on their way are stale. */
    Body *body = world_body(world, *id);
    if (body->move.frame->id != head->parent || !vec3_equal(body->move.feet, head->local)) {
        motion.body.epoch += motion.body.epoch < MAX_ID;
        motion.body.new_epoch = true;
    }
    if (body_motion_apply(world, body, &motion, error))
        return true;
    body_remove(world, *id, &(Error){0});
    return false;
}
