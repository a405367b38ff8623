#include "world/body/resume.h"

#include "world/body/commit.h"
#include "world/body/place.h"

/* In metres. */
#define SAME_RISE 1e-6

static double height_in_world(const Frame *frame, Vec3 feet)
{
    return frame_to_world(frame, feet).y;
}

Posture body_posture(const World *world, Id id)
{
    const Body *body = world_body(world, id);
    const Movement *move = &body->move;
    Posture posture = {
        .is_known = true, .grounded = move->stance != STANCE_AIR, .claimed = move->claimed};
    Draft draft;
    draft_begin(&draft, world, body);
    posture.fitted = place_body(&draft, move->feet, move->frame->id, &(Error){0});
    posture.stood = posture.fitted && draft.move.stance != STANCE_AIR;
    if (posture.fitted)
        posture.rise = height_in_world(draft.move.frame, draft.move.feet) -
                       height_in_world(move->frame, move->feet);
    return posture;
}

Play body_play(const World *world, Id id)
{
    const Body *body = world_body(world, id);
    return (Play){body->move.velocity, greater(body->move.fall, 0), body_score(world, body)};
}

static bool place_as_before(Draft *draft, Vec3 position, Id parent, const void *context,
                            Error *error)
{
    const Posture *posture = context;
    Movement *move = &draft->move;
    Error refusal = {0};
    bool fits = place_body(draft, position, parent, &refusal);
    Frame *frame = frame_find_parent(draft->world, parent, &(Error){0});
    bool is_as_before =
        posture->is_known && fits == posture->fitted &&
        (fits ? (move->stance != STANCE_AIR) == posture->stood &&
                    fabs(height_in_world(move->frame, move->feet) -
                         height_in_world(frame, position) - posture->rise) < SAME_RISE
              : refusal.code == ERROR_BLOCKED);
    if (!is_as_before) {
        *error = refusal;
        return fits;
    }
    move->frame = frame;
    draft_place(draft, position, position, posture->grounded ? STANCE_GROUND : STANCE_AIR);
    move->claimed = posture->claimed;
    move->coasting = move->dropped = !posture->grounded;
    if (is_in_water(draft->world, move, draft->profile))
        draft_swim(draft);
    return true;
}

bool body_put_back(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
                   Posture posture, Error *error)
{
    return body_add(world, id, position, parent, settings, place_as_before, &posture, error);
}

void body_resume_play(World *world, Id id, Play play)
{
    Body *body = world_body(world, id);
    body->score = play.violation;
    body->scored_ms = world->now_ms;
    if (body->move.stance != STANCE_AIR || (vec3_length(play.velocity) == 0 && play.fall == 0))
        return;
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    move->velocity = play.velocity;
    move->fall = (float)play.fall;
    move->fall_bound = fall_bound_at(body->profile, greater(play.fall, -play.velocity.y));
    if (play.velocity.y > body->profile->settings.jump_speed)
        move->arc = arc_thrown(body->profile, move->feet.y, play.velocity.y);
    move->dropped = false;
    move->coasting = !move->claimed;
    body_commit(world, body, &draft);
}
