#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "store/recording_file.h"
#include "tests/support/level_files.h"
#include "tests/support/wire.h"

#define FIXTURE "tests/fixtures/yard.v1.recording"

TestSuite(recording, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

static glob_t found;

static size_t count_recordings(const char *pattern)
{
    globfree(&found);
    glob(daemon_file(pattern, NULL), 0, NULL, &found);
    return found.gl_pathc;
}

static const char *only_recording(void)
{
    cr_assert_eq(count_recordings("kept/*.recording"), 1);
    return found.gl_pathv[0];
}

static Wire *serve_recording(const char *clock)
{
    SERVE(daemon_yard(), "--clock", clock, "--tick-hz", "200", "--record",
          daemon_file("kept", NULL));
    return wire_open(served.rpc);
}

static void await_log(const char *text)
{
    while (!daemon_logged(text))
        usleep(5000);
}

static void claim_often(Wire *wire, int rows)
{
    for (int seq = 1; seq <= rows; seq++)
        wire_call(wire, "move", "{" YARD ", 'rows': [[1, %d, 0, 20, %g, 0, 0]]}", seq, seq * 0.1);
}

static void assert_replay(const char *path, int status, const char *text)
{
    daemon_file("log", "");
    cr_assert_eq(FOOTING("replay", path), status, "expected: %s", text);
    cr_assert(daemon_logged(text), "%s", text);
}

static const char *save(const char *bytes, size_t size)
{
    return level_bytes("changed", bytes, size);
}

/* A copy with valid checksums, in whose entries the first `from` has become `to`. */
static const char *rewrite(const char *path, const char *from, size_t from_size, const char *to,
                           size_t to_size)
{
    Error error;
    size_t size;
    const char *copy = daemon_file("changed", NULL);
    RecordingFile in = {.stream = file_open(path, &size, &error)},
                  out = {.stream = fopen(copy, "w")};
    in.size = size;
    cr_assert(recording_file_read_header(&in, &error) && recording_file_write_header(&out));
    Chunk chunk = {0};
    bool changed = false;
    for (int number = 0; recording_file_read(&in, &chunk, &error) == CHUNK_READ; number++) {
        cr_assert(ARRAY_RESERVE(&chunk, chunk.count + to_size));
        char *at = number && !changed ? memmem(chunk.items, chunk.count, from, from_size) : NULL;
        if (at) {
            memmove(at + to_size, at + from_size,
                    chunk.count - (size_t)(at - chunk.items) - from_size);
            memcpy(at, to, to_size);
            chunk.count += to_size - from_size;
            changed = true;
        }
        cr_assert(recording_file_write(&out, chunk.items, chunk.count));
    }
    cr_assert(changed);
    free(chunk.items);
    fclose(in.stream);
    fclose(out.stream);
    return copy;
}

#define REWRITE(path, from, to) rewrite(path, from, sizeof(from) - 1, to, sizeof(to) - 1)

Test(recording, a_real_time_session_replays_the_same_without_its_level)
{
    Wire *wire = serve_recording("realtime");
    wire_call(wire, "subscribe", "{" YARD "}");
    yard_spawn(wire, 1, 0, 0);
    wire_call(wire, "body.spawn", "{" YARD ", 'id': 2, 'position': [0, 30, 9]}");
    wire_fail(wire, "body.get", "{" YARD ", 'id': 77}");
    claim_often(wire, 80);
    while (json_number(wire_call(wire, "world.get", "{" YARD "}"), "tick") < 45)
        usleep(10000);
    wire_call(wire, "body.list", "{" YARD "}");
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    remove(daemon_yard());
    assert_replay(only_recording(), 0, "same: 84 calls");
    cr_assert_not(daemon_logged("cut off"));
}

Test(recording, each_world_and_each_start_gets_a_file_within_the_folder)
{
    const char *config = daemon_file("c.json", "{'listen': '127.0.0.1:0', 'record': 'kept'}");
    for (int start = 0; start < 2; start++) {
        SERVE(daemon_yard(), "--config", config);
        Wire *wire = wire_open(served.rpc);
        for (int life = 0; life < 2; life++) {
            wire_call(wire, "world.create", "{'name': '../a b', 'from': 'yard'}");
            wire_call(wire, "body.spawn", "{'world': '../a b', 'id': 1, 'position': [0, 0, 0]}");
            wire_call(wire, "world.remove", "{'world': '../a b'}");
        }
        cr_assert_eq(daemon_signal(SIGTERM), 0);
    }
    cr_assert_eq(count_recordings("kept/yard.*"), 2);
    cr_assert_eq(count_recordings("kept/%2E%2E%2Fa%20b.*"), 4);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_replay(found.gl_pathv[i], 0, "same: 1 calls");
}

Test(recording, a_killed_daemon_leaves_all_but_its_last_moments)
{
    Wire *wire = serve_recording("manual");
    yard_spawn(wire, 1, 0, 0);
    yard_step(wire);
    await_log("recording to");
    while (!daemon_logged("same: 1 calls and 1 ticks"))
        FOOTING("replay", only_recording());
    daemon_signal(SIGKILL);
    assert_replay(only_recording(), 0, "cut off");
}

Test(recording, the_size_limit_stops_the_recording_and_nothing_else)
{
    const char *small = daemon_file("yard.obj", "v -1 0 -1\nv -1 0 2\nv 2 0 -1\nf 1 2 3\n");
    SERVE(small, "--record", daemon_file("kept", NULL), "--config",
          daemon_file("c.json", "{'listen': '127.0.0.1:0', 'limits': {'recording_bytes': 8000}}"));
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    claim_often(wire, 200);
    await_log("limits.recording_bytes");
    yard_teleport(wire, 1, 0, 0);
    size_t size;
    free(file_read(only_recording(), 8000, &size, &(Error){0}));
    cr_assert(size > 7000 && size <= 8000, "%zu bytes", size);
    assert_replay(only_recording(), 0, "cut off");
}

Test(recording, a_disk_that_takes_no_more_stops_the_recording_and_nothing_else)
{
    Wire *wire = serve_recording("manual");
    cr_assert_eq(prlimit(served.pid, RLIMIT_FSIZE, &(struct rlimit){8000, 8000}, NULL), 0);
    yard_spawn(wire, 1, 0, 0);
    claim_often(wire, 200);
    await_log("stopped recording");
    yard_spawn(wire, 2, 0, 9);
}

Test(recording, a_difference_made_by_ticks_alone_is_found)
{
    Wire *wire = serve_recording("manual");
    wire_call(wire, "body.spawn", "{" YARD ", 'id': 1, 'position': [0, 900, 0]}");
    wire_call(wire, "world.step", "{" YARD ", 'ticks': 800}");
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    assert_replay(only_recording(), 0, "same: 1 calls and 800 ticks");
    assert_replay(REWRITE(only_recording(), "tick_hz\xcb\x40\x69", "tick_hz\xcb\x40\x68"), 1,
                  "after call 1: the digest of placements");
}

Test(recording, version_1_still_replays_whole)
{
    assert_replay(FIXTURE, 0, "same: 5 calls and 20 ticks");
    cr_assert_not(daemon_logged("cut off"));
}

/* The fixture's row for an id that no body has. */
#define LOST_ROW "\x09\x01\x07\xc0\xc0\xc0\x00\x00\xc0"

Test(recording, the_first_difference_is_named_with_both_values)
{
    assert_replay(REWRITE(FIXTURE, "\x9a\x01\x01\x00\xcb", "\x9a\x01\x01\x02\xcb"), 1,
                  "call 2 (move) at tick 10: rows[0][2]: recorded 2, replayed 0");
    assert_replay(REWRITE(FIXTURE, "ground", "gr\033und"), 1,
                  "call 1 (body.spawn) at tick 0: state: recorded \"gr?und\", replayed \"ground\"");
    assert_replay(REWRITE(FIXTURE, "\xa9not_found", "\xa7invalid"), 1, "error: recorded invalid");
    assert_replay(REWRITE(FIXTURE, "body.get", "body.new"), 1, "needs a newer release");
    assert_replay(REWRITE(FIXTURE, "event_types", "event_typez"), 1, "malformed");
}

Test(recording, maps_and_rows_may_have_grown_since_but_lists_may_not)
{
    assert_replay(REWRITE(FIXTURE, "\x9a" LOST_ROW "\xc0", "\x99" LOST_ROW), 0, "same");
    assert_replay(REWRITE(FIXTURE, "\xde\x00\x02\xa4tick\x0a", "\x81"), 0, "same");
    assert_replay(REWRITE(FIXTURE, "\x91\x9a" LOST_ROW "\xc0", "\x90"), 1,
                  "rows: recorded an array of 0, replayed an array of 1");
}

Test(recording, a_cut_is_told_from_damage_and_from_a_newer_version)
{
    size_t size;
    char *bytes = file_read(FIXTURE, 1 << 20, &size, &(Error){0});
    cr_assert(bytes);
    assert_replay(save(bytes, size - 1), 0, "cut off");
    assert_replay(save(bytes, 100), 1, "cut off before its first entry");
    assert_replay(save(bytes, size + 1), 1, "bytes follow its end");
    const size_t places[] = {RECORDING_HEADER_SIZE + 3, size / 2, size - 300, size - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        size_t at = places[i];
        bytes[at] ^= 0x10;
        assert_replay(save(bytes, size), 1, "damaged");
        bytes[at] ^= 0x10;
    }
    bytes[8] = 99;
    assert_replay(save(bytes, size), 1, "version 99, newer");
    free(bytes);
}

Test(recording, wrong_usage_and_wrong_files_have_their_own_status)
{
    cr_assert_eq(FOOTING("replay"), 2);
    cr_assert_eq(FOOTING("replay", FIXTURE, FIXTURE), 2);
    assert_replay(daemon_yard(), 1, "yard.obj: is not a recording");
    assert_replay("absent.recording", 1, "absent.recording");
    cr_assert_eq(FOOTING("serve", "--record", daemon_yard()), 1);
    cr_assert(daemon_logged("is not a folder"));
}
