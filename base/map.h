// A hash table from byte strings to numbers or pointers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

union map_value {
    uint64_t number;
    double real;
    void *pointer;
};

// Starts as {0}. Copies its keys.
struct map {
    struct map_entry **buckets;
    size_t bucket_count;
    size_t count;
};

// Null if the key is absent. A value stays where it is until its key is removed.
union map_value *map_find(const struct map *map, const void *key, size_t size);

// The key's value, added as zero if the key is new. `added` may be null.
union map_value *map_put(struct map *map, const void *key, size_t size, bool *added);
bool map_remove(struct map *map, const void *key, size_t size);

// Some value's pointer that `matches`, or null. It looks at them all.
void *map_search(const struct map *map, bool (*matches)(const void *pointer, const void *wanted),
                 const void *wanted);

// `release`, unless null, is given each value's pointer.
void map_clear(struct map *map, void (*release)(void *));
