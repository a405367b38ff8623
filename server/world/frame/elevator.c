#include "world/frame/elevator.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/random.h"
#include "space/prop.h"
#include "world/frame/clearance.h"
#include "world/frame/elevator_car.h"

/* A car that is further behind the clock than this many stops lets the rest of the time go. */
#define MAX_LEGS_A_TICK 1024
/* More than a stop's height loses on its way to the world's coordinates and back, in metres. */
#define AT_STOP 1e-6

/* Games store these ids, so this must never change. */
static Id id_of(Id owner, const char *name, uint64_t occurrence)
{
    uint64_t hash = random_bits(&(Random){(uint64_t)owner}) + occurrence;
    for (; *name; name++)
        hash = random_bits(&(Random){hash ^ (uint8_t)*name});
    return LEAST_PROP_ID - 1 - (Id)(random_bits(&(Random){hash}) % (MAX_ID + LEAST_PROP_ID));
}

static double height_of(const ElevatorState *lift, size_t stop)
{
    return lift->plan->stops.items[stop].height;
}

static bool add(World *world, Frame *owner, const Elevator *plan, Error *error)
{
    ElevatorState *lift = malloc(sizeof *lift);
    if (!lift)
        return FAIL_MEMORY(error);
    *lift = (ElevatorState){plan, plan->running, .since_ms = world->now_ms};
    for (uint32_t i = 1; i < plan->stops.count; i++)
        if (fabs(height_of(lift, i) - plan->origin.y) <
            fabs(height_of(lift, lift->stop) - plan->origin.y))
            lift->stop = lift->last_stop = i;
    Id id = id_of(owner->id, plan->car.name, 0);
    for (uint64_t occurrence = 1; id_map_find(&world->ids, id); occurrence++)
        id = id_of(owner->id, plan->car.name, occurrence);
    Frame *car = frame_add(world, id, FRAME_ELEVATOR, &plan->car, owner,
                           vec2_at(vec2_of(plan->origin), height_of(lift, lift->stop)),
                           QUAT_IDENTITY, error);
    if (!car) {
        free(lift);
        return false;
    }
    car->lift = lift;
    car->docked = true;
    return true;
}

bool elevators_add(World *world, Frame *owner, Error *error)
{
    for (size_t i = 0; i < owner->model->elevators.count; i++)
        if (!add(world, owner, &owner->model->elevators.items[i], error))
            return false;
    return true;
}

const Frame *elevator_in_slot(const World *world, size_t slot)
{
    const Frame *frame = world->frames.items[slot];
    return frame && frame->lift ? frame : NULL;
}

void elevators_remove(World *world, const Frame *owner)
{
    for (size_t slot = 0; owner->model->elevators.count > 0 && slot < world->frames.count; slot++)
        if (elevator_in_slot(world, slot) && world->frames.items[slot]->parent == owner)
            clearance_remove(world, world->frames.items[slot]);
}

/* The nearest wanted stop in the way that it is going, or else in the other. */
static bool choose_stop(ElevatorState *lift)
{
    uint64_t wanted = lift->calls || lift->running.mode == ELEVATOR_CALL ? lift->calls : UINT64_MAX;
    for (int turn = 0; wanted && turn < 2; turn++, lift->descends = !lift->descends) {
        int step = lift->descends ? -1 : 1;
        for (int i = (int)lift->stop + step; i >= 0 && i < (int)lift->plan->stops.count; i += step)
            if (i < 64 && wanted >> i & 1) {
                lift->last_stop = lift->stop;
                lift->stop = (uint32_t)i;
                return true;
            }
    }
    return false;
}

static void tell(World *world, const Frame *car, EventType type, uint32_t stop)
{
    world_emit(world, car,
               (Event){.type = type, .id = car->id, .other = car->parent->id, .amount = stop});
}

static bool depart(World *world, Frame *car)
{
    ElevatorState *lift = car->lift;
    double due_ms = greater(lift->since_ms + lift->running.wait * 1000, lift->called_ms);
    if (due_ms >= world->now_ms || !choose_stop(lift))
        return false;
    lift->since_ms = due_ms;
    lift->from = car->local.origin.y;
    car->docked = false;
    car->changed_ms = world->now_ms;
    tell(world, car, EVENT_DEPARTED, lift->last_stop);
    shaft_clear_gates(world, car);
    return true;
}

static void set_out_afresh(const World *world, Frame *car)
{
    car->lift->from = car->local.origin.y;
    car->lift->since_ms = world->now_ms;
}

/* True if it has arrived. */
static bool travel(World *world, Frame *car)
{
    ElevatorState *lift = car->lift;
    double goal = height_of(lift, lift->stop), speed = lift->running.speed,
           arrival_ms = lift->since_ms + fabs(goal - lift->from) / speed * 1000,
           gone = speed * (world->now_ms - lift->since_ms) / 1000;
    bool arrives = arrival_ms <= world->now_ms;
    double wanted = arrives ? goal : lift->from + copysign(gone, goal - lift->from),
           clear = shaft_press(world, car, wanted);
    lift->held = clear != wanted && lift->running.crush != CRUSH_CONTINUE;
    shaft_move(world, car, lift->held ? clear : wanted);
    if (lift->held) {
        set_out_afresh(world, car);
        if (lift->running.crush == CRUSH_REVERSE) {
            uint32_t back = lift->last_stop;
            lift->last_stop = lift->stop;
            lift->stop = back;
        }
        return false;
    }
    if (!arrives)
        return false;
    car->docked = true;
    lift->since_ms = arrival_ms;
    lift->descends = lift->stop < lift->last_stop;
    lift->calls &= ~((uint64_t)1 << lift->stop);
    tell(world, car, EVENT_ARRIVED, lift->stop);
    shaft_clear_riders(world, car);
    return true;
}

static void run(World *world, Frame *car)
{
    ElevatorState *lift = car->lift;
    double before = car->local.origin.y;
    int legs = 0;
    while (legs < MAX_LEGS_A_TICK && (!car->docked || depart(world, car)) && travel(world, car))
        legs++;
    if (legs == MAX_LEGS_A_TICK)
        lift->since_ms = world->now_ms;
    /* So that whoever steps off a car at rest takes no velocity along. */
    if (lift->stirred && before == car->local.origin.y)
        frame_move(world, car, car->local.origin, QUAT_IDENTITY, false);
    lift->stirred = before != car->local.origin.y;
}

void elevators_tick(World *world)
{
    for (size_t slot = 0; frame_count(world, FRAME_ELEVATOR) > 0 && slot < world->frames.count;
         slot++)
        if (elevator_in_slot(world, slot) && world->frames.items[slot]->lift->running.speed > 0)
            run(world, world->frames.items[slot]);
}

Frame *elevator_find(const World *world, Id id, Error *error)
{
    Frame *frame = frame_find(world, id);
    if (frame && frame->lift)
        return frame;
    error_set(error, ERROR_NOT_FOUND, "there is no elevator with id %" PRId64, id);
    return NULL;
}

bool elevator_call(World *world, Id id, int64_t stop, Error *error)
{
    Frame *car = elevator_find(world, id, error);
    if (!car)
        return false;
    ElevatorState *lift = car->lift;
    if (stop < 0 || (size_t)stop >= lift->plan->stops.count)
        return FAIL(error, ERROR_INVALID, "stop must be from 0 to %zu, not %" PRId64,
                    lift->plan->stops.count - 1, stop);
    if (!lift->calls && lift->running.mode == ELEVATOR_CALL)
        lift->called_ms = world->now_ms;
    if (car->docked && lift->stop == stop)
        lift->since_ms = world->now_ms;
    else
        lift->calls |= (uint64_t)1 << stop;
    world_note_id(world, id);
    return true;
}

bool elevator_set(World *world, Id id, Running running, Error *error)
{
    Frame *car = elevator_find(world, id, error);
    if (!car)
        return false;
    if (!(running.speed > 0 && running.speed <= MAX_RUNNING))
        return FAIL(error, ERROR_INVALID, "speed must be above 0 and at most %.0f", MAX_RUNNING);
    if (!(running.wait >= 0 && running.wait <= MAX_RUNNING))
        return FAIL(error, ERROR_INVALID, "wait must be from 0 to %.0f", MAX_RUNNING);
    if (!car->docked && running.speed != car->lift->running.speed)
        set_out_afresh(world, car);
    car->lift->called_ms = world->now_ms;
    car->lift->running = running;
    world_note_id(world, id);
    return true;
}

bool elevator_follow(World *world, Id id, Vec3 position, Error *error)
{
    Frame *car = elevator_find(world, id, error);
    if (!car)
        return false;
    ElevatorState *lift = car->lift;
    uint32_t stops = (uint32_t)lift->plan->stops.count;
    double height = clamp(pose_unapply(&car->parent->pose, position).y, height_of(lift, 0),
                          height_of(lift, stops - 1));
    bool was_docked = car->docked;
    lift->running.speed = 0;
    car->docked = false;
    for (uint32_t stop = 0; stop < stops; stop++)
        if (fabs(height - height_of(lift, stop)) < AT_STOP) {
            height = height_of(lift, stop);
            lift->stop = stop;
            car->docked = true;
        }
    if (was_docked && !car->docked)
        shaft_clear_gates(world, car);
    shaft_move(world, car, height);
    return true;
}

SavedElevator elevator_state(const Frame *car)
{
    const ElevatorState *lift = car->lift;
    return (SavedElevator){lift->running,  lift->stop,  lift->last_stop,    lift->calls,
                           lift->descends, car->docked, car->local.origin.y};
}

static bool fits(const ElevatorState *lift, const SavedElevator *state)
{
    size_t stops = lift->plan->stops.count;
    if (state->stop >= stops || state->last_stop >= stops || (stops < 64 && state->calls >> stops))
        return false;
    if (state->docked)
        return state->height == height_of(lift, state->stop);
    return state->height >= height_of(lift, 0) && state->height <= height_of(lift, stops - 1);
}

bool elevator_resume(World *world, Id id, const SavedElevator *state, Error *error)
{
    Frame *car = elevator_find(world, id, error);
    if (!car || !elevator_set(world, id, state->running, error))
        return false;
    ElevatorState *lift = car->lift;
    if (!fits(lift, state))
        return true;
    lift->stop = state->stop;
    lift->last_stop = state->last_stop;
    lift->calls = state->calls;
    lift->descends = state->descends;
    car->docked = state->docked;
    frame_move(world, car, vec2_at(vec2_of(car->local.origin), state->height), car->rotation, true);
    set_out_afresh(world, car);
    return true;
}
