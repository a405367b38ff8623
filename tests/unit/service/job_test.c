/* Jobs on a clock that makes every pause end a slice, so that they interleave as much as they can.
 */
#include <criterion/criterion.h>
#include <stdio.h>

#include "admin/json.h"
#include "bake/bake.h"
#include "commands/table.h"
#include "service/reload.h"
#include "tests/support/faces.h"

static Service service;
static double clock_ms;

static double read_hasty_clock(void)
{
    return clock_ms += 2 * SLICE_MS;
}

static void start(void)
{
    service = (Service){.limits = limits_default(), .manual_clock = true, .tick_hz = 20};
    service.jobs.read_ms = read_hasty_clock;
}

static void finish(void)
{
    service_free(&service);
}

TestSuite(job, .init = start, .fini = finish);

static JobLock lock;
static char order[32];

static void note(const char *name)
{
    order[strlen(order)] = *name;
}

static void take_steps(void *name)
{
    for (int step = 0; step < 3; step++) {
        note(name);
        pacer_pause(&service.jobs.pacer);
    }
}

static void take_steps_locked(void *name)
{
    for (int turn = 0; turn < 2 && job_lock(&service.jobs, &lock); turn++) {
        take_steps(name);
        job_unlock_all(&service.jobs);
    }
}

Test(job, paused_jobs_take_turns_and_a_pause_outside_one_is_nothing)
{
    cr_assert(job_start(&service.jobs, take_steps, "a") &&
              job_start(&service.jobs, take_steps, "b"));
    take_steps("-");
    jobs_finish(&service.jobs);
    cr_assert_str_eq(order, "ab---abab");
}

Test(job, a_lock_goes_to_those_who_wait_in_order_before_one_who_asks_again)
{
    for (const char *name = "abc"; *name; name++)
        cr_assert(job_start(&service.jobs, take_steps_locked, (void *)name));
    jobs_finish(&service.jobs);
    cr_assert_str_eq(order, "aaabbbcccaaabbbccc");
    cr_assert_null(lock.holder);
}

typedef struct {
    const char *method;
    const char *keys; /* with an apostrophe for a double quote */
    const char *item; /* of the list that the keys end in, with its number at each # */
    int items;
} Step;

#define BALL "'shapes': [{'type': 'sphere', 'radius': 3}]"

/* Each has so much to do that it must pause. */
static const Step STEPS[] = {
    {"object.add", "'objects'", "{'id': 100#, 'position': [0, 1, 0], 'sensor': true, " BALL "}",
     40},
    {"object.add", "'objects'", "{'id': 200#, 'position': [-20, 9#, 0], 'mass': 5, " BALL "}", 9},
    {"walk", "'rows'", "[#, 1, 0, 500, 3, 4, 1]", 100},
    {"move", "'rows'", "[#, 2, 0, 50, 9, 0, #]", 100},
    {"object.move", "'objects'", "{'id': 100#, 'position': [#, 0, 9]}", 40},
    {"raycast", "'rays'", "[[-5, 1, #], [50, 1, 0]]", 30},
    {"world.step", "'ticks': 40", NULL, 0},
    {"nearest_free", "'position': [2, 0, 2]", NULL, 0},
    {"body.near", "'position': [0, 0, 0], 'radius': 50", NULL, 0},
    {"body.list", "'limit': 90", NULL, 0},
    {"object.list", "'limit': 20", NULL, 0},
};

typedef struct {
    const char *world;
    const Step *step;
    Writer result;
} Errand;

static void run_errand(void *context)
{
    Errand *errand = context;
    const Step *step = errand->step;
    char text[8192], *end = text;
    end +=
        sprintf(end, "{'world': '%s', %s%s", errand->world, step->keys, step->item ? ": [" : "}");
    for (int i = 1; step->item && i <= step->items; i++) {
        for (const char *at = step->item; *at; at++)
            end += *at == '#' ? sprintf(end, "%d", i) : sprintf(end, "%c", *at);
        end = stpcpy(end, i < step->items ? "," : "]}");
    }
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object_map keys;
    Error error;
    cr_expect(json_unpack(text, strlen(text), zone, &keys, &error) &&
                  method_call(&service, NULL, text_of(step->method), keys, &errand->result, &error),
              "%s: %s", step->method, error.message);
    msgpack_zone_free(zone);
}

static const Vec3 FLOOR[] = {{-500, 0, -500}, {0, 0, 500}, {500, 0, -500}};

static void add_crowded_world(const char *name, Level *level)
{
    Error error;
    cr_assert(service_add(&service, text_of(name), level, &error));
    World *world = service_find(&service, text_of(name), &error)->world;
    BodySettings settings = settings_default();
    for (int id = 1; id <= 100; id++)
        cr_assert(body_spawn(world, id, vec3(id % 10, 0, id * 0.1), 0, &settings, &error));
}

Test(job, every_long_call_pauses_and_answers_as_it_would_in_one_piece)
{
    Level *level = level_bake_triangles(FLOOR, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    Errand whole = {.world = "whole"}, sliced[] = {{.world = "first"}, {.world = "second"}};
    add_crowded_world(whole.world, level);
    for (size_t i = 0; i < COUNT_OF(sliced); i++)
        add_crowded_world(sliced[i].world, level);
    level_release(level);
    for (const Step *step = STEPS; step < STEPS + COUNT_OF(STEPS); step++) {
        whole.step = sliced[0].step = sliced[1].step = step;
        run_errand(&whole);
        for (size_t i = 0; i < COUNT_OF(sliced); i++)
            cr_assert(job_start(&service.jobs, run_errand, &sliced[i]));
        int slices = 0;
        for (; jobs_are_ready(&service.jobs); slices++)
            jobs_resume(&service.jobs);
        cr_expect_geq(slices, 2 * (step->items ? step->items : 20), "%s paused only %d times",
                      step->method, slices / 2);
        for (size_t i = 0; i < COUNT_OF(sliced); i++)
            cr_expect(sliced[i].result.bytes.count == whole.result.bytes.count &&
                          memcmp(sliced[i].result.bytes.items, whole.result.bytes.items,
                                 whole.result.bytes.count) == 0,
                      "%s answers differently", step->method);
    }
    writer_free(&whole.result);
    for (size_t i = 0; i < COUNT_OF(sliced); i++)
        writer_free(&sliced[i].result);
}

#define EVENTS 30000 /* which make a long message */

static void wake(Peer *peer)
{
    (void)peer;
}

static void tick(void *instance)
{
    cr_assert(service_enter(&service, instance));
    service_tick(&service, instance);
}

/* Counts whole messages. */
static int count_messages(Peer *peer)
{
    msgpack_unpacked message = {0};
    size_t offset = 0;
    int count = 0;
    for (; offset < peer->out.bytes.count; count++)
        cr_assert_eq(
            msgpack_unpack_next(&message, peer->out.bytes.items, peer->out.bytes.count, &offset),
            MSGPACK_UNPACK_SUCCESS);
    msgpack_unpacked_destroy(&message);
    return count;
}

Test(job, a_long_notification_pauses_and_comes_whole_though_a_subscriber_leaves_meanwhile)
{
    Level *level = level_bake_triangles(FLOOR, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    add_crowded_world("streamed", level);
    level_release(level);
    Instance *instance = service.instances.items[0];
    Peer leaving = {.wake = wake}, staying = {.wake = wake};
    cr_assert(service_subscribe(&service, instance, &leaving, (Range){0}) &&
              service_subscribe(&service, instance, &staying, (Range){0}));
    for (int i = 0; i < EVENTS; i++)
        cr_assert(body_teleport(instance->world, 1, vec3(i % 7, 0, 0), 0, &(Error){0}));
    cr_assert(job_start(&service.jobs, tick, instance));
    int slices = 0;
    size_t left_with = 0;
    for (; jobs_are_ready(&service.jobs); slices++) {
        if (slices == EVENTS / 2) {
            service_forget(&service, &leaving);
            left_with = leaving.out.bytes.count;
        }
        if (slices == 3 * EVENTS / 2)
            cr_assert(count_messages(&staying) == 1 && staying.untold == 1);
        jobs_resume(&service.jobs);
    }
    cr_assert_gt(slices, 2 * EVENTS);
    cr_assert(count_messages(&leaving) == 1 && leaving.out.bytes.count == left_with);
    cr_assert(count_messages(&staying) == 2 && staying.untold == 0);
    service_forget(&service, &staying);
    writer_free(&leaving.out);
    writer_free(&staying.out);
}

static void reload(void *level)
{
    WorldOnLevel wanted = {.name = "streamed", .level = level, .given = "streamed"};
    cr_assert(reload_world(&service, &wanted, &(RestoreReport){0}, &(Error){0}));
}

Test(job, the_last_subscriber_may_leave_at_any_pause_of_a_reload)
{
    Level *level = level_bake_triangles(FLOOR, 1, DEFAULT_GRAVITY, 45, &(Error){0});
    add_crowded_world("streamed", level);
    Instance *instance = service.instances.items[0];
    bool was_under_way = true;
    for (int pauses = 0; was_under_way; pauses += 23) {
        Peer peer = {.wake = wake};
        cr_assert(service_subscribe(&service, instance, &peer, (Range){0}));
        cr_assert(job_start(&service.jobs, reload, level));
        for (int i = 0; i < pauses; i++)
            jobs_resume(&service.jobs);
        was_under_way = jobs_are_ready(&service.jobs);
        service_forget(&service, &peer);
        jobs_finish(&service.jobs);
        cr_assert_null(instance->channel.stream);
        cr_assert_eq(world_count(instance->world, ENTITY_BODY), 100);
    }
    level_release(level);
}

Test(job, a_waiting_world_that_is_deleted_as_a_reload_wakes_it_stays_deleted)
{
    Level *level = level_load("tests/fixtures/lanes.ogex", &(LevelOptions){0}, &(Error){0});
    cr_assert(level && level->props.count > 0, "making a world pauses at each prop");
    cr_assert(service_add(&service, text_of("streamed"), level, &(Error){0}));
    WaitingWorld branch = {.reason = strdup("its level was missing")};
    cr_assert(service_new_record(&service, text_of("branch"), &branch.record) &&
              world_record_set_level(&branch.record, "streamed", NULL, NULL) &&
              ARRAY_PUSH(&service.waiting, branch));
    cr_assert(job_start(&service.jobs, reload, level));
    while (service.waiting.items[0].reason)
        jobs_resume(&service.jobs);
    branch = waiting_take(&service.waiting, service.waiting.items);
    waiting_world_free(&branch);
    jobs_finish(&service.jobs);
    cr_assert_eq(service_record_count(&service), 1);
    level_release(level);
}
