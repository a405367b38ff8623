/* Players among pieces that come and go. */
#include "tests/support/stage.h"
#include "world/collide/query.h"

#define PIECE 9

static void put_box(Id id, Vec3 min, Vec3 max)
{
    Shape box = {SHAPE_BOX, vec3_scale(vec3_sub(max, min), 0.5), .rotation = QUAT_IDENTITY};
    put_object(id, object_of(&box, vec3_add(stage.origin, vec3_lerp(min, max, 0.5)), 0));
}

static void remove_piece(void)
{
    cr_assert(object_remove(stage.world, PIECE, &(Error){0}));
}

static void stand_on_slab(double thickness)
{
    stage.settings.mask = 1;
    stage.settings.group = 2;
    add_ground();
    stage_open();
    put_box(PIECE, vec3(-2, 18 - thickness, -2), vec3(2, 18, 2));
    spawn_at(0, 18, 0);
    stage_unshadow();
    wait_ms(3000);
    cr_assert_gt(stage.world->sectors.bytes, 0);
}

static void take_slab_away(int how)
{
    ObjectSpec spec = world_object(stage.world, PIECE)->spec;
    spec.solid = how != 1;
    spec.mask = how == 2 ? 0 : spec.mask;
    spec.position.x += how == 3 ? 9 : 0;
    spec.medium = how == 4 ? MEDIUM_LADDER : MEDIUM_NONE;
    spec.sensor = how == 5;
    spec.position.y -= how == 4 ? 9 : 0;
    spec.position.z += how == 4 ? 9 : 0;
    if (how == 0)
        remove_piece();
    else
        cr_assert(object_set(stage.world, PIECE, &spec, &(Error){0}));
}

SCENARIO(pieces, whatever_takes_a_slab_away_however_thin_who_stood_on_it_falls)
{
    const double thicknesses[] = {0.0005, 0.1, 0.15};
    for (int i = 0; i < 18; i++) {
        stand_on_slab(thicknesses[i % 3]);
        if (i % 2)
            assert_verdict(claim_at(0, 18, 0), VERDICT_ACCEPTED);
        take_slab_away(i / 3);
        wait_ms(5000);
        cr_assert(fabs(player().y) < 0.001, "case %d: it is at %f", i, player().y);
    }
}

SCENARIO(pieces, claims_to_stand_still_hold_up_a_late_player_but_no_other)
{
    stand_on_slab(0.1);
    for (int row = 0; row < 60; row++)
        assert_verdict(claim_at(0, 18, 0), VERDICT_ACCEPTED);
    remove_piece();
    int stood = 0;
    while (stood < 100 && claim_at(0, 18, 0) == VERDICT_ACCEPTED)
        stood++;
    /* For its lag, and then for as long as a jump would keep it that high. */
    cr_assert(stood >= 24 && stood < 32, "it stood for %d rows", stood);
}

SCENARIO(pieces, a_new_wall_stops_the_very_next_row_and_is_named)
{
    stand_on_slab(0.1);
    assert_verdict(claim_at(0.2, 18, 0), VERDICT_ACCEPTED);
    put_box(10, vec3(0.52, 18, -2), vec3(0.6, 21, 2));
    for (int cached = 0; cached < 2; cached++) {
        assert_verdict(claim_at(0.4, 18, 0), VERDICT_ENVELOPE);
        cr_assert_eq(stage.last_event[EVENT_CORRECTION].other, 10);
        wait_ms(4000);
    }
}

SCENARIO(pieces, a_free_place_on_stairs_has_its_feet_clear_of_the_risers)
{
    add_ground();
    for (int i = 0; i < 8; i++)
        add_box(vec3(0.3 * i, 0, -2), vec3(3, 0.18 * (i + 1), 2));
    stage_open();
    for (int i = 0; i < 40; i++) {
        FreeSearch search = {.position = on_stage(0.031 * i + 0.3, 0.018 * i + 0.2, 0),
                             .within = 2};
        FreePlace place;
        cr_assert(query_free(stage.world, &search, &stage.settings, &place, &(Error){0}));
        Vec3 feet = vec3_sub(place.position, stage.origin);
        double riser = 0.3 * round(feet.y / 0.18);
        cr_assert(place.found && riser - feet.x > 0.08, "%f m from a riser", riser - feet.x);
    }
}
