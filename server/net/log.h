/* The daemon's log: one line for each entry, on standard error. */
#ifndef FOOTING_NET_LOG_H
#define FOOTING_NET_LOG_H

typedef enum {
    LOG_INFO,
    LOG_WARNING,
} LogLevel;

/* Control characters and bytes that aren't UTF-8 are escaped, so users' text can't forge a line. */
void log_line(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
