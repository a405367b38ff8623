#include "tests/support/viewer.h"

#include <criterion/criterion.h>
#include <inttypes.h>

#include "wire/value.h"

/* Criterion's own assertions are slow even when they pass. */
#define DEMAND(truth, id)                                                                          \
    if (!(truth))                                                                                  \
    cr_assert_fail("at tick %" PRIu64 ", for id %" PRId64 ": %s", tick, id, #truth)

static uint64_t tick;
static Axes axes;
static uint64_t removed[VIEWER_IDS + 1]; /* the first tick after each id's last removal */

static void note_removal(void *context, const Event *event)
{
    Instance *instance = context;
    if (event->type == EVENT_REMOVED && event->id > 0)
        removed[event->id] = world_ticks(instance->world) + 1;
    stream_hear(&((Instance *)instance)->channel, event);
}

static void ignore_wake(Peer *peer)
{
    (void)peer;
}

Peer viewer_peer(void)
{
    return (Peer){.wake = ignore_wake};
}

void viewer_subscribe(Viewer *viewer, Service *service, Peer *peer, Id around, double radius)
{
    Instance *instance = service->instances.items[0];
    world_listen(instance->world, note_removal, instance);
    if (viewer->sub)
        stream_unsubscribe(&instance->channel, viewer->peer, viewer->sub);
    *viewer = (Viewer){.peer = peer};
    Placement centre;
    if (world_find(instance->world, around, &centre))
        viewer->range = (Range){.around = around, .radius = radius, .centre = centre.position};
    viewer->sub = service_subscribe(service, instance, peer, viewer->range);
    cr_assert(viewer->sub);
}

static Placement read_row(msgpack_object_array row)
{
    Placement told = {.id = row.ptr[0].via.i64, .parent = row.ptr[4].via.i64};
    value_coordinates(&row.ptr[1], &told.position);
    if (told.parent)
        value_coordinates(row.ptr[5].via.array.ptr, &told.local);
    told.has_rotation = row.size > 6;
    if (told.has_rotation) {
        const Value *turn = row.ptr[6].via.array.ptr;
        told.rotation = (Quat){turn[0].via.f64, turn[1].via.f64, turn[2].via.f64, turn[3].via.f64};
        told.rotation = axes_rotation_in(axes, told.rotation);
    }
    told.position = axes_in(axes, told.position);
    told.local = axes_in(axes, told.local);
    return told;
}

static bool are_alike(const Placement *a, const Placement *b)
{
    Quat p = a->rotation, q = b->rotation;
    return a->id == b->id && a->parent == b->parent && vec3_equal(a->position, b->position) &&
           (!a->parent || vec3_equal(a->local, b->local)) && a->has_rotation == b->has_rotation &&
           p.x == q.x && p.y == q.y && p.z == q.z && p.w == q.w;
}

static void hear_positions(Viewer *viewer, const Value *map)
{
    msgpack_object_array gone = value_at(map, text_of("gone"))->via.array,
                         entered = value_at(map, text_of("entered"))->via.array,
                         rows = value_at(map, text_of("rows"))->via.array;
    enum {
        UNNAMED,
        GONE,
        ENTERED,
        PLACED
    } said[VIEWER_IDS + 1] = {0};
    Id id;
    for (uint32_t i = 0; i < gone.size; i++)
        if ((id = gone.ptr[i].via.i64) > 0) {
            DEMAND(viewer->known[id].id, id);
            viewer->known[id] = (Placement){0};
            said[id] = GONE;
        }
    for (uint32_t i = 0; i < entered.size; i++)
        if ((id = entered.ptr[i].via.i64) > 0) {
            DEMAND(!said[id] && (!viewer->known[id].id || removed[id] > viewer->checked), id);
            viewer->known[id] = (Placement){.id = id, .position.x = NAN};
            said[id] = ENTERED;
        }
    for (uint32_t i = 0; i < rows.size; i++) {
        Placement told = read_row(rows.ptr[i].via.array);
        if ((id = told.id) < 0)
            continue;
        DEMAND(viewer->known[id].id && said[id] != PLACED, id);
        DEMAND(!are_alike(&told, &viewer->known[id]) || viewer->checked + 1 < tick, id);
        viewer->known[id] = told;
        said[id] = PLACED;
    }
}

static void hear(Peer *peer, Viewer *viewers, size_t count)
{
    msgpack_unpacked message = {0};
    for (size_t at = 0; at < peer->out.bytes.count;) {
        DEMAND(msgpack_unpack_next(&message, peer->out.bytes.items, peer->out.bytes.count, &at) > 0,
               (Id)0);
        const Value *map = message.data.via.array.ptr[2].via.array.ptr;
        for (Viewer *viewer = viewers; viewer < viewers + count; viewer++) {
            if (viewer->sub != value_at(map, text_of("sub"))->via.i64)
                continue;
            if (value_at(map, text_of("rows")))
                hear_positions(viewer, map);
            if (value_at(map, text_of("reason")))
                viewer->sub = 0;
        }
    }
    msgpack_unpacked_destroy(&message);
    writer_free(&peer->out);
}

/* Once its subscription has ended, it must know of nothing. */
static void compare(const Viewer *viewer, const World *world)
{
    const Range *range = &viewer->range;
    Placement centre = {0}, truth;
    world_find(world, range->around, &centre);
    for (Id id = 1; id <= VIEWER_IDS; id++) {
        bool in_range =
            viewer->sub && world_find(world, id, &truth) &&
            (!range->around || vec3_distance(truth.position, centre.position) <= range->radius);
        DEMAND(in_range ? are_alike(&viewer->known[id], &truth) : !viewer->known[id].id, id);
    }
}

size_t viewers_check(Viewer *viewers, size_t count, const Service *service)
{
    const World *world = service->instances.items[0]->world;
    tick = world_ticks(world);
    axes = service->instances.items[0]->axes;
    size_t checked = 0;
    for (Viewer *viewer = viewers; viewer < viewers + count; viewer++) {
        hear(viewer->peer, viewers, count);
        if (viewer->peer->sending >= service->limits.stream_backlog_bytes)
            continue;
        compare(viewer, world);
        viewer->checked = tick;
        checked++;
    }
    return checked;
}
