#include "world/neighbours.h"

bool neighbours_scan(const World *world, const Box *box, NeighbourVisitor *visit, void *context,
                     long *work)
{
    if ((*work -= (long)world->bodies.count) < 0)
        return false;
    for (size_t slot = 0; slot < world->bodies.count; slot++) {
        const Body *body = &world->bodies.items[slot];
        if (!body->id)
            continue;
        Vec3 feet = frame_to_world(body->frame, body->feet);
        double radius = body->figure->settings.radius, height = body->figure->settings.height;
        Box bounds = {vec3_sub(feet, vec3(radius, 0, radius)),
                      vec3_add(feet, vec3(radius, height, radius))};
        if (box_overlaps(box, &bounds) && !visit(context, body, feet))
            return false;
    }
    return true;
}
