/* What listeners and subscribers make of the demo's channel, while a few ids come, move and go as
 * bodies, crates and ferries. */
#include <criterion/criterion.h>
#include <inttypes.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/viewer.h"
#include "world/frame/vehicle.h"
#include "world/object/object.h"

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

Test(churn, each_view_is_right_at_every_tick_that_is_not_skipped)
{
    static Viewer viewers[8];
    static Peer peers[COUNT_OF(viewers)];
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peers[i] = viewer_peer();
    size_t checked = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        /* Some ticks change nothing, and in some an id goes and comes back. */
        for (uint64_t left = one_in(3) ? 0 : random_below(&dice, 100); left; left--)
            stir(1 + (Id)random_below(&dice, IDS), 8);
        for (size_t i = 0; i < COUNT_OF(viewers); i++) {
            Id around = one_in(3) ? 0 : 1 + (Id)random_below(&dice, IDS);
            if (!viewers[i].sub || one_in(100))
                viewer_subscribe(&viewers[i], &service, &peers[i], around,
                                 random_between(&dice, 1, 10));
            if (one_in(6))
                peers[i].sending = one_in(2) * service.limits.stream_backlog_bytes;
        }
        service_tick(&service, instance);
        checked += viewers_check(viewers, COUNT_OF(viewers), &service);
    }
    cr_assert(checked > TICKS && checked < TICKS * (COUNT_OF(viewers) - 1));
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        service_forget(&service, &peers[i]);
}
