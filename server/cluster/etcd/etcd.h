/* Calls to etcd's JSON gateway, on whichever member answers. */
#ifndef FOOTING_CLUSTER_ETCD_ETCD_H
#define FOOTING_CLUSTER_ETCD_ETCD_H

#include <cjson/cJSON.h>
#include <stdatomic.h>

#include "cluster/etcd/transport.h"
#include "wire/writer.h"

#define MAX_ETCD_MEMBERS 16
#define ETCD_URL_SIZE 320

/* What all threads share. Its texts are borrowed, and each may be NULL. */
typedef struct {
    char urls[MAX_ETCD_MEMBERS][ETCD_URL_SIZE];
    size_t count;
    const char *ca_file, *cert_file, *key_file, *user, *password;
    atomic_size_t preferred; /* the member that is asked first */
} Etcd;

/* URLs with commas between them. One without a scheme has http. */
bool etcd_set_members(Etcd *etcd, const char *list, Error *error);

/* One thread's way to it. Its owner sets the first two, and calls etcd_client_free. */
typedef struct {
    Etcd *etcd;
    Transport *transport; /* on which the calling job waits; or NULL, and then calls block */
    CURL *easy;           /* which keeps the connection of one that blocks */
    char *token;
} EtcdClient;

void etcd_client_free(EtcdClient *client);

/* The answer, for the caller to delete. It may reach etcd more than once. NULL with the error
 * `unavailable` if no member answered, and then it may still take effect. etcd's own refusals are
 * `not_found`, `unauthorized` or `invalid`. */
cJSON *etcd_call(EtcdClient *client, const char *path, Text body, Error *error);

/* One request, for an answer that never ends. Its job waits on `transfer.waiting`, which is woken
 * for each part too. */
typedef struct {
    Transfer transfer; /* first, so that its address is the post's */
    EtcdClient *client;
    size_t member;
    struct curl_slist *headers;
    Writer answer;
    char fault[CURL_ERROR_SIZE];
} Post;

/* It borrows the body until post_end. */
void post_begin(Post *post, EtcdClient *client, const char *path, Text body, long timeout_ms);
void post_end(Post *post);

/* etcd writes 64-bit numbers as strings, and leaves out those that are 0. */
int64_t etcd_integer(const cJSON *object, const char *key);
void write_format(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

#endif
