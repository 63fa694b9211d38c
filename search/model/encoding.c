#include "search/model/encoding.h"

#include "search/model/volume.h"

enum {
    MAX_SAMPLES = 256, // Of a knob's values, looked at to see what varies.
    MAX_ENUMERATED = 8,
    CACHE_SLOTS = 256,
};

// Where a column's values come from.
struct view {
    size_t feature; // Among its knob's.
    const struct transform *transform;
};

struct knob_code {
    const struct feature *features;
    size_t feature_count;
    size_t first_column;
    size_t width;
    uint32_t cache_keys[CACHE_SLOTS]; // A choice, plus one.
    float *cache;                     // That choice's columns.
};

struct encoding {
    const struct space *space;
    struct knob_code *knobs;
    struct column *columns; // The knobs', and then those of each volume that has sides.
    size_t width;
    struct view *views; // One for each of the knobs' columns.
    size_t view_count;
    size_t group_count;
    size_t *nests; // Each knob's.
    size_t nest_count;
    struct volume *volumes; // By nest.
    enum device_class device_class;
    struct cpu_vectors vectors; // All 0 unless it is a CPU.
    double *values;             // Scratch, for one knob's features.
};

// How many values a transform of a feature takes, counting no further than three.
static size_t count_values(struct encoding *encoding, size_t knob, struct view view)
{
    const struct feature *feature = &encoding->knobs[knob].features[view.feature];
    uint32_t choices = space_choice_count(encoding->space, knob);
    float seen[3];
    size_t count = 0;
    for (uint32_t i = 0; i < choices && i < MAX_SAMPLES && count < COUNT_OF(seen); i++) {
        uint32_t choice = choices <= MAX_SAMPLES ? i : rng_mix(i) % choices;
        space_choice_features(encoding->space, knob, choice, encoding->values);
        float value = view.transform->value(feature, encoding->values[view.feature]);
        if ((count < 1 || value != seen[0]) && (count < 2 || value != seen[1])) {
            seen[count++] = value;
        }
    }
    return count;
}

static struct feature_info trait_of(struct encoding *encoding, size_t knob, size_t index)
{
    const struct knob_code *code = &encoding->knobs[knob];
    const struct feature *feature = &code->features[index];
    uint32_t choices = space_choice_count(encoding->space, knob);
    struct view labels = {index, &transforms[TRANSFORM_LABEL]};
    struct view powers = {index, &transforms[TRANSFORM_POWER]};
    return (struct feature_info){
        .only_powers = count_values(encoding, knob, powers) == 1 &&
                       powers.transform->value(feature, feature->high) > 0,
        .is_part = code->feature_count > 1,
        .feature = *feature,
        .two_valued = count_values(encoding, knob, labels) == 2,
        .enumerated =
            feature->low == 0 && feature->high + 1 == choices && choices <= MAX_ENUMERATED,
        .outermost = index == 0 && code->feature_count > 1,
        .innermost = index > 0 && index + 1 == code->feature_count,
    };
}

// To the present group.
static void add_column(struct encoding *encoding, struct column column, size_t nest)
{
    column.nest = nest;
    column.group = encoding->group_count;
    *ARRAY_PUSH(encoding->columns, encoding->width) = column;
}

static void add_feature(struct encoding *encoding, size_t knob, size_t index)
{
    struct feature_info info = trait_of(encoding, knob, index);
    for (size_t i = 0; i < TRANSFORM_COUNT; i++) {
        struct column column = transforms[i].column(&info);
        struct view view = {index, &transforms[i]};
        if (column.weight + column.uncertainty > 0 && count_values(encoding, knob, view) > 1) {
            if (i == TRANSFORM_PLACE) {
                volume_add_side(&encoding->volumes[encoding->nests[knob]], &info, encoding->width);
            }
            add_column(encoding, column, encoding->nests[knob]);
            *ARRAY_PUSH(encoding->views, encoding->view_count) = view;
        }
    }
    encoding->group_count++;
}

static void add_knob(struct encoding *encoding, size_t knob)
{
    struct knob_code *code = &encoding->knobs[knob];
    code->first_column = encoding->width;
    for (size_t i = 0; i < code->feature_count; i++) {
        if (code->features[i].low < code->features[i].high) {
            add_feature(encoding, knob, i);
        }
    }
    code->width = encoding->width - code->first_column;
    code->cache = xcalloc(CACHE_SLOTS * code->width, sizeof *code->cache);
}

static void add_volume(struct encoding *encoding, size_t nest)
{
    for (size_t i = 0; i < VOLUME_COLUMNS; i++) {
        add_column(encoding, volume_column(i), nest);
    }
    encoding->group_count++;
}

struct encoding *encoding_new(const struct space *space)
{
    size_t feature_count;
    const struct feature *features = space_features(space, &feature_count);
    struct encoding *encoding = xcalloc(1, sizeof *encoding);
    encoding->space = space;
    encoding->knobs = xcalloc(space_knob_count(space), sizeof *encoding->knobs);
    encoding->values = xcalloc(feature_count, sizeof *encoding->values);
    encoding->nests = xcalloc(space_knob_count(space), sizeof *encoding->nests);
    encoding->nest_count = space_nests(space, encoding->nests);
    encoding->volumes = xcalloc(encoding->nest_count + 1, sizeof *encoding->volumes);
    for (size_t i = feature_count; i-- > 0;) {
        encoding->knobs[features[i].knob].features = &features[i];
        encoding->knobs[features[i].knob].feature_count++;
    }
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        add_knob(encoding, knob);
    }
    for (size_t nest = 0; nest <= encoding->nest_count; nest++) {
        if (encoding->volumes[nest].side_count) {
            add_volume(encoding, nest);
        }
    }
    return encoding;
}

void encoding_free(struct encoding *encoding)
{
    for (size_t knob = 0; knob < space_knob_count(encoding->space); knob++) {
        free(encoding->knobs[knob].cache);
    }
    free(encoding->knobs);
    for (size_t nest = 0; nest <= encoding->nest_count; nest++) {
        free(encoding->volumes[nest].sides);
    }
    free(encoding->columns);
    free(encoding->views);
    free(encoding->nests);
    free(encoding->volumes);
    free(encoding->values);
    free(encoding);
}

const struct column *encoding_columns(const struct encoding *encoding, size_t *width)
{
    *width = encoding->width;
    return encoding->columns;
}

static const float *choice_columns(struct encoding *encoding, size_t knob, uint32_t choice)
{
    struct knob_code *code = &encoding->knobs[knob];
    size_t slot = choice % CACHE_SLOTS;
    float *cache = code->cache + slot * code->width;
    if (code->cache_keys[slot] != choice + 1) {
        code->cache_keys[slot] = choice + 1;
        space_choice_features(encoding->space, knob, choice, encoding->values);
        for (size_t i = 0; i < code->width; i++) {
            const struct view *view = &encoding->views[code->first_column + i];
            cache[i] = view->transform->value(&code->features[view->feature],
                                              encoding->values[view->feature]);
        }
    }
    return cache;
}

void encoding_set_device(struct encoding *encoding, struct cpu_vectors vectors)
{
    encoding->device_class = vectors.registers ? DEVICE_CLASS_CPU : DEVICE_CLASS_GPU;
    encoding->vectors = vectors;
}

struct column encoding_column_after(const struct encoding *encoding, size_t index, size_t trials)
{
    struct column column = column_after(encoding->columns[index], encoding->device_class, trials);
    column.slope /= column.nest ? encoding->nest_count : 1;
    return column;
}

void encoding_write(struct encoding *encoding, const uint32_t *config, float *point)
{
    size_t knob_count = space_knob_count(encoding->space);
    for (size_t knob = 0; knob < knob_count; knob++) {
        const struct knob_code *code = &encoding->knobs[knob];
        bool active = code->width && space_knob_active(encoding->space, config, knob);
        const float *values = active ? choice_columns(encoding, knob, config[knob]) : NULL;
        for (size_t i = 0; i < code->width; i++) {
            point[code->first_column + i] = active ? values[i] : 0;
        }
    }
    float *out = point + encoding->view_count;
    for (size_t nest = 0; nest <= encoding->nest_count; nest++) {
        if (encoding->volumes[nest].side_count) {
            volume_write(&encoding->volumes[nest], encoding->space, config, point,
                         encoding->vectors, out);
            out += VOLUME_COLUMNS;
        }
    }
}
