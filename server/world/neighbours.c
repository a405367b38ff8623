#include "world/neighbours.h"

typedef struct {
    const World *world;
    const Box *box;
    NeighbourVisitor *visit;
    void *context;
} Search;

static bool show(void *context, uint32_t slot)
{
    const Search *search = context;
    const Body *body = &search->world->bodies.items[slot];
    Box bounds = body_bounds(body);
    return !box_overlaps(search->box, &bounds) || search->visit(search->context, body, body->feet);
}

bool neighbours_scan(const World *world, const Box *box, NeighbourVisitor *visit, void *context,
                     long *work)
{
    Search search = {world, box, visit, context};
    return nearby_scan(&world->near_bodies, world->ground.number, box, show, &search, work);
}
