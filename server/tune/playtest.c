#include "tune/playtest.h"

#include <stdlib.h>
#include <string.h>

bool playtest_judge(Playtest *playtest, const Trial *trial, Error *error)
{
    playtest->mistakes.count = 0;
    for (size_t i = 0; i < playtest->players.count; i++)
        playtest->players.items[i].claims = playtest->players.items[i].corrected = 0;
    if (!playtest->judge(playtest, trial, error))
        return false;
    for (size_t i = 0; i < playtest->mistakes.count; i++)
        playtest->players.items[playtest->mistakes.items[i].player].corrected++;
    return true;
}

void playtest_free(Playtest *playtest)
{
    if (playtest->source)
        playtest->close(playtest->source);
    free(playtest->players.items);
    free(playtest->mistakes.items);
}

const Setting *setting_named(const char *name)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (strcmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

void trial_put(Trial *trial, const Setting *setting, double value)
{
    Error never;
    setting_put(&trial->values, setting, value, &never);
    trial->changed |= setting_bit(setting);
}

BodySettings trial_settings(const Trial *trial, const Player *player, BodySettings given)
{
    Error never;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (setting == trial->probed)
            setting_put(&given, setting, player->probe, &never);
        else if (trial->changed & setting_bit(setting))
            setting_put(&given, setting, setting_get(&trial->values, setting), &never);
    /* One trial serves bodies of every size. */
    given.tolerance = lesser(given.tolerance, given.radius);
    return given;
}
