/* An entity as bytes, and back. A record holds only what differs from its base: the level's own
 * version of the entity if there is one, and otherwise the defaults. */
#ifndef FOOTING_STORE_ENTITY_RECORD_H
#define FOOTING_STORE_ENTITY_RECORD_H

#include "store/entity.h"

/* A bit for each field that the game can set. They are not stored. */
typedef uint64_t FieldSet;

/* The field with the name of that key of a call, or none. */
FieldSet entity_field_named(RecordKind kind, const char *key);

/* Appends the record. The fields in `*set` are written in any case, and those that differ are added
 * to it. False if it has no field at all. */
bool entity_record_write(Codec *codec, const Entity *entity, const Entity *base, FieldSet *set);

/* Lays the record over `entity`, which holds the base of its kind, and gives the fields that it
 * had. Returns a fault, or NULL. The caller frees the entity in either case. */
const char *entity_record_read(const void *bytes, size_t size, Entity *entity, FieldSet *set);

#endif
