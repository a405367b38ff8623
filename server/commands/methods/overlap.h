/* The key `if_free`, which asks what `overlap` does before an object is placed. */
#ifndef FOOTING_COMMANDS_METHODS_OVERLAP_H
#define FOOTING_COMMANDS_METHODS_OVERLAP_H

#include "commands/call.h"
#include "world/object/object.h"

/* Fails as `blocked` if the call has it, and anything but the object itself is in the way. */
bool check_if_free(const Call *call, ObjectSpec *spec);

#endif
