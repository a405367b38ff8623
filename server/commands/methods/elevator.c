#include "commands/handlers.h"

#include "commands/methods/pose_keys.h"
#include "commands/methods/views.h"
#include "world/frame/elevator.h"

static void describe_elevator(Map *map, const World *world, const Frame *car)
{
    const ElevatorState *lift = car->lift;
    Placement placement;
    world_find(world, car->id, &placement);
    describe_placement(map, &placement);
    map_integer(map, "owner", car->parent->id);
    map_text(map, "name", car->model->name);
    map_text(map, "state", car->docked ? "docked" : lift->held ? "held" : "moving");
    map_integer(map, "stop", lift->stop);
    map_number(map, "height", car->local.origin.y);
    map_text(map, "mode", ELEVATOR_MODES[lift->running.mode]);
    map_text(map, "crush", CRUSH_RULES[lift->running.crush]);
    map_number(map, "speed", lift->running.speed);
    map_number(map, "wait", lift->running.wait);
    Writer *stops = map_key(map, "stops");
    write_array(stops, lift->plan->stops.count);
    for (size_t i = 0; i < lift->plan->stops.count; i++) {
        Map stop = write_map(stops, map->axes);
        map_number(&stop, "height", lift->plan->stops.items[i].height);
        map_flag(&stop, "called", lift->calls >> i & 1);
    }
}

bool handle_elevator_get(Call *call)
{
    const Frame *car = elevator_find(call->world, call_id(call), call->error);
    if (car)
        describe_elevator(&call->result, call->world, car);
    return car;
}

bool handle_elevator_call(Call *call)
{
    return elevator_call(call->world, call_id(call), call_integer(call, "stop", 0), call->error) &&
           handle_elevator_get(call);
}

bool handle_elevator_set(Call *call)
{
    const Frame *car = elevator_find(call->world, call_id(call), call->error);
    if (!car)
        return false;
    Running old = car->lift->running;
    Running running = {call_choice(call, "mode", ELEVATOR_MODES, old.mode),
                       call_choice(call, "crush", CRUSH_RULES, old.crush),
                       call_number(call, "speed", old.speed), call_number(call, "wait", old.wait)};
    return elevator_set(call->world, car->id, running, call->error) && call_keep_keys(call) &&
           handle_elevator_get(call);
}

bool handle_elevator_list(Call *call)
{
    return list_frames(call, FRAME_ELEVATOR, "elevators", describe_elevator);
}
