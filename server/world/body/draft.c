#include "world/body/draft.h"

#include "world/state/throw.h"

void draft_check_abyss(Draft *draft, Vec3 feet)
{
    const World *world = draft->world;
    Movement *move = &draft->move;
    if (draft->profile->settings.fly || frame_to_world(move->frame, feet).y >= world->abyss)
        return;
    draft->fell_out = !(move->claimed && body_is_observed(world, draft->body) &&
                        frame_to_world(move->frame, move->feet).y < world->abyss);
    move->lost = true;
    move->velocity = vec3(0, 0, 0);
}

bool draft_take_bounce(Draft *draft)
{
    Movement *move = &draft->move;
    double was = draft->body->move.velocity.y;
    if (draft->verdict != VERDICT_ACCEPTED || was > 0 || move->velocity.y <= was)
        return false;
    draft->impact = greater(draft->impact, move->bounce);
    move->bounce = 0;
    return true;
}

void draft_swim(Draft *draft)
{
    Movement *move = &draft->move;
    move->stance = STANCE_SWIM;
    move->precarious = true;
    move->coasting = move->dropped = false;
    move->fall = move->bounce = 0;
    move->arc = arc_launch(draft->profile, move->feet.y);
    move->air_clock = draft->world->now_ms;
    draft->impact = 0;
}

void draft_restart_bounds(Draft *draft)
{
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    move->arc = move->stance != STANCE_AIR ? arc_launch(profile, move->feet.y)
                                           : arc_thrown(profile, move->feet.y, move->velocity.y);
    move->fall_bound = fall_bound_at(profile, greater(-move->velocity.y, 0));
}

void draft_place(Draft *draft, Vec3 placed, Vec3 feet, Stance stance)
{
    const Movement *was = &draft->move;
    double now_ms = draft->world->now_ms;
    draft->move = (Movement){
        .stance = (uint8_t)stance,
        .frame = was->frame,
        .feet = feet,
        .budget = was->budget,
        /* The game may have put it on something that only its own engine stands on, or in
         * mid-jump. */
        .arc = arc_launch(draft->profile, greater(placed.y, feet.y)),
        .fall_bound = fall_bound_at(draft->profile, 0),
        .air_clock = now_ms,
        .earliest_ms = was->earliest_ms,
        .surface = was->surface,
        .placed = placed,
        .placed_ms = now_ms,
    };
    draft->jumps = true;
}

void draft_report(Draft *draft, Event correction, bool is_excused)
{
    correction.type = EVENT_CORRECTION;
    correction.observed = body_is_observed(draft->world, draft->body);
    correction.seq = draft->body->seq;
    correction.excused = is_excused;
    correction.from = frame_to_world(draft->body->move.frame, draft->body->move.feet);
    correction.seconds = draft->seconds;
    draft->scores = !is_excused;
    draft_tell(draft, correction);
}

Vec3 lifted_on_to_land(const Frame *frame, const Profile *profile, Vec3 feet)
{
    for (size_t i = 0; i < frame->space->fields.count; i++)
        feet = field_lifted(&frame->space->fields.items[i], feet, profile->hover);
    return feet;
}

void draft_throw(Draft *draft, Vec2 across, double slack)
{
    momentum_widen(&draft->move.momentum, across, slack);
    momentum_widen(&draft->thrown, across, slack);
}
