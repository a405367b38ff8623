/* protocol/vectors.json, for the tests of both ends. All that is handed out lasts until the test's
 * process ends. */
#ifndef FOOTING_TESTS_VECTORS_H
#define FOOTING_TESTS_VECTORS_H

#include "tests/support/wire.h"
#include "wire/text.h"

/* The value at a path in the file, such as "steps". */
const cJSON *vectors_at(const char *path);
#define EACH(item, list) for (const cJSON *(item) = (list)->child; (item); (item) = (item)->next)

/* The bytes that the hex under that key stands for. */
Text vectors_bytes(const cJSON *step, const char *key);
const char *vectors_hex(Text bytes);

Text vectors_pack(const msgpack_object *value);
/* The bytes must be exactly one value. */
msgpack_object vectors_unpack(Text bytes);
msgpack_object vectors_value(const cJSON *json);
/* Fails the test unless the two are the same, to the last bit and in the order of their keys. A
 * NULL `json` is nil. */
void vectors_expect(const char *name, const msgpack_object *value, const cJSON *json);

#endif
