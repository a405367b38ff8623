/* A body's settings on the wire, for the methods that take them. */
#ifndef FOOTING_COMMANDS_METHODS_BODY_H
#define FOOTING_COMMANDS_METHODS_BODY_H

#include "commands/call.h"

/* Changes those settings that the call gives. */
bool read_settings(const Call *call, BodySettings *settings);

#endif
