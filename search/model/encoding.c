#include "search/model/encoding.h"

#include "base/hash.h"

enum {
    MEMO_SLOTS = 256
};

enum aspect {
    ASPECT_SCALE,
    ASPECT_LABEL,
    ASPECT_POWER,
    ASPECT_ALIGNMENT,
    ASPECT_MIDDLE,
    ASPECT_COUNT
};

static const float W_SCALE = 0.25F;
static const float W_LABEL = 0.025F;
static const float W_CATEGORY = 0.25F;
static const float W_POWER = 0.06F;
static const float W_ALIGN = 0.0F;
static const float S_POWER = 0.0F;
static const float S_MIDDLE = 0.0F;
static const float D_SCALE = 0.0F;
static const float D_POWER = 0.0F;
static const float D_MIDDLE = 0.0F;

struct view {
    size_t feature; // Among the knob's.
    enum aspect aspect;
};

struct knob_code {
    const struct feature *features;
    size_t first;
    size_t width;
    uint32_t memo_keys[MEMO_SLOTS];
    float *memo;
};

struct encoding {
    const struct space *space;
    struct knob_code *knobs;
    struct column *columns;
    struct view *views;
    size_t width;
    double *values;
};

static double scaled(const struct feature *feature, double value)
{
    if (feature->kind == FEATURE_POSITION || feature->low < 0) {
        return (value - feature->low) / (feature->high - feature->low);
    }
    double shift = feature->low > 0 ? 0 : fmin(1, feature->high / 8);
    return log((value + shift) / (feature->low + shift)) /
           log((feature->high + shift) / (feature->low + shift));
}

static float aspect_of(const struct feature *feature, enum aspect aspect, double value)
{
    int exponent;
    switch (aspect) {
    case ASPECT_SCALE:
        return scaled(feature, value) - 0.5;
    case ASPECT_MIDDLE:
        return 1 - 4 * pow(scaled(feature, value) - 0.5, 2) - 0.5;
    case ASPECT_POWER:
        return value == 0 || frexp(value, &exponent) == 0.5 ? 0.5F : -0.5F;
    case ASPECT_ALIGNMENT:
        return value >= 1 && value < 1e15 ? __builtin_ctzll(value) / log2(feature->high + 1) : 0;
    default:
        return hash_quick(&value, sizeof value) >> 41;
    }
}

static size_t distinct(struct encoding *e, size_t knob, size_t feature, enum aspect aspect)
{
    uint32_t choices = space_choice_count(e->space, knob);
    float seen[3];
    size_t count = 0;
    for (uint64_t i = 0; i < choices && i < MEMO_SLOTS && count < 3; i++) {
        space_choice_features(e->space, knob, choices <= MEMO_SLOTS ? i : rng_mix(i) % choices,
                              e->values);
        float value = aspect_of(&e->knobs[knob].features[feature], aspect, e->values[feature]);
        if ((count < 1 || value != seen[0]) && (count < 2 || value != seen[1]))
            seen[count++] = value;
    }
    return count;
}

static void add(struct encoding *e, size_t knob, size_t feature, enum aspect aspect,
                struct column column)
{
    if (distinct(e, knob, feature, aspect) < 2 ||
        (column.weight == 0 && column.slope == 0 && column.doubt == 0))
        return;
    column.group = knob;
    size_t width = e->width;
    *ARRAY_PUSH(e->views, width) = (struct view){feature, aspect};
    *ARRAY_PUSH(e->columns, e->width) = column;
    e->knobs[knob].width++;
}

struct encoding *encoding_new(const struct space *space)
{
    struct encoding *e = xcalloc(1, sizeof *e);
    size_t count;
    const struct feature *features = space_features(space, &count);
    e->space = space;
    e->knobs = xcalloc(space_knob_count(space), sizeof *e->knobs);
    e->values = xcalloc(count, sizeof *e->values);
    for (size_t i = 0; i < count; i++) {
        size_t knob = features[i].knob;
        struct knob_code *code = &e->knobs[knob];
        if (!code->features) {
            code->features = &features[i];
            code->first = e->width;
        }
        size_t f = &features[i] - code->features;
        if (features[i].kind == FEATURE_CATEGORY || distinct(e, knob, f, ASPECT_LABEL) < 3) {
            add(e, knob, f, ASPECT_LABEL, (struct column){.weight = W_CATEGORY});
            continue;
        }
        add(e, knob, f, ASPECT_SCALE, (struct column){.weight = W_SCALE, .doubt = D_SCALE});
        add(e, knob, f, ASPECT_LABEL, (struct column){.weight = W_LABEL});
        if (features[i].kind == FEATURE_SIZE) {
            add(e, knob, f, ASPECT_POWER,
                (struct column){.weight = W_POWER, .slope = S_POWER, .doubt = D_POWER});
            add(e, knob, f, ASPECT_MIDDLE, (struct column){.slope = S_MIDDLE, .doubt = D_MIDDLE});
            add(e, knob, f, ASPECT_ALIGNMENT, (struct column){.weight = W_ALIGN});
        }
    }
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        e->knobs[knob].memo = xcalloc(MEMO_SLOTS * e->knobs[knob].width, sizeof(float));
    }
    return e;
}

void encoding_free(struct encoding *e)
{
    for (size_t knob = 0; knob < space_knob_count(e->space); knob++)
        free(e->knobs[knob].memo);
    free(e->knobs);
    free(e->columns);
    free(e->views);
    free(e->values);
    free(e);
}

const struct column *encoding_columns(const struct encoding *e, size_t *width)
{
    *width = e->width;
    return e->columns;
}

void encoding_write(struct encoding *e, const uint32_t *config, float *point)
{
    for (size_t knob = 0; knob < space_knob_count(e->space); knob++) {
        struct knob_code *code = &e->knobs[knob];
        if (!code->width)
            continue;
        size_t slot = config[knob] % MEMO_SLOTS;
        float *memo = code->memo + slot * code->width;
        if (code->memo_keys[slot] != config[knob] + 1) {
            code->memo_keys[slot] = config[knob] + 1;
            space_choice_features(e->space, knob, config[knob], e->values);
            for (size_t c = 0; c < code->width; c++) {
                struct view view = e->views[code->first + c];
                memo[c] =
                    aspect_of(&code->features[view.feature], view.aspect, e->values[view.feature]);
            }
        }
        bool active = space_knob_active(e->space, config, knob);
        for (size_t c = 0; c < code->width; c++)
            point[code->first + c] = active ? memo[c] : 0;
    }
}
