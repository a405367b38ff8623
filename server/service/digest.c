#include "service/digest.h"

#include <string.h>

#include "base/random.h"

static uint64_t mix(uint64_t sum, uint64_t value)
{
    return random_bits(&(Random){sum ^ value});
}

static uint64_t mix_number(uint64_t sum, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return mix(sum, bits);
}

static uint64_t mix_place(uint64_t sum, Id id, Vec3 position)
{
    sum = mix(sum, (uint64_t)id);
    return mix_number(mix_number(mix_number(sum, position.x), position.y), position.z);
}

static uint64_t mix_placement(const Placement *at)
{
    uint64_t sum = mix_place(mix(0, (uint64_t)at->parent), at->id, at->position);
    Quat q = at->rotation;
    return at->has_rotation ? mix_number(mix_place(sum, 0, vec3(q.x, q.y, q.z)), q.w) : sum;
}

Digest digest_event(Digest before, const Event *event)
{
    uint64_t sum = mix_place(mix((uint64_t)before, event->type), event->id, event->position);
    if (event->type == EVENT_CORRECTION) {
        sum = mix(mix(mix(sum, event->rule), event->surface), (uint64_t)event->other);
        sum = mix_number(sum, event->violation);
    }
    return (Digest)(mix_number(sum, event->amount) & MAX_ID);
}

Digest digest_placements(const World *world, int64_t kinds)
{
    uint64_t sum = 0;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT && kind < kinds; kind++)
        for (size_t slot = 0; slot < world_slot_count(world, kind); slot++) {
            Placement at;
            if (world_placement(world, kind, slot, &at))
                sum += mix_placement(&at);
        }
    return (Digest)(sum & MAX_ID);
}
