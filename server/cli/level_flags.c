#include "cli/level_flags.h"

#include <ctype.h>
#include <strings.h>

#include "cli/usage.h"

bool level_flag_take(LevelOptions *options, int flag, const char *value, Error *error)
{
    if (flag == LEVEL_FLAG_SCALE)
        return parse_number(value, MIN_SCALE, MAX_SCALE, &options->scale) ||
               FAIL(error, ERROR_INVALID, "--scale takes a number from %g to %g, not \"%s\"",
                    MIN_SCALE, MAX_SCALE, value);
    if (flag == LEVEL_FLAG_UP) {
        options->up = (char)tolower((unsigned char)value[0]);
        return strcasecmp(value, "y") == 0 || strcasecmp(value, "z") == 0 ||
               FAIL(error, ERROR_INVALID, "--up takes y or z, not \"%s\"", value);
    }
    options->has_axes = axes_parse(value, &options->axes);
    return options->has_axes ||
           FAIL(error, ERROR_INVALID, "--axes takes each axis once, such as -x,y,z, not \"%s\"",
                value);
}
