#include "cluster/etcd/curl_library.h"

#include <dlfcn.h>

CurlLibrary curl;

bool curl_library_load(Error *error)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    bool ok = library != NULL;
#define LOAD(name) ok = ok && (*(void **)&curl.name = dlsym(library, "curl_" #name));
    CURL_FUNCTIONS(LOAD)
    if (!ok)
        return FAIL(error, ERROR_SYSTEM, "a cluster needs the package libcurl4: %s", dlerror());
    return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
           FAIL(error, ERROR_SYSTEM, "libcurl could not start");
}
