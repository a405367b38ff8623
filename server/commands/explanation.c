#include "commands/explanation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAY(...) snprintf(text, EXPLANATION_SIZE, __VA_ARGS__)
#define ALLOWED " allowed %.2f m, so it was %.2f m over."

/* So that the figures of a sentence add up. */
static double shown(double metres)
{
    return round(metres * 100) / 100 + 0.0;
}

/* For the rules that bound a length, which the claim passed by the excess. False for the others. */
static bool state_length(const Event *event, char *text)
{
    Vec3 way = vec3_sub(event->claimed, event->from);
    double run = shown(vec2_length(vec2_of(way))), length = shown(vec3_length(way));
    double height = shown(event->claimed.y), drop = shown(-way.y);
    double ms = event->seconds * 1000, over = shown(event->amount);
    switch (event->amount > 0 ? event->rule : RULE_COUNT) {
    case RULE_TIME:
        return SAY("Claimed %.2f m across with only %.0f ms left in its bank. That time" ALLOWED,
                   run, ms, greater(run - over, 0), over) > 0;
    case RULE_SPEED:
        return SAY("Claimed %.2f m across in %.0f ms. Its speed and reserve" ALLOWED, run, ms,
                   greater(run - over, 0), over) > 0;
    case RULE_WALL:
        return SAY("Claimed a move of %.2f m, into or through a wall or a ceiling. The free "
                   "way" ALLOWED,
                   length, greater(length - over, 0), over) > 0;
    case RULE_ENVELOPE:
        return SAY("Claimed a move of %.2f m, into or through the thing with id %" PRId64
                   ". The free way" ALLOWED,
                   length, event->other, greater(length - over, 0), over) > 0;
    case RULE_HEIGHT:
        return SAY("Claimed a height of %.2f m. Jumping and climbing" ALLOWED, height,
                   height - over, over) > 0;
    case RULE_FLOOR:
        return SAY("Claimed a height of %.2f m. The floor there allowed %.2f m, so it was %.2f m "
                   "under.",
                   height, height + over, over) > 0;
    case RULE_FALL:
        return SAY("Claimed a drop of %.2f m in %.0f ms. Falling" ALLOWED, drop, ms,
                   greater(drop - over, 0), over) > 0;
    default:
        return false;
    }
}

static void state_breach(const Event *event, char *text)
{
    double length = vec3_distance(event->from, event->claimed), ms = event->seconds * 1000;
    double over = event->amount, allowed = vec3_distance(event->from, event->position);
    if (state_length(event, text))
        return;
    if (event->rule == RULE_AIR_TIME)
        SAY("Claimed to be still in the air, in rows that fell behind the clock. They were %.2f s "
            "further behind than its bank allowed.",
            over);
    else if (event->rule == RULE_TURN)
        SAY("Claimed a turn in %.0f ms that was %.0f degrees more than its turn rate allowed.", ms,
            over * 180 / M_PI);
    else if (event->rule == RULE_ACCELERATION)
        SAY("Claimed %.2f m in %.0f ms, with a change of speed or course that took it %.2f m "
            "beyond "
            "what its acceleration allowed.",
            length, ms, over);
    else if (event->rule == RULE_MEDIUM)
        SAY("Claimed a move of %.2f m, out of the water. It was allowed to go %.2f m.", length,
            allowed);
    else if (event->rule == RULE_IMPULSE)
        SAY("Claimed a move of %.2f m in %.0f ms, holding out against a push. It was %.2f m "
            "further "
            "behind the push than its speed allowed.",
            length, ms, over);
    else
        SAY("Claimed a move of %.2f m, which a %s stopped. It was allowed to go %.2f m.", length,
            event->rule == RULE_FLOOR ? "floor or the world's edge" : "wall or another thing",
            allowed);
}

void explain_correction(const Event *correction, char text[EXPLANATION_SIZE])
{
    state_breach(correction, text);
    size_t used = strlen(text);
    snprintf(text + used, EXPLANATION_SIZE - used, "%s%s",
             correction->excused ? " The player may not have seen the cause, so it scored nothing."
                                 : "",
             correction->observed ? " It was only observed, and the claim was taken." : "");
}

void utc_format(double utc_ms, char text[UTC_SIZE])
{
    int64_t ms = (int64_t)clamp(utc_ms, 0, MAX_ID);
    time_t seconds = ms / 1000;
    size_t size =
        strftime(text, UTC_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &(struct tm){0}));
    snprintf(text + size, UTC_SIZE - size, ".%03dZ", (int)(ms % 1000));
}

bool utc_parse(const char *text, double *utc_ms)
{
    struct tm date = {0}, zone = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &date);
    if (!rest)
        return false;
    double ms = 0, worth = 100;
    for (rest += *rest == '.'; *rest >= '0' && *rest <= '9'; rest++) {
        ms += (*rest - '0') * worth;
        worth /= 10;
    }
    rest = strptime(rest, "%z", &zone);
    *utc_ms = (double)(timegm(&date) - zone.tm_gmtoff) * 1000 + ms;
    return rest && !*rest;
}
