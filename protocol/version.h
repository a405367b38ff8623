/* The release, which the daemon and both C libraries share, and the protocol that it speaks. */
#ifndef FOOTING_PROTOCOL_VERSION_H
#define FOOTING_PROTOCOL_VERSION_H

#define FOOTING_VERSION "0.1.0"
#define PROTOCOL_VERSION 1

#endif
