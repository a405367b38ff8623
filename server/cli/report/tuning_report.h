/* What `tune` prints. */
#ifndef FOOTING_CLI_REPORT_TUNING_REPORT_H
#define FOOTING_CLI_REPORT_TUNING_REPORT_H

#include "tune/places.h"
#include "tune/search.h"

typedef struct {
    const Playtest *playtest;
    SettingSet fixed;
    Tuning tuning;
    Places places;
} TuningReport;

/* Both are false without memory. */
bool tuning_report_print(const TuningReport *report);
bool tuning_report_print_json(const TuningReport *report);

#endif
