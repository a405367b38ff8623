#include "tests/adversary/script.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

#define SPACES " \t\r\n"
#define LONGEST_STRETCH 40

static const char *const ACTS[] = {"claim", "walk", "impulse", "wait", "crouch", "stand"};

/* The whole numbers of a step, which its line gives where they are not the usual. */
static const struct {
    const char *name;
    size_t offset;
    int usual, least, most;
} KEYS[] = {
    {"after", offsetof(Step, after_ms), USUAL_MS, 0, 600000},
    {"player", offsetof(Step, player), 0, 0, 8},
    {"parent", offsetof(Step, parent), 0, 0, 8},
    {"lag", offsetof(Step, lag_ms), 0, -1600, 1600},
    {"batch", offsetof(Step, batch), 1, 1, MAX_BATCH},
    {"ahead", offsetof(Step, ahead), 0, 0, 100},
    {"epoch", offsetof(Step, epoch), 0, -8, 8},
};

static int key_value(const Step *step, size_t key)
{
    return *(const int *)((const char *)step + KEYS[key].offset);
}

Step step_by(Vec3 distance)
{
    return (Step){.to = distance, .dt_ms = USUAL_MS, .after_ms = USUAL_MS, .batch = 1};
}

bool step_equal(const Step *a, const Step *b)
{
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (key_value(a, i) != key_value(b, i))
            return false;
    return a->act == b->act && vec3_equal(a->to, b->to) && a->dt_ms == b->dt_ms &&
           a->at_plan == b->at_plan && a->at_level == b->at_level;
}

static double to_thousandths(double value)
{
    return round(value * 1000) / 1000 + 0.0;
}

Step step_rounded(Step step)
{
    step.to = vec3(to_thousandths(step.to.x), to_thousandths(step.to.y), to_thousandths(step.to.z));
    step.dt_ms = to_thousandths(step.dt_ms);
    return step;
}

void step_write(const Step *step, FILE *file)
{
    bool claims = step->act == ACT_CLAIM;
    const char *plan = claims && !step->at_plan ? "~" : "",
               *level = claims && !step->at_level ? "~" : "";
    fputs(ACTS[step->act], file);
    if (step->act < ACT_WAIT)
        fprintf(file, " %s%.10g %s%.10g %s%.10g", plan, step->to.x, level, step->to.y, plan,
                step->to.z);
    if (step->dt_ms != USUAL_MS)
        fprintf(file, " dt=%.10g", step->dt_ms);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (key_value(step, i) != KEYS[i].usual)
            fprintf(file, " %s=%d", KEYS[i].name, key_value(step, i));
}

/* How many times the `length` steps from `first` follow themselves. */
static size_t repeats(const Script *script, size_t first, size_t length)
{
    size_t same = 0;
    while (first + length + same < script->count &&
           step_equal(&script->steps[first + same], &script->steps[first + length + same]))
        same++;
    return same / length;
}

void script_write(const Script *script, FILE *file)
{
    fprintf(file, "scene %s\n", script->scene);
    if (*script->settings)
        fprintf(file, "set %s\n", script->settings);
    for (size_t first = 0; first < script->count;) {
        size_t length = 1, times = 0;
        for (size_t tried = 1; tried <= LONGEST_STRETCH; tried++)
            if (repeats(script, first, tried) * tried > times * length) {
                length = tried;
                times = repeats(script, first, tried);
            }
        for (size_t i = first; i < first + length; i++) {
            step_write(&script->steps[i], file);
            fputc('\n', file);
        }
        if (times > 0)
            fprintf(file, "repeat %zu %zu\n", length, times);
        first += length * (times + 1);
    }
}

static bool read_number(const char *text, double *value)
{
    char *end = NULL;
    *value = text ? strtod(text, &end) : 0;
    return text && end != text && !*end && isfinite(*value);
}

static bool read_coordinate(char **rest, double *value, bool *is_place)
{
    const char *word = strtok_r(NULL, SPACES, rest);
    *is_place = word && *word != '~';
    return word && read_number(word + !*is_place, value);
}

static bool read_key(char *word, Step *step)
{
    const char *name = strsep(&word, "=");
    double value;
    if (!read_number(word, &value))
        return false;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (strcmp(name, KEYS[i].name) == 0 && value >= KEYS[i].least && value <= KEYS[i].most) {
            *(int *)((char *)step + KEYS[i].offset) = (int)value;
            return true;
        }
    step->dt_ms = value;
    return strcmp(name, "dt") == 0;
}

static bool read_step(Script *script, Act act, char **rest)
{
    Step step = step_by(vec3(0, 0, 0));
    step.act = act;
    bool z_is_place = false;
    if (act < ACT_WAIT && !(read_coordinate(rest, &step.to.x, &step.at_plan) &&
                            read_coordinate(rest, &step.to.y, &step.at_level) &&
                            read_coordinate(rest, &step.to.z, &z_is_place)))
        return false;
    for (char *word; (word = strtok_r(NULL, SPACES, rest));)
        if (!read_key(word, &step))
            return false;
    if (z_is_place != step.at_plan || script->count == MAX_STEPS)
        return false;
    script->steps[script->count++] = step;
    return true;
}

static bool read_repeat(Script *script, char **rest)
{
    double length, times;
    if (!read_number(strtok_r(NULL, SPACES, rest), &length) ||
        !read_number(strtok_r(NULL, SPACES, rest), &times) || length < 1 || times < 0 ||
        length > (double)script->count || length * times > (double)(MAX_STEPS - script->count))
        return false;
    for (size_t i = 0; i < (size_t)length * (size_t)times; i++, script->count++)
        script->steps[script->count] = script->steps[script->count - (size_t)length];
    return true;
}

static bool read_word(char **rest, char *text, size_t size)
{
    const char *word = strtok_r(NULL, SPACES, rest);
    return word && (size_t)snprintf(text, size, "%s", word) < size;
}

static bool read_line(Script *script, char *line)
{
    char *rest;
    const char *word = strtok_r(line, SPACES, &rest);
    if (!word || *word == '#')
        return true;
    for (size_t act = 0; act < COUNT_OF(ACTS); act++)
        if (strcmp(word, ACTS[act]) == 0)
            return read_step(script, (Act)act, &rest);
    if (strcmp(word, "scene") == 0)
        return read_word(&rest, script->scene, sizeof script->scene);
    if (strcmp(word, "set") == 0)
        return read_word(&rest, script->settings, sizeof script->settings);
    return strcmp(word, "repeat") == 0 && read_repeat(script, &rest);
}

void script_read(Script *script, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        err(2, "%s", path);
    script->scene[0] = script->settings[0] = '\0';
    script->count = 0;
    char line[512];
    for (int number = 1; fgets(line, sizeof line, file); number++)
        if (!read_line(script, line))
            errx(2, "%s:%d: this is no line of a script, or it goes beyond %d steps", path, number,
                 MAX_STEPS);
    fclose(file);
}
