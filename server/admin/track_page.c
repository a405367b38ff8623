/* A stretch of one body's rows, from the world's recordings. */
#include "admin/responders.h"
#include "commands/explanation.h"
#include "commands/track.h"

#define USUAL_SECONDS 20
#define MOST_SECONDS 300
#define MOST_ROWS 20000

typedef struct {
    const char *folder;
    char world[MAX_NAME_SIZE + 1];
    Id id;
    Stretch stretch;
} Wanted;

static void read_track(Request *request, void *context, Error *error)
{
    const Wanted *wanted = context;
    Track track = {.id = wanted->id};
    track_read_folder(&track, wanted->folder, wanted->world, wanted->stretch, MOST_ROWS, error);
    Map result = write_map(&request->result, AXES_IDENTITY);
    map_flag(&result, "more", track.rows.count >= MOST_ROWS);
    map_list(&result, "rows", &track.rows);
    map_list(&result, "events", &track.events);
    track_free(&track);
}

bool get_track(Request *request)
{
    const Service *service = request->service;
    Wanted wanted = {0};
    int64_t seconds = USUAL_SECONDS;
    char from[QUERY_SIZE];
    if (!request_integer(request, "id", -MAX_ID, MAX_ID, &wanted.id) ||
        !request_integer(request, "seconds", 1, MOST_SECONDS, &seconds))
        return false;
    if (!wanted.id)
        return FAIL(&request->error, ERROR_INVALID, "parameter \"id\" must name a body");
    wanted.stretch.from_ms = service_utc_ms(service) - (double)seconds * 1000;
    if (request_text(request, "from", from) && !utc_parse(from, &wanted.stretch.from_ms))
        return FAIL(&request->error, ERROR_INVALID,
                    "parameter \"from\" must be a time such as 2027-01-04T09:30:00Z");
    if (!service->recordings)
        return FAIL(&request->error, ERROR_INVALID,
                    "this daemon records nothing: serve with --record DIR");
    wanted.stretch.to_ms = wanted.stretch.from_ms + (double)seconds * 1000;
    wanted.folder = recording_folder_path(service->recordings);
    snprintf(wanted.world, sizeof wanted.world, "%s", request->instance->name);
    return request_defer(request, &(Errand){read_track, NULL}, &wanted, sizeof wanted);
}
