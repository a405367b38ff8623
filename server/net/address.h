/* Places to listen: HOST:PORT, [IPV6]:PORT, unix:PATH, or any path with a slash. */
#ifndef FOOTING_NET_ADDRESS_H
#define FOOTING_NET_ADDRESS_H

#include <sys/socket.h>
#include <sys/un.h>

#include "base/error.h"

#define ADDRESS_TEXT_SIZE 128

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_storage storage;
    };
    socklen_t size;
} Address;

bool address_parse(const char *text, Address *address, Error *error);
bool address_of_path(const char *path, Address *address, Error *error);
void address_format(const Address *address, char text[ADDRESS_TEXT_SIZE]);

static inline bool address_is_unix(const Address *address)
{
    return address->any.sa_family == AF_UNIX;
}

/* Fails for an address that other machines could reach. The error names the `variable` that would
 * allow it. */
bool address_check_loopback(const Address *address, const char *variable, Error *error);

/* A listening socket that doesn't block, for the caller to close, or -1. It fills in the port that
 * was picked for 0, and takes the place of a socket file that nobody listens on. */
int address_listen(Address *address, Error *error);
/* Three octal digits, as chmod takes them. */
bool address_parse_mode(const char *text, mode_t *mode, Error *error);
/* Of a Unix socket that listens. It does nothing for another address, or a mode of 0. */
bool address_set_mode(const Address *address, mode_t mode, Error *error);
/* Removes the socket file that address_listen made, if it made one. */
void address_unlink(const Address *address);

#endif
