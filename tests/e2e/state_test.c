/* Saved state: what survives a stop, a kill, a full disk, a damaged file and a changed level. */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/wire.h"

TestSuite(state, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

#define TOWN "'world': 'port'"

static const char PLAIN[] = "v -99 0 -99\nv -99 0 99\nv 99 0 99\nv 99 0 -99\nf 1 2 3 4\n";

/* A plain with a zone, and one model of a room with a door. */
static const char *port(const char *ground, const char *model)
{
    char manifest[512];
    daemon_file("plain.obj", ground);
    daemon_file("hut.obj", "o Hut[part=interior,room=hall]\nv -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 "
                           "-2\nf 1 2 3 4\no Door[edge=door]\nl 1 2\n");
    snprintf(manifest, sizeof manifest,
             "{'landscape': [{'file': 'plain.obj'}], 'models': {'%s': {'file': 'hut.obj'}}, "
             "'buildings': [{'id': 900, 'model': '%s', 'position': [-50, 0, 0]}], 'zones': "
             "[{'name': 'plots', 'outline': [[20, 20], [60, 20], [60, 60], [20, 60]]}]}",
             model, model);
    return daemon_file("port.json", manifest);
}

static Wire *start(const char *world, const char *clock)
{
    SERVE(world, "--clock", clock, "--data-dir", daemon_file("data", NULL));
    return wire_open(served.rpc);
}

static void furnish(Wire *wire)
{
    wire_call(wire, "world.create", "{'name': 'copy', 'from': 'port'}");
    wire_call(wire, "world.set", "{'world': 'copy', 'observe': true}");
    wire_call(wire, "building.remove", "{'world': 'copy', 'id': 900}");
    wire_call(wire, "building.place",
              "{" TOWN ", 'id': 1, 'model': 'hut', 'position': [30, 0, 30], 'yaw': 30}");
    wire_call(wire, "vehicle.add",
              "{" TOWN ", 'id': 2, 'model': 'hut', 'position': [0, 5, 40], 'yaw': 90}");
    wire_call(wire, "object.add",
              "{" TOWN ", 'objects': [{'id': 3, 'position': [9, 1, 0], 'mask': 5, 'shapes': "
              "[{'type': 'sphere', 'radius': 1}]}]}");
    wire_call(wire, "body.spawn", "{" TOWN ", 'id': 4, 'position': [30, 0, 30]}");
    wire_call(wire, "body.spawn", "{" TOWN ", 'id': 5, 'position': [1, 0, 0.5], 'parent': 2}");
    wire_call(wire, "body.spawn", "{" TOWN ", 'id': 6, 'position': [0, 0, 0]}");
    wire_call(wire, "body.spawn", "{" TOWN ", 'id': 7, 'position': [3, 0, 0]}");
    wire_call(wire, "body.set", "{" TOWN ", 'id': 6, 'speed': 7, 'fly': true}");
    wire_call(wire, "body.remove", "{" TOWN ", 'id': 7}");
}

static void assert_furnished(Wire *wire)
{
    ASSERT_JSON(wire_call(wire, "world.get", "{'world': 'copy'}"),
                "{'observe': true, 'buildings': 0}");
    ASSERT_JSON(wire_call(wire, "world.get", "{" TOWN "}"),
                "{'observe': false, 'buildings': 2, 'bodies': 3}");
    ASSERT_JSON(wire_call(wire, "object.get", "{" TOWN ", 'id': 3}"),
                "{'position': [9, 1, 0], 'mask': 5, 'shapes': [{'type': 'sphere', 'radius': 1}]}");
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 4}"), "{'room': 'hall', 'site': 1}");
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 5}"),
                "{'parent': 2, 'local': [1, 0, 0.5], 'position': [0.5, 5, 39]}");
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 6}"), "{'speed': 7, 'fly': true}");
}

Test(state, every_kind_of_change_survives_a_kill)
{
    const char *world = port(PLAIN, "hut");
    furnish(start(world, "manual"));
    daemon_signal(SIGKILL);
    Wire *wire = start(world, "manual");
    assert_furnished(wire);
    wire_call(wire, "world.remove", "{'world': 'copy'}");
    daemon_signal(SIGKILL);
    ASSERT_JSON(wire_call(start(world, "manual"), "hello", "{}"), "{'worlds': ['port']}");
}

static void use_fixture(const char *name)
{
    char command[512];
    snprintf(command, sizeof command, "mkdir %s && cp tests/fixtures/%s %s/state.db",
             daemon_file("data", NULL), name, daemon_file("data", NULL));
    cr_assert_eq(system(command), 0);
}

static Wire *start_without_worlds(void)
{
    SERVE("--clock", "manual", "--data-dir", daemon_file("data", NULL), "--worlds-dir",
          daemon_file(".", NULL));
    return wire_open(served.rpc);
}

/* It has `port`, loaded through the admin port with a scale and axes, and an instance of that. */
Test(state, the_first_version_of_a_loaded_world_still_opens)
{
    use_fixture("loaded_state.v1.db");
    daemon_file("plain.obj", PLAIN);
    Wire *wire = start_without_worlds();
    ASSERT_JSON(wire_call(wire, "hello", "{}"), "{'worlds': ['copy', 'port']}");
    ASSERT_JSON(wire_call(wire, "world.get", "{" TOWN "}"),
                "{'observe': true, 'bounds': {'max': [198, 198, 0]}}");
    ASSERT_JSON(wire_call(wire, "body.get", "{'world': 'copy', 'id': 4}"),
                "{'position': [150, 7, 0]}");
    cr_assert_not(daemon_logged("saved "));
}

Test(state, instances_of_a_loaded_world_outlast_its_removal)
{
    use_fixture("loaded_state.v1.db");
    daemon_file("plain.obj", PLAIN);
    Wire *wire = start_without_worlds();
    wire_call(wire, "world.create", "{'name': 'another', 'from': 'port'}");
    wire_call(wire, "world.remove", "{" TOWN "}");
    daemon_signal(SIGKILL);
    wire = start_without_worlds();
    ASSERT_JSON(wire_call(wire, "hello", "{}"), "{'worlds': ['another', 'copy']}");
    wire_call(wire, "world.remove", "{'world': 'another'}");
    daemon_signal(SIGKILL);
    ASSERT_JSON(wire_call(start_without_worlds(), "body.get", "{'world': 'copy', 'id': 4}"),
                "{'position': [150, 7, 0]}");
}

Test(state, the_first_version_of_the_file_still_opens)
{
    use_fixture("state.v1.db");
    assert_furnished(start(port(PLAIN, "hut"), "manual"));
    cr_assert_not(daemon_logged("saved id"));
}

Test(state, the_first_version_of_an_elevator_and_its_rider_still_opens)
{
    use_fixture("elevator_state.v1.db");
    SERVE("--worlds-dir", "tests/fixtures", "--clock", "manual", "--data-dir",
          daemon_file("data", NULL));
    Wire *wire = wire_open(served.rpc);
    ASSERT_JSON(wire_call(wire, "hello", "{}"), "{'worlds': ['annex', 'tower']}");
    ASSERT_JSON(wire_call(wire, "elevator.list", "{'world': 'annex'}"),
                "{'elevators': [{'mode': 'call', 'crush': 'reverse', 'speed': 3.5, 'wait': 7, "
                "'height': 4}]}");
    ASSERT_JSON(wire_call(wire, "body.get", "{'world': 'annex', 'id': 1}"),
                "{'position': [1, 4, 1], 'walkway': 'elevator'}");
}

Test(state, positions_are_seconds_old_at_most_and_a_later_epoch_stays_usable)
{
    const char *world = port(PLAIN, "hut");
    Wire *wire = start(world, "manual");
    furnish(wire);
    wire_call(wire, "move", "{" TOWN ", 'rows': [[6, 1, 0, 200, 1, 0, 0]]}");
    wire_call(wire, "vehicle.move", "{" TOWN ", 'id': 2, 'position': [0, 5, 70]}");
    wire_call(wire, "world.step", "{" TOWN ", 'ticks': 40}");
    /* Commits are in order, so this one's answer says that the poses are saved. */
    wire_call(wire, "world.set", "{" TOWN ", 'observe': false}");
    ASSERT_JSON(wire_call(wire, "move", "{" TOWN ", 'rows': [[6, 2, 0, 0, 90, 0, 0]]}"),
                "{'rows': [[6, 2, 3, '*', '*', '*', 1, '*', '*', '*']]}");
    daemon_signal(SIGKILL);
    wire = start(world, "manual");
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 5}"), "{'position': [0.5, 5, 69]}");
    ASSERT_JSON(wire_call(wire, "move",
                          "{" TOWN
                          ", 'rows': [[6, 3, 1, 50, 1.25, 0, 0], [6, 4, 9, 50, 1.5, 0, 0]]}"),
                "{'rows': [[6, 3, 0, 1.25, 0, 0, 1, '*', '*', '*'], [6, 4, 6, 1.25, 0, 0, 1, '*', "
                "'*', '*']]}");
}

Test(state, riders_are_where_they_were_after_a_stop_and_a_recording_of_that_replays)
{
    const char *world = port(PLAIN, "hut");
    Wire *wire = start(world, "manual");
    furnish(wire);
    wire_call(wire, "move", "{" TOWN ", 'rows': [[5, 1, 0, 200, 0, 0, 1, 2]]}");
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    SERVE(world, "--data-dir", daemon_file("data", NULL), "--record", daemon_file("tapes", NULL));
    wire = wire_open(served.rpc);
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 5}"),
                "{'parent': 2, 'local': [0, 0, 1]}");
    ASSERT_JSON(
        wire_fail(wire, "body.spawn", "{" TOWN ", 'id': 8, 'position': [0, 0, 0], 'parent': 77}"),
        "{'code': 'not_found', 'message': '77'}");
    ASSERT_JSON(wire_fail(wire, "world.restore", "{" TOWN ", 'id': 8, 'record': 'x'}"),
                "{'code': 'unknown_method'}");
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    char command[512];
    snprintf(command, sizeof command,
             "for tape in %s/*; do \"$FOOTING_BINARY\" replay \"$tape\" >/dev/null || exit 1; done",
             daemon_file("tapes", NULL));
    cr_assert_eq(system(command), 0);
}

Test(state, opens_on_a_changed_level_says_what_does_not_fit_and_keeps_it)
{
    furnish(start(port(PLAIN, "hut"), "manual"));
    daemon_signal(SIGTERM);
    char walled[256];
    snprintf(walled, sizeof walled, "%sv 0 0 -3\nv 0 0 3\nv 0 9 0\nf 5 6 7\n", PLAIN);
    Wire *wire = start(port(walled, "shed"), "manual");
    cr_assert(daemon_logged("saved id 1 of world \"port\": not restored") &&
              daemon_logged("its parent 2 is gone") &&
              daemon_logged("saved id 6 of world \"port\": its place"));
    cr_assert_geq(
        fabs(json_number(wire_call(wire, "body.get", "{" TOWN ", 'id': 6}"), "position.0")), 0.39);
    daemon_signal(SIGTERM);
    assert_furnished(start(port(PLAIN, "hut"), "manual"));
}

Test(state, a_rider_of_an_elevator_is_back_on_it_between_two_stops)
{
    const char *world = port(PLAIN, "hut");
    daemon_file(
        "hut.obj",
        "o Hall[part=interior]\nv -2 0 -2\nv -2 0 2\nv 0 0 2\nv 0 0 -2\nf 1 2 3 4\no "
        "Car[part=interior,walkway=elevator,stops=0/10,wait=0]\nv 2 0 2\nv 2 0 -2\nf 4 3 5 6\n");
    Wire *wire = start(world, "manual");
    double car = json_number(wire_call(wire, "elevator.list", "{" TOWN "}"), "elevators.0.id");
    wire_call(wire, "elevator.set", "{" TOWN ", 'id': %.0f, 'speed': 1}", car);
    wire_call(wire, "body.spawn", "{" TOWN ", 'id': 1, 'position': [-49, 0, 0]}");
    wire_call(wire, "world.step", "{" TOWN ", 'ticks': 100}");
    double height = json_number(wire_call(wire, "body.get", "{" TOWN ", 'id': 1}"), "position.1");
    cr_assert(height > 1 && height < 9);
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    wire = start(world, "manual");
    wire_call(wire, "world.step", "{" TOWN ", 'ticks': 20}");
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 1}"),
                "{'parent': %.0f, 'position': [-49, %f, 0]}", car, height + 1);
}

static void overwrite(const char *path, long offset, const char *text)
{
    FILE *file = fopen(path, "r+");
    cr_assert(file && fseek(file, offset, SEEK_SET) == 0 && fputs(text, file) >= 0 &&
              fclose(file) == 0);
}

Test(state, a_file_that_is_in_use_newer_or_damaged_is_refused_and_left_alone)
{
    const char *world = port(PLAIN, "hut"), *path = daemon_file("data/state.db", NULL);
#define START_FAILS(text)                                                                          \
    cr_assert(FOOTING("serve", world, "--data-dir", daemon_file("data", NULL), "--listen",         \
                      "127.0.0.1:0", "--admin", "127.0.0.1:0") == 1 &&                             \
              daemon_logged(text))
    furnish(start(world, "manual"));
    START_FAILS("is in use by another program");
    daemon_signal(SIGTERM);
    overwrite(path, 63, "\x03"); /* the low byte of SQLite's user_version */
    START_FAILS("from a newer Footing");
    overwrite(path, 63, "\x02");
    overwrite(path, 4096, "not a page of any tree");
    struct stat before, after;
    cr_assert_eq(stat(path, &before), 0);
    START_FAILS("is damaged");
    cr_assert(stat(path, &after) == 0 && after.st_mtim.tv_nsec == before.st_mtim.tv_nsec &&
              after.st_size == before.st_size);
}

static void limit_files_to(rlim_t bytes)
{
    cr_assert_eq(prlimit(served.pid, RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}, NULL),
                 0);
}

Test(state, a_full_disk_refuses_changes_lets_moves_go_on_and_loses_nothing)
{
    const char *world = port(PLAIN, "hut");
    Wire *wire = start(world, "manual");
    furnish(wire);
    limit_files_to(4000);
    ASSERT_JSON(wire_fail(wire, "body.set", "{" TOWN ", 'id': 4, 'mass': 3}"),
                "{'code': 'system', 'message': 'not saved yet'}");
    ASSERT_JSON(wire_fail(wire, "body.remove", "{" TOWN ", 'id': 4}"),
                "{'code': 'system', 'message': 'nothing was changed'}");
    ASSERT_JSON(wire_call(wire, "move", "{" TOWN ", 'rows': [[6, 1, 0, 50, 0.25, 0, 0]]}"),
                "{'rows': [[6, 1, 0, 0.25, 0, 0, 0, 0, null, null]]}");
    limit_files_to(RLIM_INFINITY);
    for (int i = 0; i < 600 && !daemon_logged("being saved again"); i++)
        usleep(50000);
    daemon_signal(SIGKILL);
    wire = start(world, "manual");
    assert_furnished(wire);
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 4}"), "{'mass': 3}");
}
