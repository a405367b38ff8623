#include "commands/explanation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PHRASE_SIZE 96

/* The two sides of a broken rule, both in `unit`. */
typedef struct {
    char claimed[PHRASE_SIZE];
    const char *bound; /* what set the limit */
    double amount;
    const char *unit;
} Breach;

#define CLAIMED(breach, ...) snprintf((breach)->claimed, PHRASE_SIZE, __VA_ARGS__)

static Breach breach_of(const Event *event)
{
    Vec3 way = vec3_sub(event->claimed, event->from);
    double run = vec2_length(vec2_of(way)), ms = event->seconds * 1000;
    Breach breach = {.amount = vec3_length(way), .unit = "m"};
    switch (event->rule) {
    case RULE_TIME:
        CLAIMED(&breach, "%.2f m across with only %.0f ms left in its bank of time", run, ms);
        breach.amount = run;
        breach.bound = "That time";
        break;
    case RULE_SPEED:
        CLAIMED(&breach, "%.2f m across in %.0f ms", run, ms);
        breach.amount = run;
        breach.bound = "Its speed";
        break;
    case RULE_WALL:
        CLAIMED(&breach, "a move of %.2f m, into or through a wall", breach.amount);
        breach.bound = "The free way";
        break;
    case RULE_ENVELOPE:
        CLAIMED(&breach, "a move of %.2f m, into or through the thing with id %" PRId64,
                breach.amount, event->other);
        breach.bound = "The free way";
        break;
    case RULE_HEIGHT:
        CLAIMED(&breach, "a height of %.2f m", event->claimed.y);
        breach.amount = event->claimed.y;
        breach.bound = "The most that it could rise";
        break;
    case RULE_FALL:
        CLAIMED(&breach, "a drop of %.2f m in %.0f ms", -way.y, ms);
        breach.amount = -way.y;
        breach.bound = "Gravity";
        break;
    case RULE_ACCELERATION:
        CLAIMED(&breach, "%.2f m across in %.0f ms", run, ms);
        breach.amount = run;
        breach.bound = "Its acceleration";
        break;
    case RULE_MEDIUM:
        CLAIMED(&breach, "a move of %.2f m, out of the water", breach.amount);
        breach.bound = "The shore";
        break;
    default:
        CLAIMED(&breach, "a move of %.2f m in %.0f ms", breach.amount, ms);
    }
    return breach;
}

static int state_breach(const Event *event, char *text)
{
    double over = event->amount;
    if (event->rule == RULE_AIR_TIME)
        return snprintf(text, EXPLANATION_SIZE,
                        "Claimed to be still in the air, in rows that fell behind the clock. Its "
                        "bank of time allows some of that, and it was %.2f s over.",
                        over);
    if (event->rule == RULE_IMPULSE)
        return snprintf(
            text, EXPLANATION_SIZE,
            "Claimed to be %.2f m further behind a push than steering against it allows.", over);
    if (event->rule == RULE_TURN)
        return snprintf(
            text, EXPLANATION_SIZE,
            "Claimed a turn in %.0f ms that was %.0f degrees more than its turn rate allowed.",
            event->seconds * 1000, over * 180 / M_PI);
    if (event->rule == RULE_FLOOR && over > 0)
        return snprintf(text, EXPLANATION_SIZE,
                        "Claimed a height of %.2f m, under the floor. The floor allowed %.2f m, so "
                        "it was %.2f m too low.",
                        event->claimed.y, event->claimed.y + over, over);
    Breach breach = breach_of(event);
    if (!breach.bound || over == 0)
        return snprintf(text, EXPLANATION_SIZE,
                        "Claimed %s, against the rule \"%s\". It was allowed to go %.2f m.",
                        breach.claimed, rule_name(event->rule),
                        vec3_distance(event->from, event->position));
    double allowed = breach.amount - over;
    return snprintf(text, EXPLANATION_SIZE,
                    "Claimed %s. %s allowed %.2f %s, so it was %.2f %s over.", breach.claimed,
                    breach.bound, event->rule == RULE_HEIGHT ? allowed : greater(allowed, 0),
                    breach.unit, over, breach.unit);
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
