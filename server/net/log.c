#include "net/log.h"

#include <cjson/cJSON.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>
#include <unistr.h>

#define MESSAGE_SIZE 1536
#define ESCAPE_SIZE 4 /* \xNN */

static const char *const NAMES[] = {
    [LOG_DEBUG] = "debug", [LOG_INFO] = "info", [LOG_WARNING] = "warning", [LOG_ERROR] = "error"};

static LogStyle current = {.least = LOG_INFO};

bool log_parse_level(const char *text, LogStyle *style, Error *error)
{
    for (LogLevel level = LOG_DEBUG; level <= LOG_ERROR; level++)
        if (strcasecmp(text, NAMES[level]) == 0) {
            style->least = level;
            return true;
        }
    return FAIL(error, ERROR_INVALID, "expected debug, info, warning or error, not \"%s\"", text);
}

bool log_parse_format(const char *text, LogStyle *style, Error *error)
{
    style->as_json = strcasecmp(text, "json") == 0;
    return style->as_json || strcasecmp(text, "text") == 0 ||
           FAIL(error, ERROR_INVALID, "expected text or json, not \"%s\"", text);
}

void log_set_style(LogStyle style)
{
    current = style;
}

static bool is_plain(ucs4_t character)
{
    if (current.as_json && character < 0x7f)
        return true; /* JSON has its own escapes for these */
    bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    bool separator = character == 0x2028 || character == 0x2029;
    return !control && !separator && character != '\\';
}

static void escape(const char *text, char *out)
{
    while (*text) {
        ucs4_t character;
        int size = u8_strmbtouc(&character, (const uint8_t *)text);
        if (size > 0 && is_plain(character))
            while (size--)
                *out++ = *text++;
        else
            out += snprintf(out, ESCAPE_SIZE + 1, "\\x%02x", (unsigned char)*text++);
    }
    *out = '\0';
}

static void print_json(const char *stamp, LogLevel level, const char *message)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "time", stamp);
    cJSON_AddStringToObject(entry, "level", NAMES[level]);
    cJSON_AddStringToObject(entry, "message", message);
    char *line = cJSON_PrintUnformatted(entry);
    if (line)
        fprintf(stderr, "%s\n", line);
    cJSON_free(line);
    cJSON_Delete(entry);
}

void log_line(LogLevel level, const char *format, ...)
{
    if (level < current.least)
        return;
    char message[MESSAGE_SIZE], escaped[MESSAGE_SIZE * ESCAPE_SIZE], stamp[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    escape(message, escaped);
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    if (current.as_json)
        print_json(stamp, level, escaped);
    else
        fprintf(stderr, "%s %s: %s\n", stamp, NAMES[level], escaped);
}
