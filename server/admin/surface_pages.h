/* The admin port's pages of surfaces: the ground's, and then each building's. */
#ifndef FOOTING_ADMIN_SURFACE_PAGES_H
#define FOOTING_ADMIN_SURFACE_PAGES_H

#include "admin/request.h"

Responder get_surfaces;

#endif
