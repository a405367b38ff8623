#include "tests/support/scrape.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/wire.h"

const char *scrape(void)
{
    static char reply[1 << 16];
    int socket = wire_open(served.admin)->socket;
    dprintf(socket, "GET /metrics HTTP/1.0\r\n\r\n");
    FILE *stream = fdopen(socket, "r");
    cr_assert(stream);
    reply[fread(reply, 1, sizeof reply - 1, stream)] = '\0';
    fclose(stream);
    cr_assert(strstr(reply, "text/plain; version=0.0.4"), "got %s", reply);
    return strstr(reply, "\r\n\r\n") + 4;
}

double scrape_value(const char *series)
{
    char start[512];
    int size = snprintf(start, sizeof start, "\nfooting_%s ", series);
    const char *text = scrape(), *line = strstr(text, start);
    cr_assert(line, "no %s in %s", series, text);
    return strtod(line + size, NULL);
}
