/* The admin port's pages of surfaces: the ground's, and then each building's. */
#include "admin/responders.h"

#include <inttypes.h>

#include "admin/lists.h"
#include "commands/methods/views.h"

/* A page ends with the surface that takes it past this many. */
#define SEGMENTS_PER_PAGE 5000

static void write_chain(const Map *outer, const Plan *plan, Chain chain, const Pose *pose)
{
    write_array(outer->writer, chain.segment_count);
    for (uint32_t i = 0; i < chain.segment_count; i++) {
        const Segment *segment = &plan->segments.items[chain.first_segment + i];
        Vec3 from = pose_apply(pose, segment->from), to = pose_apply(pose, segment->to);
        Map map = write_map(outer->writer, outer->axes);
        map_vector(&map, "from", &from);
        map_vector(&map, "to", &to);
        map_text(&map, "kind", SEGMENT_NAMES[segment->kind]);
        map_integer(&map, "neighbour", segment->neighbour);
    }
}

/* Returns how many segments it has. */
static size_t describe_surface(Map *map, const Frame *frame, uint32_t number)
{
    const Plan *plan = &frame->space->plan;
    const Surface *surface = &plan->surfaces.items[number - 1];
    Pose pose = frame->kind == FRAME_BUILDING ? frame->pose : POSE_IDENTITY;
    map_integer(map, "number", number);
    map_integer(map, "site", frame->id);
    map_text(map, "room", surface->room);
    map_text(map, "user", surface->user);
    map_text(map, "walkway", walkway_name(surface->walkway));
    map_number_if(map, "ceiling", surface->ceiling > 0, surface->ceiling);
    map_number(map, "area", surface->area);
    describe_bounds(map, pose_box(&pose, surface->bounds));
    map_flag(map, "underside", surface->underside);
    write_array(map_key(map, "chains"), surface->chain_count);
    size_t segments = 0;
    for (uint32_t i = 0; i < surface->chain_count; i++) {
        Chain chain = plan->chains.items[surface->first_chain + i];
        write_chain(map, plan, chain, &pose);
        segments += chain.segment_count;
    }
    return segments;
}

/* The next surface of `site`, or without one of the ground or any building. 0 after the last. */
static SurfaceRef next_surface(const World *world, const Frame *site, SurfaceRef after)
{
    uint64_t surface = (after & UINT32_MAX) + 1, slots = world_slot_count(world, ENTITY_FRAME);
    for (uint64_t number = after >> 32; number <= slots; number++, surface = 1) {
        const Frame *frame = number ? frame_in_slot(world, number - 1) : frame_of_surface(world, 0);
        if (frame && (site ? frame == site : number == 0 || frame->kind == FRAME_BUILDING) &&
            surface <= frame->space->plan.surfaces.count)
            return surface_ref(frame, (uint32_t)surface);
    }
    return 0;
}

bool get_surfaces(Request *request)
{
    const World *world = request->instance->world;
    int64_t after = 0, limit = USUAL_PAGE, id = INT64_MIN;
    if (!request_integer(request, "after", 0, MAX_ID, &after) ||
        !request_integer(request, "limit", 1, LARGEST_PAGE, &limit) ||
        !request_integer(request, "site", -MAX_ID, MAX_ID, &id))
        return false;
    const Frame *site = id == 0 ? frame_of_surface(world, 0) : frame_find(world, id);
    if (!site && id != INT64_MIN)
        return FAIL(&request->error, ERROR_NOT_FOUND, "no building or vehicle has id %" PRId64, id);

    Map result = write_map(&request->result, request->instance->axes);
    Writer page = {0};
    size_t count = 0, segments = 0;
    SurfaceRef last = (SurfaceRef)after, next;
    while ((next = next_surface(world, site, last)) && count < (size_t)limit &&
           segments < SEGMENTS_PER_PAGE) {
        world_pause(world);
        Map map = write_map(&page, result.axes);
        segments += describe_surface(&map, frame_of_surface(world, next), (uint32_t)next);
        last = next;
        count++;
    }
    write_array(map_key(&result, "surfaces"), count);
    write_bytes(result.writer, page.bytes.items, page.bytes.count);
    map_flag(&result, "more", next != 0);
    map_integer(&result, "next", (int64_t)last);
    result.writer->failed |= page.failed;
    writer_free(&page);
    return true;
}
