#include "atlas/atlas.h"

#include <stdlib.h>

#include "world/collide/raycast.h"

/* In metres. */
#define ABOVE_FEET 0.3
#define DEEPEST_LOOK 1000.0
#define OBJECT_STOREY 2.0
/* Objects that a look passes through, and vehicles that stand on one another. */
#define MOST_PASSED 64
#define MOST_STACKED 4
#define LOOK_WORK 1000000L

bool atlas_make(Atlas *atlas, Level *level)
{
    *atlas = (Atlas){level_hold(level), calloc(level->models.count + 1, sizeof(Storeys)), 0};
    bool ok = atlas->sheets && storeys_of_level(&atlas->sheets[atlas->sheet_count++],
                                                &level->ground, level->play_bounds);
    for (size_t i = 0; ok && i < level->models.count; i++)
        ok = storeys_of_model(&atlas->sheets[atlas->sheet_count++], &level->models.items[i].space);
    return ok;
}

void atlas_free(Atlas *atlas)
{
    for (size_t i = 0; i < atlas->sheet_count; i++)
        storeys_free(&atlas->sheets[i]);
    free(atlas->sheets);
    level_release(atlas->level);
}

size_t atlas_sheet_of(const Atlas *atlas, const Frame *frame)
{
    return frame->model ? (size_t)(frame->model - atlas->level->models.items) + 1 : 0;
}

static RayHit look_down(const World *world, Vec3 from, Id ignored)
{
    Ray ray = {.from = from,
               .to = vec3_raised(from, -DEEPEST_LOOK),
               .faces = FACE_BLOCKS_MOVE,
               .filter = {.mask = UINT16_MAX, .ignore = {&ignored, ignored != 0}}};
    return raycast(world, &ray, CAST_FOR_GROUND, &(long){LOOK_WORK});
}

/* Passes down through objects, counting a storey for each that has room under it. `hit` becomes
 * the floor that they all stand over. `top` is the height of the last floor that counted. */
static int storeys_of_objects(const World *world, RayHit *hit, double top)
{
    int count = 0;
    for (int passed = 0; hit->hit; passed++) {
        if (top - hit->position.y >= OBJECT_STOREY) {
            count++;
            top = hit->position.y;
        }
        if (!world_object(world, hit->id) || passed == MOST_PASSED)
            break;
        *hit = look_down(world, vec3_raised(hit->position, -0.01), hit->id);
    }
    return count;
}

static int storey_within(const Atlas *atlas, const Frame *frame, Vec3 point)
{
    const Frame *owner = frame->kind == FRAME_ELEVATOR ? frame->parent : frame;
    const Storeys *storeys = &atlas->sheets[atlas_sheet_of(atlas, owner)];
    Vec3 local = owner->parent ? pose_unapply(&owner->pose, point) : point;
    return frame == owner ? storey_under(storeys, vec3_raised(local, ABOVE_FEET))
                          : storey_near_height(storeys, local.y);
}

/* NULL unless it is a vehicle, or the elevator of one. */
static const Frame *vehicle_of(const Frame *frame)
{
    frame = frame->kind == FRAME_ELEVATOR ? frame->parent : frame;
    return frame->kind == FRAME_VEHICLE ? frame : NULL;
}

/* With `is_floor`, what is there is a floor itself, and not in the air over one. */
static int storey_of(const Atlas *atlas, const World *world, Vec3 point, Id self, bool is_floor)
{
    int storey = 0;
    for (int stacked = 0; stacked < MOST_STACKED; stacked++) {
        RayHit hit = look_down(world, vec3_raised(point, ABOVE_FEET), self);
        storey += storeys_of_objects(world, &hit, is_floor ? point.y : hit.position.y);
        if (!hit.hit)
            break;
        const Frame *frame = frame_find(world, hit.id);
        frame = frame ? frame : &world->ground;
        storey += storey_within(atlas, frame, hit.position);
        const Frame *vehicle = vehicle_of(frame);
        if (!vehicle)
            break;
        point = vehicle->pose.origin;
        self = vehicle->id;
        is_floor = false;
    }
    return storey;
}

int atlas_storey_at(const Atlas *atlas, const World *world, Vec3 feet)
{
    return storey_of(atlas, world, feet, 0, false);
}

/* Its centre may be beyond the edge of the floor that it stands on, which then says more. */
int atlas_storey_of_body(const Atlas *atlas, const World *world, const Body *body)
{
    const Movement *move = &body->move;
    Vec3 feet = frame_to_world(move->frame, move->feet);
    const Frame *frame = frame_of_surface(world, move->surface);
    if (move->stance == STANCE_GROUND && move->surface && frame &&
        (frame->kind == FRAME_GROUND || frame->kind == FRAME_BUILDING)) {
        const FloorGraph *floors = &atlas->sheets[atlas_sheet_of(atlas, frame)].floors;
        const uint32_t *pieces = &floors->first_pieces[(uint32_t)move->surface];
        const FloorPiece *piece = &floors->pieces.items[pieces[0]];
        double height = feet.y - (frame->parent ? frame->pose.origin.y : 0);
        if (pieces[1] == pieces[0] + 1 && piece->area > 0 &&
            height > piece->bounds.min.y - ABOVE_FEET && height < piece->bounds.max.y + ABOVE_FEET)
            return piece->storey;
    }
    return atlas_storey_at(atlas, world, feet);
}

int atlas_storey_of_object(const Atlas *atlas, const World *world, const Object *object)
{
    Box box = object->bounds;
    Vec3 foot = vec2_at(vec2_of(vec3_lerp(box.min, box.max, 0.5)),
                        lesser(box.max.y, box.min.y + ABOVE_FEET));
    return storey_of(atlas, world, frame_to_world(object->frame, foot), object->id,
                     object_blocks(object, FACE_BLOCKS_MOVE));
}

int atlas_storey_of_frame(const Atlas *atlas, const World *world, const Frame *frame)
{
    const Frame *vehicle = vehicle_of(frame);
    return (vehicle ? storey_of(atlas, world, vehicle->pose.origin, vehicle->id, false) : 0) +
           (frame->kind == FRAME_ELEVATOR ? storey_within(atlas, frame, frame->pose.origin) : 0);
}
