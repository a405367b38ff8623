#include "world/frame/sighting.h"

#include "world/frame/transfer.h"

/* Within this of a vehicle, in metres, local claims leave it open when the body left. */
#define LEEWAY 6.0

static uint16_t whole_ms(double ms)
{
    return (uint16_t)clamp(ceil(ms), 0, HISTORY_MS);
}

static bool is_within_leeway(const Draft *draft, const Frame *vehicle, double ms)
{
    Pose pose = frame_local_at(vehicle, &(Moment){.ms = ms});
    Vec3 feet = pose_unapply(&pose, draft->move.feet);
    Box near = box_grown(vehicle->reach, LEEWAY);
    near.min.y = -ENDLESS;
    return box_overlaps(&near, &(Box){feet, feet});
}

/* Whether a body has left one vehicle for a place that another has since run over. It is then that
 * other which it sees late. */
static bool is_overrun(const Reading *reading, const Draft *draft)
{
    const Frame *vehicle = reading->vehicle;
    if (!vehicle || vehicle == reading->draft->move.frame)
        return false;
    Pose seen = frame_local_at(vehicle, &draft->when);
    return !vehicle_admits(draft, vehicle, &seen, &vehicle->local);
}

void sighting_note(const Reading *reading, double ms, Draft *draft)
{
    const Frame *from = reading->draft->move.frame;
    Movement *move = &draft->move;
    Sighting *sighting = &move->sighting;
    double now_ms = draft->world->now_ms;
    bool leaves =
        from->kind == FRAME_VEHICLE && !move->frame->parent && !is_overrun(reading, draft);
    const Frame *vehicle = leaves ? from : reading->vehicle;
    bool is_local = vehicle && reading->named == vehicle && !move->frame->parent &&
                    is_within_leeway(draft, vehicle, ms);
    sighting->thrown = (sighting->thrown || leaves) && move->stance == STANCE_AIR;
    sighting->late = !move->frame->parent && (draft->when.ms < INFINITY || sighting->thrown);
    /* It may stand on the vehicle's edge, where that no longer is. */
    move->precarious |= sighting->late && move->stance == STANCE_GROUND;
    ms = sighting->late ? lesser(draft->when.ms, now_ms) : ms;
    if (reading->named != from || sighting->late || leaves)
        sighting->delay_ms = (float)(now_ms - ms);
    if (is_local && leaves) {
        sighting->sooner_ms = whole_ms(ms - move->earliest_ms);
        sighting->later_ms = whole_ms(greater(now_ms - ms, 1));
    } else if (is_local && sighting_is_unsure(sighting)) {
        sighting->later_ms = whole_ms(greater(sighting->later_ms, now_ms - reading->horizon_ms));
    } else {
        sighting->sooner_ms = sighting->later_ms = 0;
        /* The time seen never runs backward. */
        if (vehicle && (move->frame != from || reading->settles))
            move->earliest_ms = greater(move->earliest_ms, lesser(draft->when.ms, ms));
    }
    bool matters = vehicle && (sighting->late || sighting->thrown || sighting_is_unsure(sighting));
    sighting->vehicle = matters ? vehicle->number : 0;
    if (matters && sighting->late && draft->when.vehicle == vehicle) {
        move->seen_origin = frame_local_at(vehicle, &draft->when).origin;
        move->known = KNOWN_SIGHTING;
    }
}
