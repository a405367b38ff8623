/* libcurl, which is loaded only by a node of a cluster. It brings thirty libraries of its own, and
 * a lone daemon needs none of them. */
#ifndef FOOTING_CLUSTER_ETCD_CURL_LIBRARY_H
#define FOOTING_CLUSTER_ETCD_CURL_LIBRARY_H

#include <curl/curl.h>

#include "base/error.h"

/* clang-format off */
#define CURL_FUNCTIONS(EACH)                                                                       \
    EACH(global_init) EACH(slist_append) EACH(slist_free_all)                                      \
    EACH(easy_init) EACH(easy_cleanup) EACH(easy_setopt) EACH(easy_getinfo) EACH(easy_perform)     \
    EACH(easy_strerror)                                                                            \
    EACH(multi_init) EACH(multi_cleanup) EACH(multi_setopt) EACH(multi_assign)                     \
    EACH(multi_add_handle) EACH(multi_remove_handle) EACH(multi_socket_action) EACH(multi_info_read)
/* clang-format on */

#define CURL_POINTER(name) __typeof__(curl_##name) *(name);
typedef struct {
    CURL_FUNCTIONS(CURL_POINTER)
} CurlLibrary;

extern CurlLibrary curl;

/* Before any thread uses it. */
bool curl_library_load(Error *error);

#endif
