#include "space/walk.h"
#include "tests/fuzz/targets.h"

// Pruning by bounds must not change the count.
static void count_by_brute_force(const struct space *space)
{
    double count = 0;
    for (uint32_t a = 0; a < space_choice_count(space, 0); a++) {
        for (uint32_t b = 0; b < space_choice_count(space, 1); b++) {
            for (uint32_t split = 0; split < space_choice_count(space, 2); split++) {
                count += space_allows(space, (uint32_t[]){a, b, split});
            }
        }
    }
    struct error err;
    struct walker *walker = walker_new(space);
    struct space_size size = walker_size(walker);
    must(!size.exact || !walker_check(walker, &err) || size.count == count);
    walker_free(walker);
}

static struct space *space_with(const char *text, bool as_values)
{
    cJSON *spec = cJSON_Parse("{\"knobs\": {\"A\": [-3, 0, 1, 4], \"B\": [0.5, 2, 64],"
                              "\"S\": {\"split\": \"M\", \"parts\": 2}}}");
    if (as_values) {
        cJSON_AddStringToObject(cJSON_GetObjectItem(spec, "knobs"), "V", text);
    } else {
        cJSON_AddItemToObject(spec, "constraints", cJSON_CreateStringArray(&text, 1));
    }
    struct error err;
    struct shape shape = {0};
    shape_set(&shape, "M", 12);
    const struct json root = json_root(spec);
    struct space *space = space_new(&root, &shape, &err);
    shape_clear(&shape);
    cJSON_Delete(spec);
    return space;
}

void fuzz_expression(const char *data, size_t size)
{
    char *text = xstrndup(data, size);
    for (int as_values = 0; as_values < 2; as_values++) {
        struct space *space = space_with(text, as_values);
        if (space && !as_values) {
            count_by_brute_force(space);
        }
        if (space) {
            fuzz_walk(space);
        }
        space_free(space);
    }
    free(text);
}
