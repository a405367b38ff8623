/* A field's connected floors and their borders. On ground so rugged that these would outweigh the
 * samples, the smallest floors get no number and borders skip corners. Both are false without
 * memory. */
#ifndef FOOTING_BAKE_GROUND_FIELD_FLOORS_H
#define FOOTING_BAKE_GROUND_FIELD_FLOORS_H

#include "bake/ground/seams.h"

/* Makes the field's runs, and numbers its floors from `*surfaces + 1` on. */
bool field_number_floors(Field *field, uint32_t *surfaces);
/* Those that aren't on the field's rim have their kind. */
bool field_list_borders(const Field *field, Borders *borders);

#endif
