#include "tune/playtest.h"

#include <stdlib.h>
#include <string.h>

/* A run is steady if for this many seconds its pace, and its grade, vary by under this share. */
#define STEADY_SECONDS 0.3
#define STEADY_SHARE 0.01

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

void player_note_step(Player *player, Vec3 step, double seconds)
{
    double run = vec2_length(vec2_of(step)), pace = run / greater(seconds, 1e-3);
    if (fabs(step.y) > STEADY_SHARE * run || fabs(pace - player->pace) > STEADY_SHARE * pace) {
        player->pace = pace;
        player->pace_held = 0;
    } else if ((player->pace_held += seconds) >= STEADY_SECONDS) {
        player->top_pace = greater(player->top_pace, lesser(pace, player->pace));
    }
}

void trial_put(Trial *trial, const Setting *setting, double value)
{
    Error never;
    setting_put(&trial->values, setting, value, &never);
    trial->changed |= setting_bit(setting);
}

Trial trial_with_preset(Trial trial)
{
    if (!trial.values.engine)
        return trial;
    /* What a preset fills in comes out the same whatever was there before. */
    BodySettings low = {0}, high = {0};
    Error never;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        setting_put(&low, setting, setting->least, &never);
        setting_put(&high, setting, setting->most, &never);
    }
    settings_use_engine(&low, trial.values.engine, &never);
    settings_use_engine(&high, trial.values.engine, &never);
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (setting_get(&low, setting) == setting_get(&high, setting) &&
            !(trial.changed & setting_bit(setting)))
            trial_put(&trial, setting, setting_get(&low, setting));
    return trial;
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
