/* The oracle's view of what never changes: the land, the harbour, the manifest's buildings and a
 * ferry's interior. */
#include "bake/bake.h"
#include "tests/soak/soak.h"
#include "tests/support/faces.h"

/* After a longer stall, one step may hold a fall and a walk, and its chord is not its path. */
#define LONGEST_STEP_SECONDS 1.0

/* Stairs may lead down through the land here: in the fixed inn, and in the hill plots. */
static const Box CELLARS[] = {{{20, -4, 3}, {33, 2, 13}}, {{-38, -4, -18}, {-10, 2, -4}}};

typedef ARRAY(Triangle) Triangles;

static void add_faces(Triangles *faces, const Space *space, Pose pose)
{
    for (size_t i = 0; i < space_face_count(space); i++) {
        Triangle face = space_face(space, i);
        face.a = pose_apply(&pose, face.a);
        face.b = pose_apply(&pose, face.b);
        face.c = pose_apply(&pose, face.c);
        if (!(face.flags & FACE_OUTER))
            cr_assert(ARRAY_PUSH(faces, face));
    }
}

void walls_load(void)
{
    Error error;
    Level *level = level_load(DEMO, &(LevelOptions){0}, &error);
    cr_assert(level, "%s", error.message);
    Triangles faces = {0};
    add_faces(&faces, &level->ground, pose_make(vec3(0, 0, 0), (Quat){0, 0, 0, 1}));
    soak.land = oracle_create(faces.items, faces.count);
    faces.count = 0;
    for (size_t i = 0; i < level->buildings.count; i++) {
        const FixedBuilding *building = &level->buildings.items[i];
        add_faces(&faces, &level->models.items[building->model].space,
                  pose_make(building->position, building->rotation));
    }
    soak.buildings = oracle_create(faces.items, faces.count);
    faces.count = 0;
    const Model *ferry = level_model(level, "ferry", strlen("ferry"), &error);
    cr_assert(ferry, "%s", error.message);
    add_faces(&faces, &ferry->space, pose_make(vec3(0, 0, 0), QUAT_IDENTITY));
    soak.ferry = oracle_create(faces.items, faces.count);
    free(faces.items);
    level_release(level);
}

void walls_free(void)
{
    oracle_free(soak.land);
    oracle_free(soak.buildings);
    oracle_free(soak.ferry);
}

static bool is_at_a_cellar(Vec3 from, Vec3 to)
{
    Box step = box_between(from, to);
    for (size_t i = 0; i < COUNT_OF(CELLARS); i++)
        if (box_overlaps(&step, &CELLARS[i]))
            return true;
    return false;
}

void walls_follow(Thing *body, Vec3 position, Id parent, Vec3 local, bool by_tick)
{
    cr_assert(!body->owes_a_push,
              "round %ld: a tick took body %" PRId64 " through a wall, to " VECTOR, soak.round,
              body->id, XYZ(body->position));
    Vec3 from = vec3_raised(body->position, body->height / 2);
    Vec3 to = vec3_raised(position, body->height / 2);
    bool is_step =
        vec3_distance(from, to) > 0 && soak_seconds() - body->heard_at < LONGEST_STEP_SECONDS;
    bool is_clear_aboard = parent <= 0 || parent != body->parent ||
                           oracle_crossing(soak.ferry, vec3_raised(body->local, body->height / 2),
                                           vec3_raised(local, body->height / 2)) == ORACLE_CLEAR;
    body->position = position;
    body->local = local;
    body->parent = parent;
    if (!is_step)
        return;
    soak.tally.moves_traced++;
    bool is_clear =
        is_clear_aboard && oracle_crossing(soak.buildings, from, to) == ORACLE_CLEAR &&
        (is_at_a_cellar(from, to) || oracle_crossing(soak.land, from, to) == ORACLE_CLEAR);
    body->owes_a_push = !is_clear && by_tick;
    cr_assert(is_clear || by_tick,
              "round %ld: the centre of body %" PRId64 ", of role %d and %g m high, went through a "
              "wall from " VECTOR " to " VECTOR,
              soak.round, body->id, body->role, body->height, XYZ(from), XYZ(to));
}
