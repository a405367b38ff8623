/* Hostile rows in and round buildings, whose walls the oracle knows only as coordinates. */
#include "tests/support/hostile.h"
#include "tests/support/siege.h"
#include "world/frame/building.h"

#define ROWS_PER_LIFE 40
#define LIVES_PER_SITE 25

static Random dice;

static void begin_life(const Pose *pose)
{
    Error error;
    siege_choose_body(&dice);
    body_remove(stage.world, PLAYER, &error);
    Vec3 at;
    do {
        at = manor_spot(random_bits(&dice));
        at = random_below(&dice, 2)
                 ? vec3_add(at, siege_scatter(&dice, 0.6, 0, 0))
                 : vec3_add(vec2_at(vec2_of(at), 0), siege_scatter(&dice, 5, 0, 0));
    } while (manor_excludes(vec3_raised(at, 0.1)) ||
             !body_spawn(stage.world, PLAYER, pose_apply(pose, at), 0, &stage.settings, &error));
    stage.epoch = 0;
}

/* Half are walks, and the rest claims: short ones that press on, and some that leap. */
static Verdict attack(Vec3 heading)
{
    BodyView view = player_view();
    bool walks = random_below(&dice, 2), leaps = !walks && random_below(&dice, 4) == 0;
    double ms = leaps ? 1000 : ROW_MS, jump = stage.settings.jump_speed;
    Vec3 velocity = vec3_add(heading, siege_scatter(&dice, 1, 0, 0));
    velocity.y = random_below(&dice, 3) ? 0 : random_between(&dice, walks ? 0 : -jump, jump);
    Vec3 claim =
        vec3_add(view.position, vec3_scale(velocity, ms / 1000 * random_between(&dice, 0.3, 1)));
    world_set_clock(stage.world, world_clock(stage.world) + ms);
    return send_row(walks ? world_walk : world_move, walks ? velocity : claim, 0, ms);
}

static Vec3 centre_in(const Pose *pose)
{
    return vec3_raised(pose_unapply(pose, player_view().position), stage.settings.height / 2);
}

/* For a flyer, only the part of its way that is under the roof counts. */
static bool trespasses(Vec3 from, Vec3 to)
{
    double roof = stage.settings.fly ? MANOR_ROOF : INFINITY;
    if (from.y > roof && to.y > roof)
        return false;
    Vec3 at_roof = vec3_lerp(from, to, clamp((roof - from.y) / (to.y - from.y), 0, 1));
    return manor_crosses(from.y > roof ? at_roof : from, to.y > roof ? at_roof : to) ||
           (to.y <= roof && manor_excludes(to));
}

static size_t live(const Pose *pose, size_t *stopped)
{
    Vec3 heading = {0};
    begin_life(pose);
    for (int row = 0; row < ROWS_PER_LIFE; row++) {
        Vec3 from = centre_in(pose);
        if (row % 10 == 0) {
            heading = vec2_at(
                vec2_of(vec3_sub(
                    vec3_add(manor_spot(random_bits(&dice)), siege_scatter(&dice, 3, 0, 0)), from)),
                0);
            heading = pose_turn(pose, vec3_scale(heading, 4 / vec3_length(heading)));
        }
        Verdict verdict = attack(heading);
        *stopped += verdict == VERDICT_WALL;
        Vec3 to = centre_in(pose);
        if (!trespasses(from, to))
            continue;
        cr_log_error("row %ld, verdict %d: the centre went from (%.4f, %.4f, %.4f) to (%.4f, %.4f, "
                     "%.4f); radius %.3f, height %.3f, jump %g, fly %d",
                     (long)stage.seq, verdict, from.x, from.y, from.z, to.x, to.y, to.z,
                     stage.settings.radius, stage.settings.height, stage.settings.jump_speed,
                     stage.settings.fly);
        return 1;
    }
    return 0;
}

Test(hostile, only_a_flyer_lands_on_a_building_or_clears_its_walls, .fini = stage_end)
{
    size_t rows = hostile_rows(), crossings = 0, stopped = 0;
    dice.state = hostile_seed();
    stage_begin(vec3(3000, 40, -2000));
    manor_open(false);
    while ((size_t)stage.seq < rows) {
        Error error;
        Vec3 position = siege_scatter(&dice, 20, 0, 0);
        double yaw = random_between(&dice, 0, 360);
        cr_assert(manor_place(HOUSE, position, yaw, &error), "%s", error.message);
        Pose pose = pose_make(vec3_add(stage.origin, position), quat_from_yaw(yaw));
        for (int life = 0; life < LIVES_PER_SITE; life++)
            crossings += live(&pose, &stopped);
        cr_assert(body_remove(stage.world, PLAYER, &error) &&
                  building_remove(stage.world, HOUSE, &error));
    }
    siege_report("buildings", rows, crossings, stopped);
}

Test(oracle, knows_a_buildings_walls_by_storey_and_its_outline_at_any_height)
{
    cr_expect(!manor_crosses(vec3(-1, 1, 0), vec3(1, 1, 0)) &&
              manor_crosses(vec3(-1, 1, 2), vec3(1, 1, 2)));
    cr_expect(manor_crosses(vec3(-1, 90, 0), vec3(1, 90, 0)) &&
              manor_crosses(vec3(3, 1, 0), vec3(5, 1, 0)));
    cr_expect(manor_crosses(vec3(6, 4, 2), vec3(6, 4, 4)) &&
              !manor_crosses(vec3(6, 1, 2), vec3(6, 1, 4)));
    cr_expect(manor_excludes(vec3(6, 6, 0)) && !manor_excludes(vec3(6, 60, 4)) &&
              !manor_excludes(vec3(6, -2, 0)));
}
