#include "world/mode/modes.h"

#include "world/claim/enforce.h"
#include "world/collide/trace_frames.h"
#include "world/mode/object_ladder.h"

/* Walkways are sought along this much of a row, in metres. */
#define LONGEST_LOOK 8.0

/* In order: the first that takes a row has it. One that none takes is on foot. */
static const Mode *const MODES[] = {&FLY_MODE, &SWIM_MODE, &LADDER_MODE, NULL};

/* Of two walkways that are near, the higher has the body. An elevator's car is a frame, in which a
 * body moves as anywhere. */
static const int RANKS[WALKWAY_KIND_COUNT] = {[WALKWAY_STAIRS] = 1, [WALKWAY_LADDER] = 2};

typedef struct {
    const Movement *move;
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
    if (triangle->surface == 0)
        return true;
    const Surface *surface = &of->space->plan.surfaces.items[triangle->surface - 1];
    Walkway *found = &search->found;
    SurfaceRef ref = surface_ref(of, triangle->surface);
    if (triangle->flags & FACE_FLOOR)
        found->grade = greater(found->grade, triangle->lean / greater(triangle->normal.y, 0.01));
    /* The one that it is on counts before another of the same kind. */
    int rank = 2 * RANKS[surface->walkway] + (ref == search->move->surface);
    if (rank <= search->rank || RANKS[surface->walkway] == 0 ||
        (surface->walkway == WALKWAY_LADDER &&
         !find_ladder(of, search->move->frame, triangle->surface, search->move->feet,
                      &found->ladder)))
        return true;
    found->ref = ref;
    found->kind = surface->walkway;
    found->speed = surface->speed;
    search->rank = rank;
    return true;
}

static Walkway find_walkway(const Draft *draft, RowKind kind)
{
    const Movement *move = &draft->move;
    Vec3 step = kind == ROW_CLAIM ? vec3_sub(draft->vector, move->feet)
                                  : vec2_at(vec2_scale(vec2_of(draft->vector), draft->seconds), 0);
    Box box = profile_bounds(draft->profile, move->feet);
    step = vec3_scale(step, LONGEST_LOOK / greater(vec3_length(step), LONGEST_LOOK));
    box = box_grown(box_union(box, (Box){vec3_add(box.min, step), vec3_add(box.max, step)}),
                    WALKWAY_RANGE);
    Search search = {.move = move};
    if (move->frame->parent || !frames_are_away(draft->world, move->frame, &box))
        frames_scan(&(FrameScan){draft->world, move->frame, &box, visit, &search,
                                 .work = &(long){SIGHT_WORK}, .only_walkways = true});
    return search.found;
}

/* Stairs are floors of any slope, with a speed of their own. */
static void fit_to_stairs(Draft *draft, Profile *profile, const Walkway *walkway, RowKind kind)
{
    profile_fit_grade(profile, walkway->grade);
    const Surface *under = surface_find(draft->world, draft->move.surface);
    if (!under || under->walkway != WALKWAY_STAIRS || under->speed == 0)
        return;
    double asked = vec2_length(vec2_of(draft->vector));
    /* The stairs set the pace, so asking for the body's own is no fault. */
    if (kind == ROW_WALK && asked > under->speed && asked <= profile->settings.speed * SPEED_SLACK)
        draft->vector =
            vec2_at(vec2_scale(vec2_of(draft->vector), under->speed / asked), draft->vector.y);
    profile->settings.speed = under->speed;
}

/* The nearest object that is a ladder within reach of either end of the row. */
static void find_object_ladder(const Draft *draft, RowKind kind, Walkway *walkway)
{
    const Movement *move = &draft->move;
    for (int i = 0; i < draft->effects->count; i++) {
        const Object *object = draft->effects->objects[i];
        Ladder ladder;
        if (object->spec.medium != MEDIUM_LADDER || !object_ladder(draft, object, &ladder))
            continue;
        bool ends_there = ladder_is_in_reach(
            &ladder, draft->profile,
            kind == ROW_CLAIM
                ? draft->vector
                : vec3_raised(move->feet, copysign(draft->profile->settings.height / 2 + SKIN,
                                                   draft->vector.y)));
        if (!ends_there &&
            (walkway->is_object || !ladder_is_in_reach(&ladder, draft->profile, move->feet)))
            continue;
        *walkway = (Walkway){move->surface,  WALKWAY_LADDER,
                             true,           LADDER_SPEED + greater(object->spec.flow.y, 0),
                             walkway->grade, ladder};
        if (ends_there && ladder_is_in_reach(&ladder, draft->profile, move->feet))
            return;
    }
}

static void run_from(const Mode *const *row, Draft *draft, const Walkway *walkway, RowKind kind)
{
    Movement *move = &draft->move;
    while (*row && !(*row)->takes(draft, walkway, kind))
        row++;
    const Mode *mode = *row ? *row : &GROUND_MODE;
    if (move->stance == STANCE_WALKWAY && mode != &LADDER_MODE) {
        /* It lets go, and may push off upward as from the ground. */
        move->stance = kind == ROW_WALK && draft->vector.y > 0 ? STANCE_GROUND : STANCE_AIR;
        move->velocity.y = 0;
    }
    if (move->stance == STANCE_SWIM && mode != &SWIM_MODE)
        move->stance = STANCE_AIR;
    mode->run[kind](draft, walkway);
}

void mode_run_after(const Mode *mode, Draft *draft, const Walkway *walkway, RowKind kind)
{
    const Mode *const *row = MODES;
    while (row[1] && *row != mode)
        row++;
    run_from(row + 1, draft, walkway, kind);
}

static void run_by_walkways(Draft *draft, RowKind kind)
{
    const Profile *own = draft->profile;
    Walkway walkway =
        draft->world->near_frames.count > 0 ? find_walkway(draft, kind) : (Walkway){0};
    if (draft->effects && !(walkway.kind == WALKWAY_LADDER &&
                            ladder_is_in_reach(&walkway.ladder, own, draft->move.feet)))
        find_object_ladder(draft, kind, &walkway);
    Profile fitted;
    if (draft->move.stance == STANCE_WALKWAY && walkway.ref != draft->move.surface)
        draft->move.stance = STANCE_AIR;
    if (walkway.kind != WALKWAY_NONE && !own->settings.fly) {
        fitted = *own;
        fit_to_stairs(draft, &fitted, &walkway, kind);
        /* The wall at the top opens only as wide as the ladder, which may be less than a body. */
        if (ladder_is_at_hatch(draft, &walkway))
            profile_narrow(&fitted, 0.9 * walkway.ladder.half_width);
        draft->profile = &fitted;
    }
    run_from(MODES, draft, &walkway, kind);
    draft->profile = own;
}

void mode_run(Draft *draft, RowKind kind)
{
    static const Walkway none;
    if (draft->world->near_frames.count == 0 && !draft->effects && !draft->has_impulse) {
        run_from(MODES, draft, &none, kind);
        return;
    }
    Movement start = draft->move;
    const Impulse *impulse = draft_impulse(draft);
    run_by_walkways(draft, kind);
    if (impulse && impulse->debt.seconds > 0 && kind == ROW_CLAIM &&
        (draft->verdict == VERDICT_ACCEPTED || !draft->tentative))
        enforce_follow(draft, &start);
}
