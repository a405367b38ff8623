/* The admin port's pages of what is in a world, in order of id. A page takes one pass over the
 * world, and sorts only what it shows. */
#ifndef FOOTING_ADMIN_LISTS_H
#define FOOTING_ADMIN_LISTS_H

#include "admin/request.h"

#define USUAL_PAGE 1000
#define LARGEST_PAGE 2000
#define POSITIONS_PAGE 20000

#endif
