#include "tests/support/ferry.h"

Frame *ferry;
Vec3 ferry_velocity;
double ferry_spin;
static double sailed; /* seconds */

void ferry_launch(double ground_y, double ground_to, Vec3 position)
{
    house_floor("room=deck", 1, -10, 10, -4, 4);
    house_edge("door", vec3(-3, 1, -4), vec3(3, 1, -4));
    house_edge("open", vec3(-10, 1, -4), vec3(-10, 1, 4));
    house_open(false, ground_y, ground_to);
    Error error;
    ferry =
        frame_add(stage.world, HOUSE, FRAME_VEHICLE, &world_level(stage.world)->models.items[0],
                  &stage.world->ground, vec3_add(stage.origin, position), QUAT_IDENTITY, &error);
    cr_assert(ferry, "%s", error.message);
}

void ferry_sail(void)
{
    wait_ms(ROW_MS);
    sailed += ROW_MS / 1000;
    frame_move(stage.world, ferry,
               vec3_add(ferry->local.origin, vec3_scale(ferry_velocity, ROW_MS / 1000)),
               quat_from_yaw(ferry_spin * sailed), false);
}

void ferry_board_at(double x, double z)
{
    Error error;
    body_remove(stage.world, PLAYER, &error);
    cr_assert(body_spawn(stage.world, PLAYER, vec3(x, 1, z), HOUSE, &stage.settings, &error), "%s",
              error.message);
    stage.seq = stage.epoch = 0;
}

Verdict ferry_row(bool claims, Vec3 vector, Id parent)
{
    return send_row(claims ? world_move : world_walk,
                    claims && !parent ? vec3_add(stage.origin, vector) : vector, parent, ROW_MS);
}
