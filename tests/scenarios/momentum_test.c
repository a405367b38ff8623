/* What becomes of the speed that a pad or a knock-back has given, at walls, edges and landings. */
#include "tests/support/stage.h"

#define PAD 31
#define FRAME (1.0 / 60)

static void begin(void)
{
    stage.settings = settings_default();
    stage_open();
}

static void put_pad(Id id, double x, Vec3 launch)
{
    ObjectSpec spec = box_at(vec3(x, -0.05, 0), vec3(0.3, 0.05, 0.3));
    spec.launch = launch;
    put_object(id, spec);
}

static void knock_back(Vec3 velocity, bool enforce)
{
    cr_assert(
        body_impulse(stage.world, PLAYER, &(ImpulseSpec){velocity, 0, 0, enforce}, &(Error){0}));
}

/* Throws a new player from the origin by a pad, or else by that many knock-backs together. */
static void throw_by(int knocks, Vec3 velocity)
{
    begin();
    if (knocks == 0)
        put_pad(PAD, 0, velocity);
    spawn_at(0, 0, 0);
    for (int i = 0; i < knocks; i++)
        knock_back(vec3_scale(velocity, 1.0 / knocks), false);
}

static void claim_frame(int frame, Vec3 feet)
{
    if (frame % 3 == 0)
        assert_verdict(claim_at(feet.x, feet.y, feet.z), VERDICT_ACCEPTED);
}

SCENARIO(momentum, past_a_wall_it_is_whole_again_or_goes_on_as_the_wall_left_it)
{
    add_ground();
    add_wall(vec2(0, 2), vec2(5, 2), 0, 30);
    for (int knocks = 0; knocks <= 2; knocks++)
        for (int is_clipped = 0; is_clipped < 2; is_clipped++) {
            Vec3 velocity = {10, 8, 14}, feet = {0, 0, 0};
            throw_by(knocks, velocity);
            for (int frame = 1; frame < 90; frame++) {
                velocity.y -= 10 * FRAME;
                feet = vec3_add(feet, vec3_scale(velocity, FRAME));
                if (feet.x < 5.4 && feet.z > 1.6) {
                    feet.z = 1.6;
                    velocity.z = is_clipped ? 0 : velocity.z;
                }
                /* From the wall's end it runs on at its own speed as well. */
                feet.x += feet.x > 5.4 ? 5 * FRAME : 0;
                claim_frame(frame, feet);
            }
        }
}

SCENARIO(momentum, a_wall_neither_speeds_it_up_nor_turns_it_back)
{
    add_ground();
    add_wall(vec2(-90, 2), vec2(90, 2), 0, 30);
    const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, -1}};
    for (int knocks = 0; knocks <= 2; knocks++)
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            throw_by(knocks, vec3(10, 8, 14));
            Vec3 start = {0, 0, 0};
            for (int row = 1; row <= 28; row++) {
                double time = 0.05 * row, y = (8 - 5 * time) * time;
                Vec3 feet = row <= 8 ? vec3(10 * time, y, lesser(14 * time, 1.6))
                                     : vec3_add(player(), vec3_scale(ways[i], 1.5));
                claim_at(feet.x, y, feet.z);
                start = row == 8 ? player() : start;
            }
            double gone = vec3_dot(vec3_sub(player(), start), ways[i]);
            cr_assert(gone < 1.02 * (i ? 5 : 15) + 1.5, "%g m along way %zu", gone, i);
        }
}

SCENARIO(momentum, a_flight_that_skims_an_edge_on_its_way_up_keeps_it)
{
    const Vec3 ways[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
    add_ground();
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        /* The jump clears a post by a few centimetres at that time. */
        double skims = 0.15 + 0.05 * (double)i;
        Vec3 post = vec3_scale(ways[i], 13 * skims);
        add_box(vec3_sub(post, vec3(0.15, 0, 0.15)),
                vec3_add(post, vec3(0.15, 5 * skims * (1 - skims) - 0.04, 0.15)));
        for (int knocks = 0; knocks <= 1; knocks++) {
            throw_by(knocks, vec3_scale(ways[i], 8));
            for (int frame = 1; frame < 60; frame++) {
                double time = frame * FRAME;
                claim_frame(frame,
                            vec3_raised(vec3_scale(ways[i], 13 * time), 5 * time * (1 - time)));
            }
        }
    }
}

SCENARIO(momentum, no_hop_keeps_it_after_a_landing)
{
    add_ground();
    for (int knocks = 0; knocks <= 1; knocks++)
        for (int creeps = 0; creeps <= 4; creeps++) {
            throw_by(knocks, vec3(12, 5, 0));
            for (int row = 1; row <= 200; row++) {
                /* Between hops it rises slowly, as one who skims an edge does. */
                int phase = row % (20 + creeps);
                double y = phase < 20 ? 5 * 0.05 * phase * (1 - 0.05 * phase) : 0.01 * (phase - 19);
                claim_at(player().x + 0.85, y, 0);
            }
            cr_assert(player().x < 10 * 5.1 + 12 * 2.1, "%g m", player().x);
        }
}

SCENARIO(momentum, no_skimming_up_a_hill_keeps_it)
{
    add_ground();
    add_quad(vec3(1, 0, -9), vec3(1, 0, 9), vec3(401, 80, 9), vec3(401, 80, -9));
    for (int period = 2; period <= 5; period++) {
        throw_by(0, vec3(12, 0, 0));
        for (int row = 1; row <= 200; row++) {
            /* Each landing is higher than the row before it. */
            double x = player().x + 0.8;
            claim_at(x, 0.2 * greater(x - 1, 0) + (row % period == 0 ? 0.3 : 0.15), 0);
        }
        cr_assert(player().x < 10 * 5.1 + 12 * 3, "%g m", player().x);
    }
}

SCENARIO(momentum, a_belt_keeps_nothing_of_what_came_before_it)
{
    add_ground();
    for (int hops = 0; hops <= 1; hops++) {
        throw_by(0, vec3(12, 5, 0));
        ObjectSpec belt = box_at(vec3(103, -0.05, 0), vec3(100, 0.05, 100));
        belt.flow = vec3(0, 0, 2);
        put_object(PAD + 1, belt);
        double x = 0;
        for (int row = 1; row <= 400; row++) {
            /* A hop's rows end just before its landing, and as high just after it. */
            double time = fmod(0.05 * row + 0.025, 1);
            claim_at(player().x + (row < 300 ? 0.2 : 0.6), hops ? 5 * time * (1 - time) + 0.05 : 0,
                     0);
            x = row == 300 ? player().x : x;
        }
        cr_assert(player().x - x < 5 * 5.1 + 1.3, "%g m, hops %d", player().x - x, hops);
    }
}

SCENARIO(momentum, a_weak_pad_that_follows_a_strong_one_throws_for_its_whole_flight)
{
    add_ground();
    for (int weak = 3; weak <= 9; weak += 3) {
        throw_by(0, vec3(10, 5, 0));
        put_pad(PAD + 1, 10, vec3(0, 12, weak));
        for (int row = 1; row < 68; row++) {
            double time = 0.05 * row, since = time - 1;
            Vec3 feet = since <= 0 ? vec3(10 * time, 5 * time * (1 - time), 0)
                                   : vec3(10, (12 - 5 * since) * since, (weak + 5) * since);
            assert_verdict(claim_at(feet.x, feet.y, feet.z), VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(momentum, an_enforced_push_that_is_felt_in_a_fall_ends_as_that_lands)
{
    add_ground();
    for (int up = 0; up <= 6; up += 3)
        for (int given = 30; given <= 57; given += 3)
            for (int late = 1; late <= 12; late += 5) {
                begin();
                spawn_at(0, 0, 0);
                Vec3 feet = {0, 0, 0}, velocity = {0, 5, 0};
                for (int frame = 1; frame <= 200; frame++) {
                    bool stood = feet.y == 0 && frame > 1;
                    if (frame == given + late)
                        velocity = vec3(14, (stood ? 0 : velocity.y) + up, 0);
                    velocity.y -= 10 * FRAME;
                    feet = vec3_add(feet, vec3_scale(velocity, FRAME));
                    if (feet.y <= 0 && (!stood || frame >= given + late + 60))
                        velocity.x = 0;
                    feet.y = greater(feet.y, 0);
                    claim_frame(frame, feet);
                    if (frame == given)
                        knock_back(vec3(14, up, 0), true);
                }
            }
}
