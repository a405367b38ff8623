#include <math.h>
#include <signal.h>

#include "footing_client.h"
#include "tests/support/wire.h"

#define CALL(method, ...) wire_call(wire, method, "{'world': 'track', " __VA_ARGS__)
#define FAILS(method, ...) wire_fail(wire, method, "{'world': 'track', " __VA_ARGS__)

static Wire *wire;
static int seq;

static void serve(void)
{
    SERVE(daemon_file("track.json", NULL), "--clock", "manual", "--data-dir",
          daemon_file("data", NULL));
    wire = wire_open(served.rpc);
}

/* With Z up: a plain, a slope of 1 in 4 from x = 20 to 60, and a wall at x = -10. */
static void start(void)
{
    daemon_file("land.obj", "v -99 -99 0\nv 99 -99 0\nv 99 99 0\nv -99 99 0\nf 1 2 3 4\n"
                            "v 20 -9 0\nv 60 -9 10\nv 60 9 10\nv 20 9 0\nf 5 6 7 8\n"
                            "v -10 -50 0\nv -10 50 0\nv -10 50 9\nv -10 -50 9\nf 9 10 11 12\n");
    daemon_file("car.obj",
                "o Car[part=envelope,shape=box]\nv -2 -1 0\nv 2 1 0\nv 2 1 1.5\nf 1 2 3\n");
    daemon_file("track.json", "{'up': 'z', 'level': [{'file': 'land.obj', 'up': 'z'}], 'models': "
                              "{'car': {'file': 'car.obj', 'up': 'z'}}}");
    serve();
    CALL("vehicle.add", "'id': 9, 'model': 'car', 'position': [0, 0, 0]}");
    CALL("vehicle.set",
         "'id': 9, 'medium': 'ground', 'speed': 20, 'acceleration': 8, 'turn_rate': 90}");
}

TestSuite(drivers, .init = start, .fini = daemon_finish);

/* The nose is up by `pitch` radians. */
static const cJSON *drive(int epoch, double x, double z, double pitch)
{
    CALL("world.step", "'ticks': 1}");
    return json_at(CALL("drive", "'rows': [[9, %d, %d, 50, %f, 0, %f, 0, %f, 0, %f]]}", ++seq,
                        epoch, x, z, -sin(pitch / 2), cos(pitch / 2)),
                   "rows.0");
}

Test(drivers, go_uphill_uncorrected)
{
    for (int row = 1; row <= 70; row++) {
        double x = row < 50 ? 0.01 * row * row : row - 25, z = fmax(x - 20, 0) / 4;
        ASSERT_JSON(drive(0, x, z, z > 0 ? atan(0.25) : 0),
                    "[9, %d, 0, %f, 0, %f, 0, 0, null, null, '*']", seq, x, z);
    }
    ASSERT_JSON(CALL("vehicle.get", "'id': 9}"),
                "{'seq': 70, 'violation': 0, 'velocity': [20, 0, '*']}");
}

Test(drivers, are_corrected_told_of_and_counted_as_bodies_are)
{
    wire_call(wire, "subscribe", "{'world': 'track'}");
    ASSERT_JSON(drive(0, 70, 0, 0), "[9, 1, 3, '*', 0, 0, 1, 0, null, '*', [0, 0, 0, 1]]");
    ASSERT_JSON(drive(0, 0, 0, 0), "[9, 2, 5, '*', 0, 0, 1, 0, null, '*', '*']");
    ASSERT_JSON(
        json_at(wire_heard(wire, "events"), "events.0"),
        "{'type': 'correction', 'id': 9, 'rule': 'speed', 'seq': 1, 'claimed': [70, 0, 0]}");
    ASSERT_JSON(drive(1, 0, 500, 0), "[9, 3, 4, '*', 0, 0, 2, 0, null, '*', '*']");
    int epoch = 2;
    for (int row = 0; row < 80; row++)
        epoch = (int)json_number(drive(epoch, -0.005 * row * row, 0, 0), "6");
    const cJSON *car = CALL("vehicle.get", "'id': 9}");
    cr_assert(json_number(car, "position.0") > -8.4 && json_number(car, "violation") > 14);
    ASSERT_JSON(CALL("vehicle.teleport", "'id': 9, 'position': [0, 0, 0]}"), "{'epoch': %d}",
                epoch + 1);
}

Test(drivers, bad_input_changes_nothing_and_is_explained)
{
    ASSERT_JSON(FAILS("vehicle.set", "'id': 9, 'speed': 5, 'turn_rate': -1}"),
                "{'message': 'turn_rate must be'}");
    ASSERT_JSON(FAILS("vehicle.set", "'id': 9, 'medium': 'lava'}"), "{'code': 'invalid'}");
    ASSERT_JSON(FAILS("vehicle.set", "'id': 8, 'speed': 5}"), "{'code': 'not_found'}");
    ASSERT_JSON(
        CALL("drive",
             "'rows': [[8, 1, 0, 50, 0, 0, 0, 0, 0, 0, 1], [9, 1, 0, 50, 0, 0, 0, 0, 0, 0, 0], "
             "[9, 1, 0, 50, 0, 0, 0], 7, [9, 1, 4, 50, 0, 0, 0, 0, 0, 0, 1]]}"),
        "{'invalid': 'rows[1], for vehicle 9: qx'}");
    ASSERT_JSON(CALL("vehicle.get", "'id': 9}"),
                "{'speed': 20, 'seq': 0, 'epoch': 0, 'position': [0, 0, 0]}");
}

Test(drivers, keep_their_settings_through_a_kill)
{
    drive(0, 70, 0, 0);
    CALL("vehicle.set", "'id': 9, 'medium': 'air', 'observe': false, 'lag_ms': 400}");
    daemon_signal(SIGKILL);
    serve();
    const cJSON *car = CALL("vehicle.get", "'id': 9}");
    ASSERT_JSON(car, "{'medium': 'air', 'speed': 20, 'acceleration': 8, 'turn_rate': 90, 'lag_ms': "
                     "400, 'epoch': 1}");
    /* Its client may hold a later epoch than was saved. */
    cr_assert_eq(json_number(drive(3, json_number(car, "position.0"), 1, 0), "2"), 0);
}

Test(drivers, go_on_at_their_speed_after_a_restart)
{
    for (int row = 1; row < 50; row++)
        drive(0, 0.01 * row * row - 0.01, fmax(0.01 * row * row - 20.01, 0) / 4, 0);
    daemon_signal(SIGTERM);
    serve();
    for (int x = 25; x < 58; x++)
        cr_assert_eq(json_number(drive(0, x, (x - 20) / 4.0, atan(0.25)), "2"), 0, "at %d", x);
    cr_assert_eq(json_number(drive(0, 70, 10, 0), "2"), 3);
}

static void note_result(void *context, FootingStatus status, int64_t tick,
                        const FootingDriveResult *results, size_t count)
{
    (void)tick;
    cr_assert(status == FOOTING_OK && count == 1);
    *(FootingDriveResult *)context = results[0];
}

Test(drivers, are_sent_by_the_c_client)
{
    FootingClient *client = footing_client_create();
    cr_assert_eq(footing_client_connect(client, served.rpc), FOOTING_OK);
    FootingDriveRow rows[] = {{9, 1, 0, 50, {0.1, 0, 0}, {0, 0, 0.1, 2}},
                              {9, 2, 0, 50, {70, 0, 0}, {0, 0, 0, 1}}};
    FootingDriveResult first, second;
    cr_assert_eq(footing_client_send_drive(client, "track", rows, 1, note_result, &first),
                 FOOTING_OK);
    cr_assert_eq(footing_client_drive(client, "track", rows + 1, 1, &second), FOOTING_OK);
    cr_assert(first.row.position[0] == 0.1 && fabs(first.rotation[2] - 0.05) < 1e-3);
    cr_assert(second.row.verdict == FOOTING_VERDICT_TOO_FAST && second.row.epoch == 1 &&
              second.row.has_velocity);
    footing_client_close(client);
}
