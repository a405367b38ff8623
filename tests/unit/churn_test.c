/* What listeners and subscribers make of the demo's channel, while a few ids come, move and go as
 * bodies, crates and ferries. */
#include <criterion/criterion.h>
#include <inttypes.h>

#include "bake/bake.h"
#include "base/random.h"
#include "commands/stream.h"
#include "commands/value.h"
#include "world/object.h"
#include "world/vehicle.h"

#define IDS 40
#define FERRIES 3 /* the first ids */
#define TICKS 400
#define TICK_MS 50.0

static Service service;
static Instance *instance;
static World *world;
static Random dice;
static Error error;

static void start(void)
{
    Level *level = level_load("configs/demo.json", &(LevelOptions){0}, &error);
    service = (Service){.limits = limits_default(), .manual_clock = true, .tick_hz = 1e3 / TICK_MS};
    cr_assert(level && service_add(&service, text_of("demo"), level, &error), "%s", error.message);
    level_release(level);
    instance = service.instances.items[0];
    world = instance->world;
    dice.state = 1;
}

static void finish(void)
{
    service_free(&service);
}

TestSuite(churn, .init = start, .fini = finish);

static bool one_in(uint64_t count)
{
    return random_below(&dice, count) == 0;
}

static Vec3 scatter(double reach)
{
    double x = random_between(&dice, -reach, reach);
    return vec3(x, 0, random_between(&dice, -reach, reach));
}

static void stir_ferry(Id id)
{
    Vec3 berth = vec3_add(vec3(0, 0, 31), scatter(6));
    Quat heading = quat_from_yaw(random_between(&dice, -2, 2));
    const Model *model = level_model(world_level(world), "ferry", strlen("ferry"), &error);
    Placement at;
    if (!world_find(world, id, &at))
        vehicle_add(world, id, &(VehicleSpec){model, berth, heading, 1, 1}, &error);
    else if (one_in(40))
        vehicle_remove(world, id, &error);
    else if (one_in(20))
        vehicle_teleport(world, id, berth, heading, &error);
    else
        vehicle_move(world, id, vec3_add(at.position, scatter(0.3)), heading, &(MotionResult){0},
                     &error);
}

static void add_or_teleport(Id id)
{
    Id parent = (Id)random_below(&dice, FERRIES + 1);
    Vec3 place = vec3_add(parent ? vec3(0, 0, 0) : vec3(0, -one_in(2), 31), scatter(5));
    BodySettings settings = settings_default();
    Shape box = {SHAPE_BOX, {0.4, 0.4, 0.4}, {0, 0.4, 0}, QUAT_IDENTITY, NULL};
    ObjectSpec crate = object_defaults();
    crate.envelope = (Envelope){.items = &box, .count = 1};
    crate.parent = parent;
    crate.position = place;
    if (one_in(8))
        object_add(world, id, &crate, &error);
    else if (!body_teleport(world, id, place, parent, &error))
        body_spawn(world, id, place, parent, &settings, &error);
}

static void send_row(const BodyView *body)
{
    Vec3 velocity = vec3_raised(vec3_add(vec3(0, 0, body->id % 2 ? 3 : -3), scatter(1)), one_in(9));
    bool claims = one_in(3);
    Vec3 claim = vec3_add(body->local, vec3_scale(velocity, TICK_MS / 1000));
    Row row = {body->id,    body->seq + 1, body->epoch, TICK_MS, claims ? claim : velocity,
               body->parent};
    (claims ? world_move : world_walk)(world, &row, 1, &(RowResult){0});
}

static void stir(Id id, uint64_t lifetime)
{
    BodyView body;
    if (id <= FERRIES)
        stir_ferry(id);
    else if (one_in(lifetime) && !body_remove(world, id, &error))
        object_remove(world, id, &error);
    else if (one_in(lifetime / 2))
        add_or_teleport(id);
    else if (body_get(world, id, &body, &error) && !one_in(4))
        send_row(&body);
}

/* By id, the site of the room that it was last heard to enter, until it left. */
static Id sites[IDS + 1];

static void follow_rooms(void *context, const Event *event)
{
    bool enters = event->type == EVENT_ROOM_ENTER;
    if (!enters && event->type != EVENT_ROOM_LEAVE)
        return;
    if (sites[event->id] != (enters ? 0 : event->other))
        cr_assert_fail("an event of %" PRId64 " has no partner", event->id);
    sites[event->id] = enters ? event->other : 0;
    ++*(long *)context;
}

static void expect_rooms_to_be_told(const char *cause)
{
    BodyView body;
    for (Id id = 1; id <= IDS; id++)
        if (body_get(world, id, &body, &error) && sites[id] != (body.room ? body.site : 0))
            cr_assert_fail("%s changed the room of %" PRId64 " in silence, at tick %" PRIu64
                           " and a height of %g",
                           cause, id, world_ticks(world), body.position.y);
}

Test(churn, a_landing_without_a_move_is_told)
{
    long heard = 0;
    world_listen(world, follow_rooms, &heard);
    Vec3 place = vec3(0, 0, 31);
    BodySettings settings = settings_default();
    const Model *model = level_model(world_level(world), "ferry", strlen("ferry"), &error);
    cr_assert(body_spawn(world, 2, place, 0, &settings, &error) &&
              vehicle_add(world, 1, &(VehicleSpec){model, place, QUAT_IDENTITY, 0, 0}, &error));
    service_tick(&service, instance);
    cr_assert_eq(sites[2], 1);
}

Test(churn, every_change_of_room_is_told)
{
    long heard = 0;
    world_listen(world, follow_rooms, &heard);
    for (int tick = 0; tick < TICKS; tick++) {
        for (Id id = 1; id <= IDS; id++)
            stir(id, 60);
        expect_rooms_to_be_told("a call");
        service_tick(&service, instance);
        expect_rooms_to_be_told("a tick");
    }
    cr_assert_gt(heard, TICKS / 2);
}

/* A peer with one subscription, and the world as that has told it. */
typedef struct {
    Peer peer;
    Range range;
    bool knows[IDS + 1];
    Vec3 places[IDS + 1];
} Viewer;

static void ignore_wake(Peer *peer)
{
    (void)peer;
}

static void subscribe(Viewer *viewer)
{
    service_forget(&service, &viewer->peer);
    writer_free(&viewer->peer.out);
    *viewer = (Viewer){.peer.wake = ignore_wake};
    Placement centre;
    if (!one_in(3) && world_find(world, 1 + (Id)random_below(&dice, IDS), &centre))
        viewer->range = (Range){centre.id, random_between(&dice, 1, 10), centre.position};
    cr_assert(stream_subscribe(&service, instance, &viewer->peer, viewer->range));
}

/* The level's own, such as the inn's elevator, all count as 0. */
static Id own_id(const Value *value)
{
    return value->via.u64 <= IDS ? value->via.i64 : 0;
}

static void hear_positions(Viewer *viewer, const Value *map)
{
    msgpack_object_array gone = value_at(map, text_of("gone"))->via.array,
                         entered = value_at(map, text_of("entered"))->via.array,
                         rows = value_at(map, text_of("rows"))->via.array;
    for (uint32_t i = 0; i < gone.size; i++)
        viewer->knows[own_id(&gone.ptr[i])] = false;
    for (uint32_t i = 0; i < entered.size; i++)
        viewer->knows[own_id(&entered.ptr[i])] = true;
    for (uint32_t i = 0; i < rows.size; i++) {
        const Value *row = rows.ptr[i].via.array.ptr;
        viewer->places[own_id(row)] = vec3(row[1].via.f64, row[2].via.f64, row[3].via.f64);
    }
}

static void hear(Viewer *viewer)
{
    Writer *out = &viewer->peer.out;
    msgpack_unpacked message = {0};
    for (size_t at = 0; at < out->bytes.count && msgpack_unpack_next(&message, out->bytes.items,
                                                                     out->bytes.count, &at) > 0;) {
        const Value *map = message.data.via.array.ptr[2].via.array.ptr;
        if (value_at(map, text_of("rows")))
            hear_positions(viewer, map);
    }
    msgpack_unpacked_destroy(&message);
    writer_clear(out);
}

/* The first id that it has wrong, or 0. Once its subscription has ended, it must know of none. */
static Id first_mistake(const Viewer *viewer)
{
    const Range *range = &viewer->range;
    Placement centre = {0}, at;
    world_find(world, range->around, &centre);
    for (Id id = 1; id <= IDS; id++) {
        bool in_range =
            viewer->peer.subscriptions && world_find(world, id, &at) &&
            (!range->around || vec3_distance(at.position, centre.position) <= range->radius);
        if (viewer->knows[id] != in_range ||
            (in_range && !vec3_equal(viewer->places[id], at.position)))
            return id;
    }
    return 0;
}

Test(churn, each_view_is_right_at_every_tick_that_is_not_skipped)
{
    static Viewer viewers[8];
    Viewer *end = viewers + COUNT_OF(viewers);
    long compared = 0, skipped = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        /* Some ticks change nothing, and in some an id goes and comes back. */
        for (uint64_t left = one_in(3) ? 0 : random_below(&dice, 100); left; left--)
            stir(1 + (Id)random_below(&dice, IDS), 8);
        for (Viewer *viewer = viewers; viewer < end; viewer++) {
            if (!viewer->peer.subscriptions || one_in(100))
                subscribe(viewer);
            if (one_in(6))
                viewer->peer.sending = one_in(2) * service.limits.stream_backlog_bytes;
        }
        service_tick(&service, instance);
        for (Viewer *viewer = viewers; viewer < end; viewer++) {
            hear(viewer);
            Id wrong = viewer->peer.sending ? 0 : first_mistake(viewer);
            if (wrong)
                cr_assert_fail("at tick %d, a view is wrong about %" PRId64, tick, wrong);
            ++*(viewer->peer.sending ? &skipped : &compared);
        }
    }
    cr_assert(compared > TICKS && skipped > TICKS);
    for (Viewer *viewer = viewers; viewer < end; viewer++) {
        service_forget(&service, &viewer->peer);
        writer_free(&viewer->peer.out);
    }
}
