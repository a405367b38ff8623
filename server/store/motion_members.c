/* A build that lacks a row sends nothing for it, so 0 must be a safe value for each. The names are
 * stored: a member that changes its meaning gets a new one. The ranges are all that stands between
 * a forged state and the rules. */
#include "store/motion_members.h"

#include "world/state/driver.h"

/* An end of the range of heights, of speeds and of times: beyond anything that play can reach. */
#define FAR (4 * MAX_COORDINATE)
#define FAST 1e12
#define LONG 1e14

#define RANGE(least, most) false, least, most
#define FLAG RANGE(0, 1)
#define SHARE RANGE(-1, 1)
#define PLACE RANGE(-FAR, FAR)
#define SIGNED RANGE(-FAST, FAST)
#define AMOUNT RANGE(0, FAST)
#define COUNT RANGE(0, MAX_ID)
#define ANY_ID RANGE(-MAX_ID, MAX_ID)
#define TIME true, -LONG, LONG

_Static_assert(sizeof(Movement) == 256, "give Movement's new member a row, and then the new size");
#define AT(member) MEMBER_OF(Movement, member)
/* Less `frame`, `feet`, `surface`, `carrier` and `sighting.vehicle`, which are in the head. */
const Member MOVEMENT_MEMBERS[] = {
    {"stance", AT(stance), RANGE(0, STANCE_COUNT - 1)},
    {"known", AT(known), RANGE(0, KNOWN_RIDE)},
    {"claimed", AT(claimed), FLAG},
    {"coasting", AT(coasting), FLAG},
    {"drifted", AT(drifted), FLAG},
    {"dropped", AT(dropped), FLAG},
    {"lost", AT(lost), FLAG},
    {"precarious", AT(precarious), FLAG},
    {"delay", AT(sighting.delay_ms), SIGNED},
    {"sooner", AT(sighting.sooner_ms), RANGE(0, UINT16_MAX)},
    {"later", AT(sighting.later_ms), RANGE(0, UINT16_MAX)},
    {"shifted", AT(sighting.shifted_ms), RANGE(INT16_MIN, INT16_MAX)},
    {"late", AT(sighting.late), FLAG},
    {"thrown", AT(sighting.thrown), FLAG},
    {"velocity", AT(velocity), SIGNED},
    {"bank", AT(budget.bank_ms), SIGNED},
    {"filled", AT(budget.filled_ms), TIME},
    {"reserve", AT(budget.reserve), SIGNED},
    {"base", AT(arc.base), SIGNED},
    {"launch", AT(arc.speed), SIGNED},
    {"longest", AT(arc.longest), SIGNED},
    {"shortest", AT(arc.shortest), SIGNED},
    {"cap", AT(arc.cap), RANGE(-1e30, 1e30)},
    {"loosened", AT(arc.loosened), FLAG},
    {"air_jumps", AT(arc.jumps), RANGE(0, UINT8_MAX)},
    {"early_lift", AT(arc.is_early), FLAG},
    {"aloft", AT(arc.aloft_ms), RANGE(0, UINT16_MAX)},
    {"fall_bound", AT(fall_bound.speed), SIGNED},
    {"fall_reserve", AT(fall_bound.reserve), SIGNED},
    {"air_clock", AT(air_clock), TIME},
    {"earliest", AT(earliest_ms), TIME},
    {"fall", AT(fall), SIGNED},
    {"bounce", AT(bounce), AMOUNT},
    {"bounce_wait", AT(bounce_ms), RANGE(0, UINT16_MAX)},
    {"tuck", AT(tuck_mm), RANGE(0, UINT16_MAX)},
    {"momentum_x", AT(momentum.x), SIGNED},
    {"momentum_z", AT(momentum.z), SIGNED},
    {"momentum_slack", AT(momentum.slack), AMOUNT},
    {"momentum_left", AT(momentum.seconds), RANGE(0, INFINITY)},
    {"momentum_along", AT(momentum.deflection.along), SHARE},
    {"momentum_aside", AT(momentum.deflection.aside), SHARE},
    {"surplus", AT(surplus), SIGNED},
    {"placed", AT(placed), PLACE}, /* and so the rest of its union */
    {"placed_at", AT(placed_ms), TIME},
    {0},
};
#undef AT

_Static_assert(sizeof(Impulse) == 592, "give Impulse's new member a row, and then the new size");
#define AT(member) MEMBER_OF(Impulse, member)
const Member IMPULSE_MEMBERS[] = {
    {"velocity", AT(velocity), SIGNED},
    {"across", AT(across), SIGNED},
    {"up", AT(up), SIGNED},
    {"deflections", AT(deflections), SHARE},
    {"left", AT(left), AMOUNT},
    {"until", AT(until_ms), TIME},
    {"phases", AT(phases), RANGE(0, PUSH_LANDED)},
    {"count", AT(count), RANGE(0, MAX_PUSHES)},
    {"lift", AT(lift), AMOUNT},
    {"slam", AT(slam), AMOUNT},
    {"seconds", AT(seconds), AMOUNT},
    {"elapsed", AT(elapsed), AMOUNT},
    {"grace", AT(grace), AMOUNT},
    {"progress", AT(progress), SIGNED},
    {"due", AT(due_ms), TIME},
    {"from_seq", AT(from_seq), COUNT},
    {"shown", AT(shown), FLAG},
    {"flown", AT(flown), FLAG},

    {"debt", AT(debt.velocity), SIGNED},
    {"debt_seconds", AT(debt.seconds), AMOUNT},
    {"debt_elapsed", AT(debt.elapsed), AMOUNT},
    {"debt_doubt", AT(debt.doubt), AMOUNT},
    {"debt_given", AT(debt.given_ms), TIME},
    {"debt_lead", AT(debt.lead), SIGNED},
    {"debt_rise", AT(debt.rise), SIGNED},
    {"debt_risen", AT(debt.risen), SIGNED},
    {"debt_aloft", AT(debt.aloft), AMOUNT},
    {"debt_has_begun", AT(debt.has_begun), FLAG},
    {"debt_is_free", AT(debt.is_free_across), FLAG},
    {0},
};
#undef AT

#define AT(member) MEMBER_OF(Change, member)
const Member CHANGE_MEMBERS[] = {
    {"from_seq", AT(from_seq), COUNT},
    {"rows_left", AT(rows_left), COUNT},
    {"anchor", AT(anchor), RANGE(0, ANCHOR_HEAD)},
    {0},
};
#undef AT

#define AT(member) MEMBER_OF(Body, member)
const Member BODY_MEMBERS[] = {
    {"epoch", AT(epoch), COUNT},
    {"seq", AT(seq), COUNT},
    {"new_epoch", AT(new_epoch), FLAG},
    {"resumed", AT(resumed), FLAG},
    {"touching", AT(touching), ANY_ID},
    {"crushed_by", AT(crushed_by), ANY_ID},
    {"score", AT(score), AMOUNT},
    {"scored", AT(scored_ms), TIME},
    {0},
};
#undef AT

#define AT(member) MEMBER_OF(Object, member)
const Member OBJECT_MEMBERS[] = {
    {"velocity", AT(velocity), SIGNED},
    {"changed", AT(changed_ms), TIME},
    {"has_moved", AT(has_moved), FLAG},
    {"awake", AT(awake), FLAG},
    {"stuck", AT(stuck), FLAG},
    {"touching", AT(touching), ANY_ID},
    {0},
};
#undef AT

#define AT(member) MEMBER_OF(Frame, member)
const Member FRAME_MEMBERS[] = {
    {"changed", AT(changed_ms), TIME},
    {"stopped", AT(stopped), FLAG},
    {"rim_is_used", AT(rim_is_used), FLAG},
    {0},
};
#undef AT

_Static_assert(sizeof(Driving) == 336, "give Driving's new member a row, and then the new size");
#define AT(member) MEMBER_OF(Driver, member)
#define PACE(member) #member, AT(driving.pace.member)
#define TRAJECTORY(member) #member, AT(driving.trajectory.member)
const Member DRIVER_MEMBERS[] = {
    {"epoch", AT(epoch), COUNT},
    {"seq", AT(seq), COUNT},
    {"new_epoch", AT(new_epoch), FLAG},
    {"resumed", AT(resumed), FLAG},
    {"falling", AT(falling), FLAG},
    {"row", AT(row_ms), TIME},
    {"score", AT(score), AMOUNT},
    {"scored", AT(scored_ms), TIME},
    {"bank", AT(driving.budget.bank_ms), SIGNED},
    {"filled", AT(driving.budget.filled_ms), TIME},
    {"earliest", AT(driving.earliest_ms), TIME},
    {"air_clock", AT(driving.air_clock), TIME},
    {"give", AT(driving.give), AMOUNT},
    {PACE(velocity), SIGNED},
    {PACE(low), SIGNED},
    {PACE(turn_used), SIGNED},
    {PACE(upright), RANGE(-2, 2)},
    {PACE(age), AMOUNT},
    {PACE(last_seconds), AMOUNT},
    {PACE(run_used), AMOUNT},
    {PACE(climb_used), AMOUNT},
    {PACE(gain_used), AMOUNT},
    {PACE(surplus), AMOUNT},
    {PACE(recent), AMOUNT},
    {PACE(spin), AMOUNT},
    {PACE(bounce_seconds), AMOUNT},
    {PACE(push), AMOUNT},
    {PACE(push_rise), AMOUNT},
    {PACE(push_seconds), AMOUNT},
    {TRAJECTORY(height), SIGNED},
    {TRAJECTORY(rise), SIGNED},
    {TRAJECTORY(cap), SIGNED},
    {TRAJECTORY(floor), SIGNED},
    {TRAJECTORY(peak), SIGNED},
    {TRAJECTORY(sea), SIGNED},
    {TRAJECTORY(afloat), SIGNED},
    {TRAJECTORY(floor_speed), AMOUNT},
    {TRAJECTORY(aloft), AMOUNT},
    {TRAJECTORY(coast), AMOUNT},
    {TRAJECTORY(stranded), AMOUNT},
    {TRAJECTORY(supported), FLAG},
    {TRAJECTORY(is_firm), FLAG},
    {0},
};
#undef AT

#define AT(member) MEMBER_OF(ElevatorState, member)
const Member ELEVATOR_MEMBERS[] = {
    {"held", AT(held), FLAG},  {"stirred", AT(stirred), FLAG},  {"since", AT(since_ms), TIME},
    {"from", AT(from), PLACE}, {"called", AT(called_ms), TIME}, {0},
};
#undef AT

#define AT(member) MEMBER_OF(PastPose, member)
const Member POSE_MEMBERS[] = {
    {"at", AT(ms), TIME},
    {"position", AT(position), PLACE},
    {"rotation", AT(rotation), RANGE(-2, 2)},
    {0},
};
#undef AT

#define AT(member) MEMBER_OF(PastMotion, member)
const Member POSE_MOTION_MEMBERS[] = {
    {"at", AT(ms), TIME}, {"x", AT(x), SIGNED},       {"y", AT(y), SIGNED},
    {"z", AT(z), SIGNED}, {"spin", AT(spin), SIGNED}, {0},
};
#undef AT

#define AT(member) MEMBER_OF(MotionHead, member)
const Member HEAD_MEMBERS[] = {
    {"clock", AT(clock_ms), RANGE(0, LONG)},
    {"parent", AT(parent), ANY_ID},
    {"local", AT(local), PLACE},
    {"position", AT(position), PLACE},
    {"seen", AT(seen), ANY_ID},
    {"carrier", AT(carrier), ANY_ID},
    {"site", AT(site), ANY_ID},
    {"surface", AT(surface), RANGE(0, UINT32_MAX)},
    {"surfaces", AT(surfaces), RANGE(0, UINT32_MAX)},
    {"faces", AT(faces), RANGE(0, UINT32_MAX)},
    {0},
};
