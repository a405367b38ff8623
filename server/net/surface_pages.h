/* The admin port's pages of surfaces: the ground's, and then each building's. */
#ifndef FOOTING_NET_SURFACE_PAGES_H
#define FOOTING_NET_SURFACE_PAGES_H

#include "net/request.h"

Responder get_surfaces;

#endif
