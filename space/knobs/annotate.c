// A knob that gives each of some loops a word, such as "unroll". At most one is vectorised.
#include "space/knobs/paths.h"

static const struct value usual_words[] = {
    {.kind = VALUE_STRING, .length = 4, .string = "none"},
    {.kind = VALUE_STRING, .length = 6, .string = "unroll"},
    {.kind = VALUE_STRING, .length = 9, .string = "vectorize"},
};

static bool vectorises(struct value word)
{
    return word.kind == VALUE_STRING &&
           (strcasecmp(word.string, "vec") == 0 || strcasecmp(word.string, "vectorize") == 0 ||
            strcasecmp(word.string, "vectorise") == 0);
}

// The state is whether a loop has been vectorised.
static size_t branch_words(const struct knob *knob, uint32_t part, int64_t state,
                           struct path_step *out)
{
    (void)part;
    size_t count = 0;
    for (uint32_t i = 0; i < knob->labels.length; i++) {
        struct value word = knob->labels.items[i];
        if (!state || !vectorises(word)) {
            out[count++] = (struct path_step){word, state || vectorises(word)};
        }
    }
    return count;
}

static bool read_annotate(struct knob *knob, const struct json *source, const struct scope *scope,
                          struct error *err)
{
    struct json loops = json_member(source, "annotate");
    struct json words = json_member(source, "with");
    if (!knob_read_labels(knob, &loops, scope, err)) {
        return false;
    }
    knob->feature_kind = FEATURE_CATEGORY;
    knob->feature_count = knob->part_count = knob->labels.length;
    knob->labels = value_list(usual_words, COUNT_OF(usual_words));
    if (words.item && !knob_read_labels(knob, &words, scope, err)) {
        return false;
    }
    struct path_step others[KNOB_MAX_PARTS];
    if (knob->part_count > 1 && branch_words(knob, 0, true, others) == 0) {
        return json_error(&words, err, "only one loop can be vectorised: add a word for the rest");
    }
    return knob_spell(knob, branch_words, false, source, err);
}

// Changes one loop's word, or passes the vectorising on to that loop.
static uint32_t move_words(const struct knob *knob, struct rng *rng, uint32_t choice)
{
    struct value parts[KNOB_MAX_PARTS];
    knob_parts(knob, choice, parts);
    uint32_t loop = rng_below(rng, knob->part_count);
    struct value word = knob->labels.items[rng_below(rng, knob->labels.length)];
    for (uint32_t i = 0; vectorises(word) && i < knob->part_count; i++) {
        parts[i] = vectorises(parts[i]) ? parts[loop] : parts[i];
    }
    parts[loop] = word;
    return knob_find(knob, value_list(parts, knob->part_count));
}

static void word_features(const struct knob *knob, uint32_t choice, double *out)
{
    struct value parts[KNOB_MAX_PARTS];
    knob_parts(knob, choice, parts);
    for (uint32_t loop = 0; loop < knob->part_count; loop++) {
        out[loop] = value_find(knob->labels, parts[loop]);
    }
}

const struct knob_ops knob_annotate = {
    .name = "annotate",
    .keys = (const char *const[]){"annotate", "with", "when", NULL},
    .read = read_annotate,
    .move = move_words,
    .features = word_features,
};
