/* Subscribers among bodies that creep, leap, go and come back, on a plane of many cells. */
#include <criterion/criterion.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/viewer.h"

#define TICKS 300

static Service service;
static World *world;
static Random dice = {3};
static Peer peers[6];
static Viewer viewers[30];

static void start(void)
{
    const Vec3 floor[] = {{-2000, 0, -2000}, {0, 0, 2000}, {2000, 0, -2000}};
    Level *level = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    service = (Service){.limits = limits_default(), .manual_clock = true, .tick_hz = 20};
    cr_assert(service_add(&service, text_of("plane"), level, &(Error){0}));
    level_release(level);
    world = service.instances.items[0]->world;
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peers[i] = viewer_peer();
}

static void finish(void)
{
    service_free(&service);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        writer_free(&peers[i].out);
}

TestSuite(news, .init = start, .fini = finish);

static bool one_in(uint64_t count)
{
    return random_below(&dice, count) == 0;
}

/* In whole metres, so that many lie exactly on a range's edge or a cell's. */
static Vec3 scatter(double reach)
{
    double x = round(random_between(&dice, -reach, reach));
    return vec3(x, one_in(20) * 12, round(random_between(&dice, -reach, reach)));
}

static void stir(Id id)
{
    BodySettings settings = settings_default();
    settings.mask = 0;
    Error error;
    Placement at;
    if (!world_find(world, id, &at))
        body_spawn(world, id, scatter(one_in(2) ? 40 : 300), 0, &settings, &error);
    else if (one_in(15))
        body_remove(world, id, &error);
    else
        body_teleport(world, id, one_in(20) ? scatter(60) : vec3_add(at.position, scatter(2)), 0,
                      &error);
}

Test(news, subscribers_are_told_the_truth_and_no_more_through_reused_slots_and_skipped_ticks)
{
    static const double radii[] = {0, 5, 13, 25, 50, 65, 100, 5000};
    size_t checked = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint64_t left = random_below(&dice, 3) * 100; left; left--)
            stir(1 + (Id)random_below(&dice, one_in(4) ? 10 : VIEWER_IDS));
        /* The last peer holds most of the subscriptions. */
        for (size_t i = 0; i < COUNT_OF(viewers); i++)
            if (!viewers[i].sub || one_in(100))
                viewer_subscribe(&viewers[i], &service,
                                 &peers[i < COUNT_OF(peers) ? i : COUNT_OF(peers) - 1],
                                 1 + (Id)random_below(&dice, VIEWER_IDS),
                                 radii[random_below(&dice, COUNT_OF(radii))]);
        for (size_t i = 0; i < COUNT_OF(peers); i++)
            if (one_in(5))
                peers[i].sending = one_in(3) * service.limits.stream_backlog_bytes;
        service_tick(&service, service.instances.items[0]);
        checked += viewers_check(viewers, COUNT_OF(viewers), &service);
    }
    size_t turns = TICKS * COUNT_OF(viewers);
    cr_assert(checked > turns * 4 / 10 && checked < turns * 9 / 10, "%zu", checked);
}
