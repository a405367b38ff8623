/* The daemon's log: one line for each entry, on standard error. */
#ifndef FOOTING_NET_LOG_H
#define FOOTING_NET_LOG_H

#include "base/error.h"

typedef enum {
    LOG_DEBUG,
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
} LogLevel;

typedef struct {
    LogLevel least;
    bool as_json;
} LogStyle;

bool log_parse_level(const char *text, LogStyle *style, Error *error);
bool log_parse_format(const char *text, LogStyle *style, Error *error);
/* For the whole process, before it starts a thread. */
void log_set_style(LogStyle style);

/* Control characters and bytes that aren't UTF-8 are escaped, so users' text can't forge a line. */
void log_line(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
