/* Searches for the nearest place where a body can stand. It allocates nothing. */
#ifndef FOOTING_WORLD_VACANCY_H
#define FOOTING_WORLD_VACANCY_H

#include "world/query.h"
#include "world/state.h"

/* Positions are local to `frame`. The effort comes from `*work`. If that runs out (it is then
 * negative), a place that was found is free, but may not be the nearest. */
FreePlace vacancy_find(const World *world, const Frame *frame, const Figure *figure,
                       const FreeSearch *search, long *work);

#endif
