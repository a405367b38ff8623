#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/random.h"
#include "geometry/vec.h"
#include "tests/support/wire.h"

static Wire *wire;

static void start(void)
{
    daemon_serve_yard();
    wire = wire_open(served.rpc);
}

TestSuite(streams, .init = start, .fini = daemon_finish);

Test(streams, a_world_is_sent_whole_at_first_and_then_as_it_changes)
{
    yard_spawn(wire, 1, 0, 0);
    yard_spawn(wire, 2, -9, 0);
    ASSERT_JSON(wire_call(wire, "subscribe", "{" YARD "}"), "{'sub': 1}");
    cr_assert_null(wire->heard->child);
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"),
                "{'sub': 1, " YARD ", 'tick': 1, 'gone': [], 'entered': [1, 2], "
                "'rows': [[1, 0, 0, 0, 0, null], [2, -9, 0, 0, 0, null]]}");
    yard_step(wire);
    cr_assert_null(wire->heard->child);

    wire_call(wire, "move", "{" YARD ", 'rows': [[1, 1, 0, 50, 0.2, 0, 0]]}");
    wire_call(wire, "body.remove", "{" YARD ", 'id': 2}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"),
                "{'rows': [[1, 0.2, 0, 0, 0, null]], 'gone': [2], 'entered': []}");
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'tick': 3, 'lost': 0, 'events': [{'type': 'removed', 'id': 2, 'number': 1}]}");

    ASSERT_JSON(wire_fail(wire_open(served.rpc), "unsubscribe", "{" YARD ", 'sub': 1}"),
                "{'code': 'not_found'}");
    wire_call(wire, "unsubscribe", "{" YARD ", 'sub': 1}");
    yard_spawn(wire, 3, -3, 0);
    yard_step(wire);
    cr_assert_null(wire->heard->child);
}

Test(streams, a_radius_hears_of_what_is_near_and_of_who_just_left)
{
    yard_spawn(wire, 1, 0, 0);
    yard_spawn(wire, 2, -9, 0);
    wire_call(wire, "subscribe", "{" YARD ", 'around': 1, 'radius': 10}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'entered': [1, 2]}");
    yard_spawn(wire, 3, 100, 0);
    yard_teleport(wire, 2, -50, 0);
    yard_spawn(wire, 4, 0, 3);
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'entered': [4], 'gone': [2]}");
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'events': [{'type': 'teleported', 'id': 2, 'position': [-50, 0, 0], "
                "'number': 1}, {'type': 'spawned', 'id': 4, 'number': 2}]}");
}

Test(streams, a_fall_out_of_the_world_is_an_event)
{
    wire_call(wire, "body.spawn", "{" YARD ", 'id': 1, 'position': [201, 1, 0]}");
    wire_call(wire, "subscribe", "{" YARD "}");
    wire_call(wire, "world.step", "{" YARD ", 'ticks': 400}");
    ASSERT_JSON(wire_heard(wire, "events"), "{'events': [{'type': 'fell_out', 'id': 1}]}");
}

Test(streams, the_end_of_its_centre_its_world_or_its_connection_ends_a_subscription)
{
    yard_spawn(wire, 1, 0, 0);
    wire_call(wire, "subscribe", "{" YARD ", 'around': 1, 'radius': 10}");
    yard_step(wire);
    wire_heard(wire, "positions");
    wire_call(wire, "body.remove", "{" YARD ", 'id': 1}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'gone': [1]}");
    ASSERT_JSON(wire_heard(wire, "unsubscribed"), "{'sub': 1, 'reason': 'around_removed'}");

    Wire *other = wire_open(served.rpc);
    wire_call(other, "subscribe", "{" YARD "}");
    shutdown(other->socket, SHUT_WR);
    cr_assert_null(wire_receive(other));
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"), "{'subscriptions': 0}");

    wire_call(wire, "subscribe", "{" YARD "}");
    wire_call(wire, "world.remove", "{" YARD "}");
    ASSERT_JSON(wire_heard(wire, "unsubscribed"), "{'sub': 3, 'reason': 'world_removed'}");
}

enum {
    BODIES = 120
};

typedef struct {
    bool present;
    Vec2 place;
} Known;

static void apply_positions(Known *picture, const cJSON *positions)
{
    for (const cJSON *row = json_at(positions, "rows")->child; row; row = row->next)
        picture[(int)json_number(row, "0")] =
            (Known){true, {json_number(row, "1"), json_number(row, "3")}};
    for (const cJSON *id = json_at(positions, "gone")->child; id; id = id->next)
        picture[id->valueint].present = false;
}

static void disturb(Known *truth, int id, Random *random)
{
    if (truth[id].present && id > 1 && random_below(random, 2)) {
        wire_call(wire, "body.remove", "{" YARD ", 'id': %d}", id);
        truth[id].present = false;
        return;
    }
    /* A lane for each, so that nobody is in the way. */
    Vec2 place = {(double)random_below(random, 380) - 190, 20 + id};
    (truth[id].present ? yard_teleport : yard_spawn)(wire, id, place.x, place.z);
    truth[id] = (Known){true, place};
}

Test(streams, what_subscribers_piece_together_is_the_truth)
{
    static const double radii[] = {0, 20.5, 70.5, 5000};
    static Known truth[BODIES + 1], pictures[4][BODIES + 1];
    Random random = {1};
    for (int id = 1; id <= BODIES; id++)
        disturb(truth, id, &random);
    for (int sub = 0; sub < 4; sub++)
        wire_call(wire, "subscribe", "{" YARD ", 'around': 1, 'radius': %f}", radii[sub]);
    for (int tick = 0; tick < 25; tick++) {
        for (int i = 0; i < 60; i++)
            disturb(truth, 1 + (int)random_below(&random, tick % 2 ? BODIES : 10), &random);
        yard_step(wire);
        for (const cJSON *positions; (positions = wire_heard(wire, "positions"));)
            apply_positions(pictures[(int)json_number(positions, "sub") - 1], positions);
        for (int sub = 0; sub < 4; sub++)
            for (int id = 1; id <= BODIES; id++) {
                const Known *seen = &pictures[sub][id];
                bool near = truth[id].present &&
                            vec2_length(vec2_sub(truth[id].place, truth[1].place)) <= radii[sub];
                if (seen->present != near || (near && seen->place.x != truth[id].place.x))
                    cr_assert_fail("tick %d, subscription %d, body %d", tick, sub, id);
            }
    }
}

Test(streams, a_subscriber_that_stalls_gets_the_newest_positions_and_a_count_of_lost_events)
{
    enum {
        TICKS = 3000
    };
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    SERVE(daemon_yard(), "--clock", "manual", "--config",
          daemon_file("c.json", "{'listen': './s', 'limits': {'stream_backlog_bytes': 1024}}"));
    wire = wire_open(served.rpc);
    Wire *stalled = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    wire_call(stalled, "subscribe", "{" YARD "}");
    for (int i = 1; i <= TICKS; i++) {
        wire_send(wire, "[2, 'body.teleport', [{" YARD ", 'id': 1, 'position': [0, 0, %f]}]]",
                  i * 0.05);
        wire_send(wire, "[2, 'world.step', [{" YARD "}]]");
    }
    wire_call(wire, "hello", "{}");
    wire_call(stalled, "hello", "{}");
    yard_step(stalled);

    Known picture[2] = {0};
    for (const cJSON *positions; (positions = wire_heard(stalled, "positions"));)
        apply_positions(picture, positions);
    cr_assert_float_eq(picture[1].place.z, TICKS * 0.05, 1e-6);
    double lost = 0, heard = 0;
    for (const cJSON *events; (events = wire_heard(stalled, "events"));) {
        lost += json_number(events, "lost");
        for (const cJSON *event = json_at(events, "events")->child; event; event = event->next)
            cr_assert_eq(json_number(event, "number"), ++heard + lost);
    }
    cr_assert_gt(lost, 0);
    cr_assert_eq(lost + heard, TICKS);
}

Test(streams, a_slow_reader_of_many_worlds_on_the_real_time_clock_gets_whole_messages)
{
    enum {
        WORLDS = 24,
        CROWD = 20,
        SUBSCRIPTIONS = 3
    };
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    SERVE(daemon_yard(), "--tick-hz", "100", "--no-save", "--config",
          daemon_file("c.json", "{'listen': './s', 'limits': {'stream_backlog_bytes': 100000}}"));
    wire = wire_open(served.rpc);
    Wire *slow = wire_open(served.rpc);
    for (int world = 0; world < WORLDS; world++) {
        wire_call(wire, "world.create", "{'name': 'w%d', 'from': 'yard'}", world);
        for (int i = 0; i < SUBSCRIPTIONS; i++)
            wire_call(slow, "subscribe", "{'world': 'w%d'}", world);
    }
    /* They fall for far longer than the test takes, so each tick has a row for each. */
    for (int id = 1; id <= WORLDS * CROWD; id++)
        wire_call(wire, "body.spawn",
                  "{'world': 'w%d', 'id': %d, 'position': [%d, 900, 0], 'bank_ms': 1,"
                  " 'fall_speed': 1}",
                  id % WORLDS, id, id / WORLDS);
    for (int heard = 0, all = 0; heard < 3000; all++) {
        if (all % 250 == 0)
            usleep(100000);
        const cJSON *message = wire_receive(slow);
        cr_assert(json_at(message, "2.0.entered") || json_at(message, "2.0.lost"));
        heard += cJSON_GetArraySize(json_at(message, "2.0.rows")) == CROWD;
    }
}

Test(streams, events_beyond_the_limit_of_a_tick_are_counted_as_lost)
{
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    daemon_serve_limited("'events_per_tick': 1");
    wire = wire_open(served.rpc);
    wire_call(wire, "subscribe", "{" YARD "}");
    for (int id = 1; id <= 3; id++)
        yard_spawn(wire, id, -id, 0);
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "events"), "{'events': [{'id': 1, 'number': 1}], 'lost': 0}");
    yard_teleport(wire, 1, 0, 9);
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "events"), "{'events': [{'number': 4}], 'lost': 2}");
}

Test(streams, on_the_real_time_clock_many_subscriptions_all_hear_of_the_same_tick)
{
    enum {
        SUBSCRIPTIONS = 200
    };
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    SERVE(daemon_yard());
    Wire *mover = wire_open(served.rpc);
    wire = wire_open(served.rpc);
    for (int i = 0; i < SUBSCRIPTIONS; i++)
        wire_call(wire, "subscribe", "{" YARD "}");
    yard_spawn(mover, 1, 0, 0);
    double tick = 0;
    for (int heard = 0; heard < SUBSCRIPTIONS;) {
        const cJSON *message = wire_receive(wire);
        if (!json_at(message, "2.0.events"))
            continue;
        tick = heard++ ? tick : json_number(message, "2.0.tick");
        cr_assert_eq(json_number(message, "2.0.tick"), tick);
    }
}
