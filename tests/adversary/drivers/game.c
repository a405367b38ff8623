#include "tests/adversary/drivers/game.h"

#include <err.h>

#include "world/world.h"

#define TICK_MS 50

const Frame *driver_game_vehicle(const DriverGame *game, int driver)
{
    return frame_find(game->world, driver + 1);
}

void driver_game_open(DriverGame *game, const Track *track, Level *level, bool observes)
{
    arena_clear();
    arena_enter();
    *game = (DriverGame){.track = track, .world = world_create(level)};
    if (!game->world)
        errx(2, "out of memory");
    world_set_observe(game->world, observes);
    track_populate(track, game->world);
    arena_leave();
    for (int i = 0; i < track_drivers(track); i++) {
        game->race.watches[i] = watch_begin(track, driver_game_vehicle(game, i)->pose);
        game->race.banks[i] = track->settings.bank_ms;
    }
}

static void pass_time(DriverGame *game, double ms)
{
    Race *race = &game->race;
    long first = (long)(race->now_ms / TICK_MS) + 1;
    race->now_ms += ms;
    for (long tick = first; (double)tick * TICK_MS <= race->now_ms; tick++) {
        world_set_clock(game->world, (double)tick * TICK_MS);
        world_tick(game->world);
    }
    world_set_clock(game->world, race->now_ms);
    for (int i = 0; i < 2; i++)
        race->banks[i] = lesser(race->banks[i] + 1.005 * ms, game->track->settings.bank_ms);
}

void driver_game_play(DriverGame *game, const Attempt *attempt)
{
    Race *race = &game->race;
    int driver = attempt->driver;
    arena_enter();
    pass_time(game, attempt->after_ms);
    const Frame *vehicle = driver_game_vehicle(game, driver);
    double ms = clamp(attempt->dt_ms, 0, race->banks[driver]);
    race->banks[driver] -= ms;
    if (attempt->dt_ms >= 0) {
        Pose turned = pose_make(vec3(0, 0, 0), quat_normalized(attempt->rotation));
        Vec3 middle = vec3_add(pose_apply(&vehicle->pose, vec3(0, CAR_HALF.y, 0)), attempt->move),
             position = vec3_sub(middle, vec3_scale(turned.y, CAR_HALF.y));
        DriveRow row = {
            {driver + 1, ++race->seq, vehicle->driver->epoch, attempt->dt_ms, position, 0},
            attempt->rotation};
        race->accepted = world_drive(game->world, &row).row.verdict == VERDICT_ACCEPTED;
        game->rows++;
    }
    arena_leave();
    Watch *watch = &race->watches[driver];
    Vec3 moved = vec3_sub(vehicle->pose.origin, watch->pose.origin);
    race->velocities[driver] = vec3_scale(
        vec3_add(vec3_scale(race->velocities[driver], 0.1), moved), 1 / (0.1 + ms / 1000));
    watch_look(watch, game->track, vehicle->pose, race->now_ms / 1000, ms / 1000);
}
