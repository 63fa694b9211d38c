#include "results/formats/recorded_knob.h"

#include <math.h>

#include "space/space.h"

uint32_t recorded_knob_add(struct recorded_knob *knob, const struct slice *value)
{
    knob->scratch.length = 0;
    slice_write(&knob->scratch, value);
    bool added;
    union map_value *index =
        map_put(&knob->index_by_text, knob->scratch.data, knob->scratch.length, &added);
    if (added) {
        index->number = knob->texts.count;
        strings_add(&knob->texts, knob->scratch.data);
    }
    return index->number;
}

// Each of these proposes one kind of knob for the values, and leaves it to the space to refuse.

// Where the inner parts leave a tail, the least product is an extent that explains them all.
static void propose_split(cJSON *source, const cJSON *values)
{
    double extent = INFINITY;
    const cJSON *value;
    cJSON_ArrayForEach(value, values) {
        double product = 1;
        const cJSON *part;
        cJSON_ArrayForEach(part, value) {
            product *= part->valuedouble;
        }
        extent = fmin(extent, product);
    }
    cJSON_AddNumberToObject(source, "split", extent);
    cJSON_AddItemToObject(source, "candidates", cJSON_Duplicate(values, true));
}

static void propose_reorder(cJSON *source, const cJSON *values)
{
    cJSON_AddItemToObject(source, "reorder", cJSON_Duplicate(values->child, true));
    cJSON_AddItemToObject(source, "candidates", cJSON_Duplicate(values, true));
}

static void propose_annotate(cJSON *source, const cJSON *values)
{
    cJSON *loops = cJSON_AddArrayToObject(source, "annotate");
    for (int loop = 0; loop < cJSON_GetArraySize(values->child); loop++) {
        cJSON_AddItemToArray(loops, cJSON_CreateNumber(loop));
    }
    cJSON *words = cJSON_AddArrayToObject(source, "with");
    struct map seen = {0};
    const cJSON *value;
    cJSON_ArrayForEach(value, values) {
        const cJSON *part;
        cJSON_ArrayForEach(part, value) {
            bool added = false;
            if (cJSON_IsString(part)) {
                map_put(&seen, part->valuestring, strlen(part->valuestring), &added);
            }
            if (added) {
                cJSON_AddItemToArray(words, cJSON_CreateString(part->valuestring));
            }
        }
    }
    map_clear(&seen, NULL);
}

static void propose_values(cJSON *source, const cJSON *values)
{
    cJSON_AddItemToObject(source, "values", cJSON_Duplicate(values, true));
}

static bool find_choices(struct recorded_knob *knob, const struct space *space)
{
    struct map taken = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < knob->texts.count; i++) {
        char *config = xformat("{\"knob\":%s}", knob->texts.items[i]);
        ok = space_config_parse(space, config, &knob->choices[i]);
        if (ok) {
            map_put(&taken, &knob->choices[i], sizeof *knob->choices, &ok);
        }
        free(config);
    }
    map_clear(&taken, NULL);
    return ok;
}

// True if the source is a knob that has each value, as a choice of its own.
static bool holds_values(struct recorded_knob *knob, cJSON *source)
{
    cJSON *spec = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(cJSON_AddObjectToObject(spec, "knobs"), "knob", source);
    struct json root = json_root(spec);
    struct error refusal;
    struct space *space = space_new(&root, &(struct shape){0}, &refusal);
    bool ok = space && find_choices(knob, space);
    space_free(space);
    cJSON_Delete(spec);
    return ok;
}

static cJSON *describe_as_labels(struct recorded_knob *knob)
{
    for (uint32_t i = 0; i < knob->texts.count; i++) {
        knob->choices[i] = i;
    }
    return cJSON_CreateStringArray((const char *const *)knob->texts.items, knob->texts.count);
}

cJSON *recorded_knob_describe(struct recorded_knob *knob)
{
    static void (*const proposals[])(cJSON * source, const cJSON *values) = {
        propose_split, propose_reorder, propose_annotate, propose_values};
    cJSON *values = cJSON_CreateArray();
    for (size_t i = 0; i < knob->texts.count; i++) {
        cJSON_AddItemToArray(values, cJSON_Parse(knob->texts.items[i]));
    }
    knob->choices = xrealloc(knob->choices, knob->texts.count, sizeof *knob->choices);
    cJSON *source = NULL;
    size_t first = cJSON_IsArray(values->child) ? 0 : COUNT_OF(proposals) - 1;
    for (size_t i = first; !source && i < COUNT_OF(proposals); i++) {
        source = cJSON_CreateObject();
        proposals[i](source, values);
        if (!holds_values(knob, source)) {
            cJSON_Delete(source);
            source = NULL;
        }
    }
    cJSON_Delete(values);
    return source ? source : describe_as_labels(knob);
}

void recorded_knob_clear(struct recorded_knob *knob)
{
    free(knob->name);
    strings_clear(&knob->texts);
    map_clear(&knob->index_by_text, NULL);
    text_clear(&knob->scratch);
    free(knob->choices);
}
