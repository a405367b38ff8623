#include "commands/handlers.h"

#include "commands/ids.h"
#include "commands/poses.h"
#include "world/elevator.h"

static void describe_elevator(Map *map, const World *world, Id id)
{
    const Frame *car = frame_find(world, id);
    const Lift *lift = car->lift;
    Placement placement;
    world_find(world, id, &placement);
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
    const Frame *car = elevator_find(call->world, call_integer(call, "id", 0), call->error);
    if (car)
        describe_elevator(&call->result, call->world, car->id);
    return car;
}

bool handle_elevator_call(Call *call)
{
    return elevator_call(call->world, call_integer(call, "id", 0), call_integer(call, "stop", 0),
                         call->error) &&
           handle_elevator_get(call);
}

static bool read_choice(const Call *call, const char *key, const char *const *words,
                        const char *wanted, int *choice)
{
    if (!call_has(call, key))
        return true;
    Text text = call_text(call, key);
    for (*choice = 0; words[*choice]; ++*choice)
        if (text_is(text, words[*choice]))
            return true;
    return FAIL(call->error, ERROR_INVALID, "%s must be %s, not \"%.*s\"", key, wanted,
                TEXT_SHOWN(text));
}

bool handle_elevator_set(Call *call)
{
    const Frame *car = elevator_find(call->world, call_integer(call, "id", 0), call->error);
    if (!car)
        return false;
    Running old = car->lift->running;
    int mode = (int)old.mode, crush = (int)old.crush;
    return read_choice(call, "mode", ELEVATOR_MODES, "loop or call", &mode) &&
           read_choice(call, "crush", CRUSH_RULES, "stop, reverse or continue", &crush) &&
           elevator_set(call->world, car->id,
                        (Running){mode, crush, call_number(call, "speed", old.speed),
                                  call_number(call, "wait", old.wait)},
                        call->error) &&
           handle_elevator_get(call);
}

static bool is_listed(const Call *call, const Frame *car)
{
    return car && car->id > call_integer(call, "after", INT64_MIN) &&
           car->parent->id == call_integer(call, "owner", car->parent->id) &&
           (!call_has(call, "name") || text_is(call_text(call, "name"), car->model->name));
}

bool handle_elevator_list(Call *call)
{
    size_t limit;
    if (!read_object_limit(call, &limit))
        return false;
    Ids ids = {0};
    if (!ARRAY_RESERVE(&ids, elevator_count(call->world)))
        return FAIL_MEMORY(call->error);
    for (size_t slot = 0; slot < world_slot_count(call->world, ENTITY_FRAME); slot++)
        if (is_listed(call, elevator_in_slot(call->world, slot)))
            ids.items[ids.count++] = elevator_in_slot(call->world, slot)->id;
    ids_sort(&ids);
    size_t count = ids.count < limit ? ids.count : limit;
    Writer *elevators = map_key(&call->result, "elevators");
    write_array(elevators, count);
    for (size_t i = 0; i < count; i++) {
        Map map = write_map(elevators, call->result.axes);
        describe_elevator(&map, call->world, ids.items[i]);
    }
    map_flag(&call->result, "more", count < ids.count);
    free(ids.items);
    return true;
}
