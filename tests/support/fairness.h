/* Folders of honest traces, and how often each engine's are corrected. A trace is ENGINE-LEVEL.csv,
 * or LEVEL.csv for Jolt. One that has a level of its own name beside it is a case: a short run that
 * shows one quirk, and counts toward no rate. */
#ifndef FOOTING_TESTS_FAIRNESS_H
#define FOOTING_TESTS_FAIRNESS_H

#include "tune/playback.h"

typedef struct {
    const char *name;   /* as its traces' names begin */
    const char *preset; /* the setting `engine` */
    double air_speed;   /* or 0, where it is no faster in the air */
    double most;        /* corrections in a million that it may get with its preset */
    double most_plain;  /* and with none on the samples, which is the first release's rate there */
} Engine;

typedef struct {
    const char *name;
    Network network;
} NamedNetwork;

#define ENGINE_COUNT 8
#define NETWORK_COUNT 5
extern const Engine ENGINES[ENGINE_COUNT];
extern const NamedNetwork NETWORKS[NETWORK_COUNT];

typedef struct {
    char *path, *level_path;
    const Engine *engine;
    bool is_case;
    Level *level;
    Trace trace;
} HonestTrace;

/* The owner frees it with traces_free. */
typedef ARRAY(HonestTrace) HonestTraces;

/* NULL if there is none. */
const Engine *engine_named(const char *name);
/* What its game would say: the preset and the speed in the air, or only its greatest speed. */
BodySettings engine_settings(const Engine *engine, bool with_preset);

/* Adds one trace. With no `level_path`, its level is sought beside it and among the samples. */
bool traces_add(HonestTraces *traces, const char *path, const char *level_path, Error *error);
/* Adds all in a folder and its subfolders. */
bool traces_add_folder(HonestTraces *traces, const char *folder, Error *error);
void traces_free(HonestTraces *traces);

/* The caller frees the faults' items. */
Playback trace_play(const HonestTrace *trace, BodySettings settings, Network network);

#endif
