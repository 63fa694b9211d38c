#include "base/map.h"

#include "base/hash.h"

struct map_entry {
    struct map_entry *next;
    union map_value value;
    uint32_t hash;
    uint32_t size;
    unsigned char key[];
};

// The link that points to the key's entry, or the null one that ends its bucket.
static struct map_entry **locate(const struct map *map, const void *key, size_t size, uint32_t hash)
{
    struct map_entry **link = &map->buckets[hash & (map->bucket_count - 1)];
    while (*link && ((*link)->hash != hash || (*link)->size != size ||
                     memcmp((*link)->key, key, size) != 0)) {
        link = &(*link)->next;
    }
    return link;
}

static void grow(struct map *map)
{
    size_t bucket_count = map->bucket_count ? 2 * map->bucket_count : 16;
    struct map_entry **buckets = xcalloc(bucket_count, sizeof *buckets);
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (struct map_entry *entry = map->buckets[i], *next; entry; entry = next) {
            struct map_entry **head = &buckets[entry->hash & (bucket_count - 1)];
            next = entry->next;
            entry->next = *head;
            *head = entry;
        }
    }
    free(map->buckets);
    map->buckets = buckets;
    map->bucket_count = bucket_count;
}

union map_value *map_find(const struct map *map, const void *key, size_t size)
{
    struct map_entry *entry = map->count ? *locate(map, key, size, hash_quick(key, size)) : NULL;
    return entry ? &entry->value : NULL;
}

union map_value *map_put(struct map *map, const void *key, size_t size, bool *added)
{
    if (map->count >= map->bucket_count) {
        grow(map);
    }
    uint32_t hash = hash_quick(key, size);
    struct map_entry **link = locate(map, key, size, hash);
    if (added) {
        *added = !*link;
    }
    if (!*link) {
        *link = xcalloc(1, sizeof **link + size);
        (*link)->hash = hash;
        (*link)->size = size;
        memcpy((*link)->key, key, size);
        map->count++;
    }
    return &(*link)->value;
}

bool map_remove(struct map *map, const void *key, size_t size)
{
    struct map_entry **link = map->count ? locate(map, key, size, hash_quick(key, size)) : NULL;
    if (!link || !*link) {
        return false;
    }
    struct map_entry *entry = *link;
    *link = entry->next;
    free(entry);
    map->count--;
    return true;
}

void *map_search(const struct map *map, bool (*matches)(const void *pointer, const void *wanted),
                 const void *wanted)
{
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (const struct map_entry *entry = map->buckets[i]; entry; entry = entry->next) {
            if (matches(entry->value.pointer, wanted)) {
                return entry->value.pointer;
            }
        }
    }
    return NULL;
}

void map_clear(struct map *map, void (*release)(void *))
{
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (struct map_entry *entry = map->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            if (release) {
                release(entry->value.pointer);
            }
            free(entry);
        }
    }
    free(map->buckets);
    *map = (struct map){0};
}
