// usage: bench-search_knobs SEEDS RECORDING...
// ERT (see replays.py) when 20 knobs that change nothing are added to recorded spaces and vary
// freely, which no recording could list. The recordings' knobs must be numbers.
#include <stdio.h>

#include "results/formats/recording.h"
#include "search/search.h"

enum {
    IDLE_KNOBS = 20,
    BUDGET = 400,
    WORD_BITS = 48,
};

static const double NEAR = 1.05;

static void add_values(struct text *out, const struct space *space, size_t knob)
{
    for (uint32_t choice = 0; choice < space_choice_count(space, knob); choice++) {
        double value;
        space_choice_features(space, knob, choice, &value);
        text_format(out, "%c%s", choice ? ',' : '[', number_text(value).text);
    }
    text_add(out, "]");
}

// Writes an expression for a configuration's place in the full grid, and returns the grid's size.
static size_t add_place(struct text *out, const struct space *space)
{
    size_t stride = 1;
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        if (space_choice_count(space, knob) > 1) {
            add_values(out, space, knob);
            text_format(out, ".index(%s) * %zu + ", space_knob_name(space, knob), stride);
            stride *= space_choice_count(space, knob);
        }
    }
    text_add(out, "0");
    return stride;
}

// A constraint that looks a configuration up in a bitmap of the recorded ones.
static void add_constraint(struct text *out, const struct space *space)
{
    struct text place = {0};
    size_t size = add_place(&place, space);
    uint32_t *config = space_config_new(space);
    uint64_t word = 0;
    text_add(out, "[");
    for (size_t at = 0; at < size; at++) {
        for (size_t knob = 0, rest = at; knob < space_knob_count(space); knob++) {
            config[knob] = rest % space_choice_count(space, knob);
            rest /= space_choice_count(space, knob);
        }
        word |= (uint64_t)space_allows(space, config) << at % WORD_BITS;
        if ((at + 1) % WORD_BITS == 0 || at + 1 == size) {
            text_format(out, "%llu,", (unsigned long long)word);
            word = 0;
        }
    }
    text_format(out, "][(%s) // %d] // 2 ** ((%s) %% %d) %% 2 == 1", place.data, WORD_BITS,
                place.data, WORD_BITS);
    text_clear(&place);
    free(config);
}

// The recorded knobs come first, so a configuration here starts with one of the recording's.
static struct space *add_idle_knobs(const struct space *recorded, struct error *err)
{
    static const char *const values[] = {"[0,1]", "[1,2,4,8]", "[0,1,2]", "[1,2,3,4,5,6]"};
    struct text spec = {0};
    text_add(&spec, "{\"knobs\": {");
    for (size_t knob = 0; knob < space_knob_count(recorded); knob++) {
        text_format(&spec, "%s\"%s\":", knob ? "," : "", space_knob_name(recorded, knob));
        add_values(&spec, recorded, knob);
    }
    for (int i = 0; i < IDLE_KNOBS; i++) {
        text_format(&spec, ",\"idle%d\":%s", i, values[i % COUNT_OF(values)]);
    }
    text_add(&spec, "}, \"constraints\": [\"");
    add_constraint(&spec, recorded);
    text_add(&spec, "\"]}");
    cJSON *tree = json_parse(spec.data, spec.length, err);
    struct json root = json_root(tree);
    struct space *space = tree ? space_new(&root, &(struct shape){0}, err) : NULL;
    cJSON_Delete(tree);
    text_clear(&spec);
    return space;
}

// Adds the trials that it spent. True if it came near the optimum.
static bool run(const struct space *space, const struct recording *recording, int seed, int *spent)
{
    struct error err;
    struct search *search = search_new(strategy_find(NULL, &err), space, seed);
    search_set_device(search, recording->device);
    uint32_t *config = space_config_new(space);
    bool near = false;
    bool promising;
    for (int trial = 0; trial < BUDGET && !near; trial++, ++*spent) {
        search_ask(search, config, &promising);
        const struct recording_row *row = recording_find(recording, config);
        search_tell(search, config, row->status, row->cost);
        near =
            row->status == OUTCOME_OK && row->cost <= NEAR * recording->rows[recording->best].cost;
    }
    free(config);
    search_free(search);
    return near;
}

int main(int argc, char **argv)
{
    double log_sum = 0;
    for (int i = 2; i < argc; i++) {
        struct error err;
        struct recording *recording = recording_load(argv[i], &err);
        struct space *space = recording ? add_idle_knobs(recording->space, &err) : NULL;
        if (!space) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
        int spent = 0;
        int successes = 0;
        for (int seed = 0; seed < strtol(argv[1], NULL, 10); seed++) {
            successes += run(space, recording, seed, &spent);
        }
        double ert = spent / fmax(successes, 0.5);
        printf("%6.0f  %s\n", ert, argv[i]);
        log_sum += log(ert);
        space_free(space);
        recording_free(recording);
    }
    printf("%6.1f  score\n", exp(log_sum / (argc - 2)));
    return 0;
}
