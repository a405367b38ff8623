#include "tests/support/scrape.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "tests/support/admin_port.h"
#include "tests/support/wire.h"

const char *scrape(void)
{
    static char reply[1 << 16];
    Wire *http = admin_send("GET /metrics", "");
    ssize_t size = recv(http->socket, reply, sizeof reply - 1, MSG_WAITALL);
    wire_close(http);
    cr_assert_gt(size, 0);
    reply[size] = '\0';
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
