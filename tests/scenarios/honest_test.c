/* What real engines do at crates, steep faces and heightmaps stands. */
#include <png.h>

#include "base/random.h"
#include "tests/scenarios/play.h"
#include "tests/support/level_files.h"

PLAY_SUITE(scenario_honest);

#define CRATE 2

/* Walks up to a crate, and pushes it for 5 s. */
static bool pushes(double mass, double pace, double dt_ms)
{
    play_again();
    Shape box = {.kind = SHAPE_BOX, .half = {0.5, 0.5, 0.5}, .centre = {0, 0.5, 0}};
    ObjectSpec crate = object_of(&box, vec3(1.4, 0, 0), 0);
    crate.mass = mass;
    put_object(CRATE, crate);
    spawn_in(0, vec3(0, 0, 0));
    for (int row = 1; pace * row * dt_ms / 1000 < 0.5 + 5 * pace; row++)
        if (!claim_stands(dt_ms, vec3(pace * row * dt_ms / 1000, 0, 0), 0))
            return false;
    return player_view().violation == 0;
}

/* The most that a crate may be pushed at is `speed` times the body's mass over its own. */
Test(scenario_honest, pushing_a_crate_within_the_documented_pace_stands)
{
    add_ground();
    FOR_EACH (mass, 40, 160, 400)
        FOR_EACH (share, 0.1, 0.4, 0.95)
            FOR_EACH (dt_ms, 16, 50, 100) {
                double pace = share * 5 * lesser(80 / mass, 1);
                cr_expect(pushes(mass, pace, dt_ms), "%g kg at %g m/s in rows of %g ms: %s", mass,
                          pace, dt_ms, last_fault());
            }
}

/* A capsule slides from rest down a face that falls along x to the ground at x = 0. */
static bool slides(double degrees, double z, double friction, double dt_ms)
{
    double sine = sin_degrees(degrees), cosine = cos_degrees(degrees),
           lift = stage.settings.radius * (1 / cosine - 1),
           pull = GRAVITY * (sine - friction * cosine);
    Vec3 top = {-30 * cosine / sine, 30 + lift, z}, down = {cosine, -sine, 0};
    spawn_in(0, top);
    for (int row = 1;; row++) {
        double t = row * dt_ms / 1000;
        Vec3 place = vec3_add(top, vec3_scale(down, pull * t * t / 2));
        if (place.y < lift)
            return true;
        if (!claim_stands(dt_ms, place, 0))
            return false;
    }
}

Test(scenario_honest, the_speed_that_a_slope_gave_is_the_player_s)
{
    add_ground();
    FOR_EACH (degrees, 46, 48, 50, 52, 55, 70) {
        double z = 4 * (degrees - 50), x = -32 * cos_degrees(degrees) / sin_degrees(degrees);
        add_quad(vec3(x, 32, z - 2), vec3(x, 32, z + 2), vec3(0, 0, z + 2), vec3(0, 0, z - 2));
    }
    FOR_EACH (degrees, 46, 48, 50, 52, 55, 70)
        FOR_EACH (friction, 0, 0.3)
            FOR_EACH (dt_ms, 16, 50, 100)
                cr_expect(slides(degrees, 4 * (degrees - 50), friction, dt_ms),
                          "%g°, friction %g, rows of %g ms: %s", degrees, friction, dt_ms,
                          last_fault());
}

#define SIDE 48

typedef struct {
    double cell, height;
    png_byte greys[SIDE][SIDE];
} Bumps;

static void open_bumps(Bumps *bumps, Random *random)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        bumps->greys[i / SIDE][i % SIDE] = (png_byte)random_bits(random);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_GRAY};
    cr_assert(png_image_write_to_file(&image, level_path("bumps.png"), 0, bumps->greys, 0, NULL));
    char text[200];
    snprintf(text, sizeof text, "{'landscape': [{'file': 'bumps.png', 'cell': %g, 'height': %g}]}",
             bumps->cell, bumps->height);
    stage_open_level(level_expect(level_json("bumps.json", text), PLAIN));
}

/* The ground of an engine that splits each cell from its first corner to its last, or across. */
static Vec3 on_bumps(const Bumps *bumps, Vec2 place, bool first_to_last)
{
    int column = (int)(place.x / bumps->cell), row = (int)(place.z / bumps->cell);
    double u = place.x / bumps->cell - column, v = place.z / bumps->cell - row;
    /* The other split is this one in a mirror. */
    int near = first_to_last ? column : column + 1, far = first_to_last ? column + 1 : column;
    u = first_to_last ? u : 1 - u;
    double first = bumps->greys[row][near], last = bumps->greys[row + 1][far],
           corner = u > v ? bumps->greys[row][far] : bumps->greys[row + 1][near];
    double grey = first + (corner - first) * greater(u, v) + (last - corner) * lesser(u, v);
    return vec2_at(place, grey / 255 * bumps->height);
}

/* Walks round a circle at 4 m/s, resting for one second in three. Counts corrections. */
static int roam(const Bumps *bumps, bool first_to_last, double dt_ms)
{
    double middle = bumps->cell * SIDE / 2, radius = 0.7 * middle, angle = 0;
    spawn_in(0, on_bumps(bumps, vec2(middle + radius, middle), first_to_last));
    int corrected = 0;
    for (int row = 1; row <= 400; row++) {
        angle += fmod(row * dt_ms, 3000) < 2000 ? 4 * dt_ms / 1000 / radius : 0;
        Vec2 place = {middle + radius * cos(angle), middle + radius * sin(angle)};
        corrected += !claim_stands(dt_ms, on_bumps(bumps, place, first_to_last), 0);
    }
    return corrected;
}

Test(scenario_honest, either_split_of_a_heightmap_s_cells_stands)
{
    Random random = {5};
    FOR_EACH (cell, 0.5, 1, 2)
        FOR_EACH (roughness, 0.15, 0.3, 0.6) {
            Bumps bumps = {.cell = cell, .height = roughness * cell};
            open_bumps(&bumps, &random);
            FOR_EACH (first_to_last, 0, 1)
                FOR_EACH (dt_ms, 50, 100) {
                    int corrected = roam(&bumps, first_to_last != 0, dt_ms);
                    cr_expect_eq(corrected, 0, "%d corrected; bumps of %g m every %g, split %g",
                                 corrected, bumps.height, cell, first_to_last);
                }
        }
    level_files_remove();
}
