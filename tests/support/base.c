#include "tests/support/base.h"

#include <stdlib.h>

#include "tests/support/faces.h"

#define ROOM 3.0
#define STOREYS 3
#define SLAB 0.2
#define WALL (ROOM - SLAB)

static Shape box(Vec3 min, Vec3 max)
{
    return (Shape){SHAPE_BOX, vec3_scale(vec3_sub(max, min), 0.5), vec3_lerp(min, max, 0.5),
                   .rotation = QUAT_IDENTITY};
}

static BasePiece one_box(Vec3 min, Vec3 max)
{
    return (BasePiece){{box(min, max)}, .count = 1};
}

static BasePiece doorway(void)
{
    return (BasePiece){{box(vec3(-1.5, 0, -0.1), vec3(-0.6, WALL, 0.1)),
                        box(vec3(0.6, 0, -0.1), vec3(1.5, WALL, 0.1)),
                        box(vec3(-0.6, 2.2, -0.1), vec3(0.6, WALL, 0.1))},
                       .count = 3};
}

static BasePiece stairs(void)
{
    BasePiece piece = {.count = BASE_STEPS};
    double step = ROOM / BASE_STEPS;
    for (int i = 0; i < BASE_STEPS; i++)
        piece.boxes[i] = box(vec3(step * i - 1.5, step * i, -0.7),
                             vec3(step * (i + 1) - 1.5, step * (i + 1), 0.7));
    return piece;
}

static BasePiece ramp(void)
{
    BasePiece piece = one_box(vec3(-1.3, 0.4, -0.7), vec3(1.3, 0.5, 0.7));
    piece.boxes->rotation = quat_normalized((Quat){0, 0, 0.2, 1});
    return piece;
}

static bool put(Base *base, BasePiece piece, Vec3 at, double base_yaw, double yaw)
{
    piece.position = pose_apply(&base->pose, at);
    piece.rotation = quat_from_yaw(base_yaw + yaw);
    return ARRAY_PUSH(&base->pieces, piece);
}

/* A room over stairs has no floor. */
static bool put_rooms(Base *base, Random *dice, Vec3 at, double yaw)
{
    bool ok = true, has_stairs = false;
    for (int storey = 0; ok && storey < STOREYS; storey++, at.y += ROOM) {
        ok = has_stairs ||
             put(base, one_box(vec3(-1.5, -SLAB, -1.5), vec3(1.5, 0, 1.5)), at, yaw, 0);
        uint64_t furniture = has_stairs ? 2 : random_below(dice, 12);
        has_stairs = furniture == 0;
        if (ok && furniture < 2)
            ok = put(base, has_stairs ? stairs() : ramp(), at, yaw,
                     90.0 * (double)random_below(dice, 4));
        for (int side = 0; ok && side < 2; side++) {
            uint64_t kind = random_below(dice, 16);
            ok =
                kind == 0 ||
                put(base, kind < 8 ? doorway() : one_box(vec3(-1.5, 0, -0.1), vec3(1.5, WALL, 0.1)),
                    vec3_add(at, side ? vec3(-1.5, 0, 0) : vec3(0, 0, -1.5)), yaw, 90.0 * side);
        }
    }
    return ok;
}

Base base_make(uint64_t seed, int side, double yaw)
{
    Random dice = {seed};
    Base base = {.side = side, .pose = pose_make(vec3(-7, SLAB, -5), quat_from_yaw(yaw))};
    bool ok = true;
    for (int x = 0; x < side; x++)
        for (int z = 0; ok && z < side; z++)
            ok = put_rooms(&base, &dice, vec3(ROOM * x, 0, ROOM * z), yaw);
    base.pieces.count *= ok;
    return base;
}

ObjectSpec base_object(BasePiece *piece)
{
    ObjectSpec spec = object_defaults();
    spec.envelope = (Envelope){piece->boxes, piece->count, piece->count};
    spec.position = piece->position;
    spec.rotation = piece->rotation;
    return spec;
}

/* Each face is split as a box's is in play. */
static Vec3 *put_corners(Vec3 *corners, const Convex *convex)
{
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}},
                     halves[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 36; i++) {
        int c = faces[i / 6][halves[i % 6]];
        *corners++ = pose_apply(
            &convex->pose,
            vec3_times(convex->half, vec3(c & 1 ? 1 : -1, c & 2 ? 1 : -1, c & 4 ? 1 : -1)));
    }
    return corners;
}

Level *base_bake(Base *base, size_t count, Error *error)
{
    static const Vec3 plain[6] = {{-100, 0, -100}, {-100, 0, 100}, {100, 0, 100},
                                  {-100, 0, -100}, {100, 0, 100},  {100, 0, -100}};
    Vec3 *corners = calloc(6 + count * BASE_STEPS * 36, sizeof *corners), *end = corners;
    if (!corners && !FAIL_MEMORY(error))
        return NULL;
    for (int i = 0; i < 6; i++)
        *end++ = plain[i];
    for (const BasePiece *piece = base->pieces.items; piece < base->pieces.items + count; piece++) {
        Pose pose = pose_make(piece->position, piece->rotation);
        for (size_t i = 0; i < piece->count; i++) {
            Convex convex = shape_place(&piece->boxes[i], &pose);
            end = put_corners(end, &convex);
        }
    }
    Level *level = level_bake_triangles(corners, (size_t)(end - corners) / 3, DEFAULT_GRAVITY,
                                        DEFAULT_SLOPE_LIMIT, error);
    free(corners);
    return level;
}

Vec3 base_any_place(const Base *base, Random *dice)
{
    double x = ROOM * (double)random_below(dice, (uint64_t)base->side) +
               random_between(dice, -1, 1),
           z = ROOM * (double)random_below(dice, (uint64_t)base->side) +
               random_between(dice, -1, 1);
    return pose_apply(&base->pose, vec3(x, ROOM * (double)random_below(dice, STOREYS), z));
}
