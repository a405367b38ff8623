/* The live map's files, which are built into the binary. */
#ifndef FOOTING_ADMIN_MAP_FILES_H
#define FOOTING_ADMIN_MAP_FILES_H

#include <microhttpd.h>

typedef struct PageFile PageFile;

/* NULL unless the request reads one of the files. */
const PageFile *page_find(const char *verb, const char *path);
enum MHD_Result page_send(struct MHD_Connection *connection, const PageFile *file);

#endif
