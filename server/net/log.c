#include "net/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistr.h>

#define MESSAGE_SIZE 1536
#define ESCAPE_SIZE 4 /* \xNN */

static bool is_plain(ucs4_t character)
{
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

void log_line(LogLevel level, const char *format, ...)
{
    static const char *const names[] = {[LOG_INFO] = "info", [LOG_WARNING] = "warning"};
    char message[MESSAGE_SIZE], escaped[MESSAGE_SIZE * ESCAPE_SIZE], stamp[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    escape(message, escaped);
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    fprintf(stderr, "%s %s: %s\n", stamp, names[level], escaped);
}
