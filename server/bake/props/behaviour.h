/* What a file's tags and its manifest say that a part of it does to bodies. */
#ifndef FOOTING_BAKE_PROPS_BEHAVIOUR_H
#define FOOTING_BAKE_PROPS_BEHAVIOUR_H

#include "bake/siting.h"

/* Fails, naming the key, for a bad tag. The caller names the node. */
bool behaviour_read(const Siting *siting, uint32_t tags, Behaviour *behaviour, Error *error);
/* Whether those tags alone make an object. */
bool behaviour_is_tagged(const Scene *scene, uint32_t tags);
/* That of a model, all of whose solid parts must agree. */
bool behaviour_of_model(const Siting *siting, Behaviour *behaviour, Error *error);

#endif
