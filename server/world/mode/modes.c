#include "world/mode/modes.h"

#include "world/claim/claim.h"
#include "world/claim/sweep.h"
#include "world/collide/trace_frames.h"
#include "world/state/types.h"

/* Walkways are sought this far beyond a body, and along this much of its row, in metres. */
#define NEAR 0.6
#define LONGEST_LOOK 8.0

static const struct {
    const char *name;
    int rank; /* of two that are near, the higher has the body */
    Verdict (*run)(World *, Body *, const Row *, double, RowRule *, const Walkway *);
} KINDS[WALKWAY_KIND_COUNT] = {
    [WALKWAY_STAIRS] = {"stairs", 1, stairs_row},
    [WALKWAY_LADDER] = {"ladder", 2, ladder_row},
    /* Its car is a frame, in which a body moves as anywhere. */
    [WALKWAY_ELEVATOR] = {"elevator", 0, NULL},
};

const char *walkway_name(WalkwayKind kind)
{
    return KINDS[kind].name;
}

typedef struct {
    const Body *body;
    Walkway found;
    int rank;
} Search;

static bool find_ladder(const Frame *of, const Frame *viewer, uint32_t surface, Vec3 feet,
                        Ladder *found)
{
    Pose inverse = pose_inverse(&viewer->pose), pose = pose_compose(&inverse, &of->pose);
    double nearest = INFINITY;
    for (size_t i = 0; of->model && i < of->model->ladders.count; i++) {
        Ladder ladder = of->model->ladders.items[i];
        ladder.foot = pose_apply(&pose, ladder.foot);
        ladder.top = pose_apply(&pose, ladder.top);
        ladder.out = vec2_of(pose_turn(&pose, vec2_at(ladder.out, 0)));
        double distance = vec3_distance(
            feet, vec2_at(vec2_of(ladder.foot), clamp(feet.y, ladder.foot.y, ladder.top.y)));
        if (ladder.surface == surface && distance < nearest) {
            nearest = distance;
            *found = ladder;
        }
    }
    return nearest < INFINITY;
}

static bool visit(void *context, const Triangle *triangle, const Frame *of)
{
    Search *search = context;
    if (!(triangle->flags & FACE_WALKWAY) || triangle->surface == 0)
        return true;
    const Surface *surface = &of->space->plan.surfaces.items[triangle->surface - 1];
    Walkway *found = &search->found;
    SurfaceRef ref = surface_ref(of, triangle->surface);
    if (triangle->flags & FACE_FLOOR)
        found->grade = greater(found->grade, triangle->lean / greater(triangle->normal.y, 0.01));
    /* The one that it is on counts before another of the same kind. */
    int rank = 2 * KINDS[surface->walkway].rank + (ref == search->body->surface);
    if (rank <= search->rank || !KINDS[surface->walkway].run ||
        (surface->walkway == WALKWAY_LADDER &&
         !find_ladder(of, search->body->frame, triangle->surface, search->body->feet,
                      &found->ladder)))
        return true;
    found->ref = ref;
    found->surface = surface;
    search->rank = rank;
    return true;
}

Verdict walkway_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule)
{
    Vec3 step = rule == claim_row ? vec3_sub(row->vector, body->feet)
                                  : vec2_at(vec2_scale(vec2_of(row->vector), seconds), 0);
    Box box = body_bounds(body);
    step = vec3_scale(step, LONGEST_LOOK / greater(vec3_length(step), LONGEST_LOOK));
    box = box_grown(box_union(box, (Box){vec3_add(box.min, step), vec3_add(box.max, step)}), NEAR);
    Search search = {.body = body};
    long work = SIGHT_WORK;
    if (body->frame->parent || !frames_are_away(world, body->frame, &box))
        frames_scan(&(FrameScan){world, body->frame, &box, visit, &search, &work, NULL, false});
    if (body->stance == STANCE_WALKWAY && search.found.ref != body->surface)
        body->stance = STANCE_AIR;
    if (!search.found.surface || body->profile->settings.fly)
        return rule(world, body, row, seconds);
    return KINDS[search.found.surface->walkway].run(world, body, row, seconds, rule, &search.found);
}

Verdict walkway_run_as(const Profile *profile, World *world, Body *body, const Row *row,
                       double seconds, RowRule *rule)
{
    Profile *own = body->profile, borrowed = *profile;
    body->profile = &borrowed;
    Verdict verdict = rule(world, body, row, seconds);
    body->profile = own;
    return verdict;
}
