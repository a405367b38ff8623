#include "cli/report/tuning_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/report/parts.h"

#define MOST_SHOWN 10

static const char *const KINDS[] = {
    [CHOICE_FOUND] = "found",
    [CHOICE_UNUSED] = "unused",
    [CHOICE_VARIED] = "varies",
    [CHOICE_FIXED] = "given",
};

static double rounded(double value)
{
    return round(value * 1000) / 1000 + 0.0;
}

static const char *name_of(const TuningReport *report, size_t player)
{
    return report->playtest->players.items[player].name;
}

static Bound bound_of(const TuningReport *report, size_t tunable, const BodySettings *settings)
{
    return TUNABLES[tunable].bound(settings, report->playtest->gravity);
}

/* Those that the user gave, and those found that are neither the game's nor the default. */
static bool is_to_paste(const TuningReport *report, const Setting *setting)
{
    const Tuning *tuning = &report->tuning;
    BodySettings usual = settings_default();
    double value = setting_get(&tuning->after, setting);
    for (size_t i = 0; i < TUNABLE_COUNT; i++)
        if (tuning->choices[i].setting == setting && tuning->choices[i].kind == CHOICE_FOUND)
            return TUNABLES[i].kind == NEED_GAME ||
                   value != setting_get(&tuning->before, setting) ||
                   value != setting_get(&usual, setting);
    return report->fixed & setting_bit(setting);
}

static bool add_setting(cJSON *object, const Setting *setting, const BodySettings *settings)
{
    double value = setting_shown(settings, setting);
    if (setting->type == SETTING_ENGINE)
        return report_add_text(object, setting->name, ENGINE_PRESETS[settings->engine - 1].name);
    return setting->type == SETTING_FLAG ? cJSON_AddBoolToObject(object, setting->name, value != 0)
                                         : cJSON_AddNumberToObject(object, setting->name, value);
}

static bool add_settings(cJSON *object, const TuningReport *report)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (is_to_paste(report, setting) && !add_setting(object, setting, &report->tuning.after))
            return false;
    return object != NULL;
}

static bool print_and_delete(cJSON *json, bool is_whole, bool on_one_line)
{
    char *text = is_whole ? cJSON_PrintBuffered(json, 256, !on_one_line) : NULL;
    cJSON_Delete(json);
    if (!text)
        return false;
    puts(text);
    free(text);
    return true;
}

static void print_choice(const TuningReport *report, size_t index)
{
    const Choice *choice = &report->tuning.choices[index];
    Bound was = bound_of(report, index, &report->tuning.before),
          is = bound_of(report, index, &report->tuning.after);
    printf("%-13s%7g", choice->setting->name,
           setting_shown(&report->tuning.before, choice->setting));
    if (choice->kind == CHOICE_FOUND)
        printf("%8g", choice->needed);
    else
        printf("%8s", KINDS[choice->kind]);
    printf("%8g  %s %.2f %s%s", setting_shown(&report->tuning.after, choice->setting), is.before,
           is.amount, is.unit, is.after);
    if (rounded(was.amount) != rounded(is.amount))
        printf(" (was %.2f)", was.amount);
    puts("");
}

static void print_outvoted(const TuningReport *report)
{
    size_t shown = 0;
    for (size_t i = 0; i < TUNABLE_COUNT; i++) {
        const Choice *choice = &report->tuning.choices[i];
        if (choice->outvoted == 0)
            continue;
        if (shown++ == 0)
            puts("\nToo few need more. If they are honest, give the setting with --set:");
        printf("  body %s needs %s %g", name_of(report, choice->neediest), choice->setting->name,
               choice->most_needed);
        if (choice->outvoted > 1)
            printf(", the most of %zu bodies", choice->outvoted);
        puts("");
    }
}

static void print_rest(size_t count)
{
    if (count > MOST_SHOWN)
        printf("  and %zu more, which --json lists\n", count - MOST_SHOWN);
}

static void print_outliers(const Playtest *playtest)
{
    size_t count = 0;
    for (size_t i = 0; i < playtest->players.count; i++) {
        const Player *player = &playtest->players.items[i];
        if (!player_is_outlier(player))
            continue;
        if (count++ == 0)
            puts("\nCorrected again and again, as cheaters or at a fault of the level:");
        if (count <= MOST_SHOWN)
            printf("  body %s: %zu of %zu claims\n", player->name, player->corrected,
                   player->claims);
    }
    print_rest(count);
}

static void print_places(const TuningReport *report)
{
    if (report->places.count > 0)
        printf("\nPlaces that still correct:\n  %-32s%-9s%7s%7s%8s  %s\n", "Position", "Rule",
               "Claims", "Bodies", "Excess", "First");
    for (size_t i = 0; i < report->places.count && i < MOST_SHOWN; i++) {
        const Place *place = &report->places.items[i];
        const Mistake *first = &place->first;
        char position[96];
        snprintf(position, sizeof position, "[%.10g, %.10g, %.10g]", rounded(first->place.x),
                 rounded(first->place.y), rounded(first->place.z));
        printf("  %-31s %-9s%7zu%7zu%8.2f  body %s, tick %" PRId64 "\n", position,
               rule_name(first->rule), place->corrected, place->players, place->excess,
               name_of(report, first->player), first->tick);
    }
    print_rest(report->places.count);
}

bool tuning_report_print(const TuningReport *report)
{
    const Tuning *tuning = &report->tuning;
    size_t bodies = report->playtest->players.count;
    printf("%zu claims of %zu %s: %zu corrected before, and %zu with these settings.\n",
           tuning->tally_after.claims, bodies, bodies == 1 ? "body" : "bodies",
           tuning->tally_before.corrected, tuning->tally_after.corrected);
    if (report->playtest->cut_short)
        printf("Only the recording's first %d claims were used.\n", MAX_PLAYTEST_CLAIMS);
    printf("\nGive body.spawn:\n  ");
    cJSON *settings = cJSON_CreateObject();
    if (!print_and_delete(settings, add_settings(settings, report), true))
        return false;
    printf("\n%-13s%7s%8s%8s  %s\n", "Setting", "Before", "Needed", "Chosen", "A cheater can then");
    for (size_t i = 0; i < TUNABLE_COUNT; i++)
        print_choice(report, i);
    print_outvoted(report);
    print_outliers(report->playtest);
    print_places(report);
    return true;
}

static bool add_count(cJSON *object, const char *key, size_t count)
{
    return cJSON_AddNumberToObject(object, key, (double)count);
}

static bool add_choice(cJSON *item, const TuningReport *report, size_t index)
{
    const Tuning *tuning = &report->tuning;
    const Choice *choice = &tuning->choices[index];
    Bound is = bound_of(report, index, &tuning->after);
    char cost[128];
    snprintf(cost, sizeof cost, "%s %.2f %s%s", is.before, is.amount, is.unit, is.after);
    return report_add_text(item, "setting", choice->setting->name) &&
           report_add_text(item, "source", KINDS[choice->kind]) &&
           cJSON_AddNumberToObject(item, "before",
                                   setting_shown(&tuning->before, choice->setting)) &&
           cJSON_AddNumberToObject(item, "needed",
                                   choice->kind == CHOICE_FOUND ? choice->needed : NAN) &&
           cJSON_AddNumberToObject(item, "chosen",
                                   setting_shown(&tuning->after, choice->setting)) &&
           report_add_text(item, "cost", cost) &&
           cJSON_AddNumberToObject(item, "bound", rounded(is.amount)) &&
           cJSON_AddNumberToObject(item, "bound_before",
                                   rounded(bound_of(report, index, &tuning->before).amount)) &&
           add_count(item, "outvoted", choice->outvoted) &&
           report_add_text(item, "neediest",
                           choice->outvoted ? name_of(report, choice->neediest) : NULL) &&
           cJSON_AddNumberToObject(item, "most_needed",
                                   choice->outvoted ? choice->most_needed : NAN);
}

static bool add_outlier(cJSON *item, const Player *player)
{
    return report_add_text(item, "body", player->name) &&
           add_count(item, "claims", player->claims) &&
           add_count(item, "corrected", player->corrected);
}

static bool add_place(cJSON *item, const TuningReport *report, const Place *place)
{
    const Mistake *first = &place->first;
    double position[] = {rounded(first->place.x), rounded(first->place.y), rounded(first->place.z)};
    return item &&
           cJSON_AddItemToObjectCS(item, "position", cJSON_CreateDoubleArray(position, 3)) &&
           report_add_text(item, "rule", rule_name(first->rule)) &&
           add_count(item, "corrected", place->corrected) &&
           add_count(item, "bodies", place->players) &&
           cJSON_AddNumberToObject(item, "excess", rounded(place->excess)) &&
           report_add_text(item, "body", name_of(report, first->player)) &&
           cJSON_AddNumberToObject(item, "tick", (double)first->tick);
}

bool tuning_report_print_json(const TuningReport *report)
{
    const Playtest *playtest = report->playtest;
    cJSON *root = cJSON_CreateObject();
    bool ok = add_settings(cJSON_AddObjectToObject(root, "settings"), report) &&
              add_count(root, "claims", report->tuning.tally_after.claims) &&
              add_count(root, "bodies", playtest->players.count) &&
              add_count(root, "corrected_before", report->tuning.tally_before.corrected) &&
              add_count(root, "corrected", report->tuning.tally_after.corrected) &&
              cJSON_AddBoolToObject(root, "cut_short", playtest->cut_short);
    cJSON *choices = cJSON_AddArrayToObject(root, "choices"),
          *outliers = cJSON_AddArrayToObject(root, "outliers"),
          *places = cJSON_AddArrayToObject(root, "places");
    ok = ok && choices && outliers && places;
    for (size_t i = 0; ok && i < TUNABLE_COUNT; i++)
        ok = add_choice(report_add_item(choices), report, i);
    for (size_t i = 0; ok && i < playtest->players.count; i++)
        ok = !player_is_outlier(&playtest->players.items[i]) ||
             add_outlier(report_add_item(outliers), &playtest->players.items[i]);
    for (size_t i = 0; ok && i < report->places.count; i++)
        ok = add_place(report_add_item(places), report, &report->places.items[i]);
    return print_and_delete(root, ok, false);
}
