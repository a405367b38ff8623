/* Subscribers among bodies that creep, leap, go and come back, on a plane of many cells. */
#include <criterion/criterion.h>

#include "bake/bake.h"
#include "base/random.h"
#include "commands/rpc.h"
#include "tests/support/faces.h"
#include "tests/support/viewer.h"

#define TICKS 200

static Service service;
static World *world;
static Random dice = {3};
static Peer peers[6];
static Viewer viewers[80];

static void start(void)
{
    const Vec3 floor[] = {{-2000, 0, -2000}, {0, 0, 2000}, {2000, 0, -2000}};
    Level *level = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    service = (Service){.limits = limits_default(), .manual_clock = true, .tick_hz = 20};
    cr_assert(service_add(&service, text_of("plane"), level, &(Error){0}));
    level_release(level);
    world = service.instances.items[0]->world;
    service.instances.items[0]->axes = service.instances.items[0]->channel.axes = AXES_Z_UP;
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

static void expect_the_truth_at_each_tick(void)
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
        service.now_ms += 50;
        service_tick(&service, service.instances.items[0]);
        stream_finish(&service.instances.items[0]->channel);
        checked += viewers_check(viewers, COUNT_OF(viewers), &service);
    }
    size_t turns = TICKS * COUNT_OF(viewers);
    cr_assert(checked > turns * 4 / 10 && checked < turns * 9 / 10, "%zu", checked);
}

Test(news, subscribers_are_told_the_truth_and_no_more_through_reused_slots_and_skipped_ticks)
{
    expect_the_truth_at_each_tick();
}

/* As a socket with little room would. What it takes goes where the rest will follow. */
static size_t take_some(Peer *peer, Text bytes)
{
    size_t size = random_below(&dice, bytes.size);
    write_bytes(&peer->out, bytes.bytes, size);
    return size;
}

Test(news, the_same_holds_when_they_are_served_in_turns_by_a_transport_that_takes_only_a_part)
{
    service.manual_clock = false;
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peers[i].offer = take_some;
    expect_the_truth_at_each_tick();
}

static size_t writes;

static size_t take_all(Peer *peer, Text bytes)
{
    writes++;
    writer_clear(&peer->out);
    return bytes.size;
}

/* The first peer follows each of 40 worlds, which then tick on the real-time clock. */
static void tick_many_worlds(void)
{
    service.manual_clock = false;
    peers[0].offer = take_all;
    for (char name[] = "A"; *name < 'A' + 40; ++*name) {
        Instance *match = service_branch(&service, text_of(name), text_of("plane"), &(Error){0});
        cr_assert(service_subscribe(&service, match, &peers[0], (Range){0}));
        service_tick(&service, match);
    }
}

Test(news, a_peers_small_worlds_share_a_write)
{
    tick_many_worlds();
    /* The first had the peer to itself. */
    cr_assert_eq(writes, 1);
    cr_assert_gt(peers[0].out.bytes.count, 1024);
}

Test(news, what_waits_for_such_a_write_never_makes_it_skip_a_tick)
{
    service.limits.stream_backlog_bytes = 1024;
    tick_many_worlds();
    cr_assert_gt(writes, 1);
    cr_assert_eq(service.streams.skips, 0);
}

/* Leaves some of the first tick unsent. */
static void start_a_long_tick(void)
{
    service.manual_clock = false;
    stir(1);
    for (size_t i = 0; i < COUNT_OF(viewers); i++)
        viewer_subscribe(&viewers[i], &service, &peers[0], 1, 10);
    service_tick(&service, service.instances.items[0]);
    cr_assert(streams_have_unsent(&service.streams));
}

/* Empties the peer, and counts the messages that came in a row with that key from the first on. */
static size_t count_leading(Peer *peer, const char *key)
{
    size_t count = 0, at = 0;
    msgpack_unpacked message = {0};
    while (msgpack_unpack_next(&message, peer->out.bytes.items, peer->out.bytes.count, &at) > 0 &&
           message.data.via.array.size == 3 &&
           value_at(message.data.via.array.ptr[2].via.array.ptr, text_of(key)))
        count++;
    msgpack_unpacked_destroy(&message);
    writer_clear(&peer->out);
    return count;
}

static void say_hello(Peer *peer)
{
    static const char hello[] = "\x94\x00\x01\xa5hello\x90";
    msgpack_unpacked message = {0};
    Writer result = {0};
    msgpack_unpack_next(&message, hello, sizeof hello - 1, &(size_t){0});
    cr_assert_eq(rpc_receive(&service, peer, &message.data, &result, &(Error){0}), RPC_DONE);
    msgpack_unpacked_destroy(&message);
    writer_free(&result);
}

Test(news, only_a_subscribers_call_waits_for_the_rest_of_a_tick)
{
    start_a_long_tick();
    say_hello(&peers[1]);
    cr_assert(streams_have_unsent(&service.streams));
    say_hello(&peers[0]);
    cr_assert_eq(count_leading(&peers[0], "rows"), COUNT_OF(viewers));
}

Test(news, what_happens_while_a_tick_is_being_sent_belongs_to_the_next)
{
    start_a_long_tick();
    Placement at;
    cr_assert(world_find(world, 1, &at) && body_teleport(world, 1, at.position, 0, &(Error){0}));
    stream_finish(&service.instances.items[0]->channel);
    cr_assert_eq(count_leading(&peers[0], "rows"), COUNT_OF(viewers));
    service_tick(&service, service.instances.items[0]);
    stream_finish(&service.instances.items[0]->channel);
    cr_assert_eq(count_leading(&peers[0], "events"), COUNT_OF(viewers));
}

Test(news, a_world_that_is_removed_sends_the_rest_of_its_tick_first)
{
    start_a_long_tick();
    service_remove(&service, service.instances.items[0]);
    cr_assert_not(streams_have_unsent(&service.streams));
    cr_assert_eq(count_leading(&peers[0], "rows"), COUNT_OF(viewers));
}
