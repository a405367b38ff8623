#include "net/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNIX_PREFIX "unix:"

bool address_of_path(const char *path, Address *address, Error *error)
{
    size_t size = strlen(path);
    if (size == 0 || size >= sizeof address->local.sun_path)
        return FAIL(error, ERROR_INVALID, "a socket's path must be 1 to %zu bytes, not \"%s\"",
                    sizeof address->local.sun_path - 1, path);
    *address = (Address){.local.sun_family = AF_UNIX, .size = sizeof address->local};
    memcpy(address->local.sun_path, path, size + 1);
    return true;
}

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

bool address_parse(const char *text, Address *address, Error *error)
{
    if (strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0)
        return address_of_path(text + strlen(UNIX_PREFIX), address, error);
    if (strchr(text, '/') && !strstr(text, "://"))
        return address_of_path(text, address, error);
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || strchr(text, '/') || !is_port(colon + 1))
        return FAIL(error, ERROR_INVALID, "expected HOST:PORT or unix:PATH, not \"%s\"", text);

    int brackets = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int status = getaddrinfo(host, colon + 1, &hints, &found);
    if (status)
        return FAIL(error, ERROR_INVALID, "host \"%s\": %s", host, gai_strerror(status));
    /* A name with both kinds of address means IPv4, which every client can reach. */
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *other = found->ai_next; other; other = other->ai_next)
        if (other->ai_family == AF_INET && chosen->ai_family != AF_INET)
            chosen = other;
    *address = (Address){.size = chosen->ai_addrlen};
    memcpy(&address->storage, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

void address_format(const Address *address, char text[ADDRESS_TEXT_SIZE])
{
    if (address_is_unix(address)) {
        snprintf(text, ADDRESS_TEXT_SIZE, UNIX_PREFIX "%s", address->local.sun_path);
        return;
    }
    char host[64] = "?", port[8] = "?";
    getnameinfo(&address->any, address->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

static bool is_loopback(const Address *address)
{
    const struct sockaddr_in *v4 = (const void *)&address->storage;
    const struct sockaddr_in6 *v6 = (const void *)&address->storage;
    if (address->any.sa_family == AF_INET)
        return ntohl(v4->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return address_is_unix(address) || IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr);
}

bool address_check_loopback(const Address *address, const char *variable, Error *error)
{
    char text[ADDRESS_TEXT_SIZE];
    address_format(address, text);
    return is_loopback(address) ||
           FAIL(error, ERROR_INVALID,
                "refusing to listen on %s: other machines could reach it, and %s is not set", text,
                variable);
}

/* A daemon that was killed leaves its socket file behind. No other kind of file is touched. */
static void remove_stale_socket(const Address *address)
{
    struct stat file;
    if (lstat(address->local.sun_path, &file) != 0 || !S_ISSOCK(file.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return;
    if (connect(probe, &address->any, address->size) != 0 && errno == ECONNREFUSED)
        address_unlink(address);
    close(probe);
}

int address_listen(Address *address, Error *error)
{
    if (address_is_unix(address))
        remove_stale_socket(address);
    int listener = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, &address->any, address->size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        (address_is_unix(address) || getsockname(listener, &address->any, &address->size) == 0))
        return listener;

    const char *reason = strerror(errno);
    char text[ADDRESS_TEXT_SIZE];
    address_format(address, text);
    error_set(error, ERROR_SYSTEM, "can't listen on %s: %s", text, reason);
    if (listener >= 0)
        close(listener);
    return -1;
}

bool address_parse_mode(const char *text, mode_t *mode, Error *error)
{
    unsigned long bits = strtoul(text, NULL, 8);
    *mode = (mode_t)bits;
    return (!text[strspn(text, "01234567")] && bits >= 0100 && bits <= 0777) ||
           FAIL(error, ERROR_INVALID, "expected three octal digits, such as 660, not \"%s\"", text);
}

bool address_set_mode(const Address *address, mode_t mode, Error *error)
{
    return !mode || !address_is_unix(address) || chmod(address->local.sun_path, mode) == 0 ||
           FAIL(error, ERROR_SYSTEM, "can't set the permissions of %s: %s", address->local.sun_path,
                strerror(errno));
}

void address_unlink(const Address *address)
{
    if (address_is_unix(address))
        unlink(address->local.sun_path);
}
