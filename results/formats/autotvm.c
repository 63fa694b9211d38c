// AutoTVM's logs, versions 0.1 and 0.2: a line a result, each naming its own target and workload.
#include <ctype.h>
#include <math.h>

#include "results/formats/format.h"
#include "schema/records/shape.h"

// By error number. Any later one is unknown too.
static const struct failure {
    enum outcome_status status;
    const char *message;
} failures[] = {
    {OUTCOME_OK, NULL},
    {OUTCOME_BUILD_ERROR, "AutoTVM error 1: instantiation"},
    {OUTCOME_BUILD_ERROR, "AutoTVM error 2: compiling for the host"},
    {OUTCOME_BUILD_ERROR, "AutoTVM error 3: compiling for the device"},
    {OUTCOME_CRASH, "AutoTVM error 4: runtime"},
    {OUTCOME_WRONG, "AutoTVM error 5: wrong answer"},
    {OUTCOME_BUILD_ERROR, "AutoTVM error 6: build timeout"},
    {OUTCOME_TIMEOUT, "AutoTVM error 7: run timeout"},
    {OUTCOME_CRASH, "AutoTVM error 8: unknown"},
};

static void add_word(struct text *name, const struct slice *word)
{
    text_add(name, "_");
    for (size_t i = 0; i < word->length; i++) {
        char letter = word->text[i];
        text_add_bytes(name, isalnum((unsigned char)letter) ? &letter : "_", letter != '"');
    }
}

// A whole number becomes a variable named for its place: arg0_2=224. Any other value joins the
// name, as in arg0_float32=1, so that workloads which differ only in a type or a layout stay apart.
static void add_argument(struct shape *shape, struct text *name, const struct slice *value)
{
    size_t stem = name->length;
    double number = slice_number(value, 0);
    if (slice_equals(slice_element(value, 0), "TENSOR") && slice_count(value) == 3) {
        add_argument(shape, name, slice_element(value, 1));
        add_argument(shape, name, slice_element(value, 2));
    } else if (value->kind == SLICE_ARRAY || value->kind == SLICE_OBJECT) {
        size_t index = 0;
        SLICE_EACH(child, value)
        {
            if (value->kind == SLICE_OBJECT) {
                add_word(name, slice_key(child));
            } else {
                text_format(name, "%s%zu", strcmp(name->data, "arg") == 0 ? "" : "_", index++);
            }
            add_argument(shape, name, child);
            name->data[name->length = stem] = '\0';
        }
    } else if (number == floor(number) && fabs(number) < 0x1p53) {
        shape_set(shape, name->data, (int64_t)number);
    } else {
        add_word(name, value);
        shape_set(shape, name->data, 1);
        name->data[name->length = stem] = '\0';
    }
}

static char *read_shape(const struct slice *args, const struct slice *keyword_args)
{
    struct shape shape = {0};
    struct text name = {0};
    text_add(&name, "arg");
    add_argument(&shape, &name, args);
    if (slice_is(keyword_args, SLICE_OBJECT)) {
        add_argument(&shape, &name, keyword_args);
    }
    char *json = shape_json(&shape);
    text_clear(&name);
    shape_clear(&shape);
    return json;
}

// True if the input's target, task and arguments are spelt as the last entry's were.
static bool repeats_subject(const struct slice *input, struct text *last)
{
    const struct slice *workload = slice_element(input, 4);
    size_t length = workload ? (size_t)(workload->text - input->text) : input->length;
    if (last->length == length && memcmp(last->data, input->text, length) == 0) {
        return true;
    }
    last->length = 0;
    text_add_bytes(last, input->text, length);
    return false;
}

static bool read_input(const struct slice *input, struct entry *entry, struct error *err)
{
    struct subject *subject = &entry->subject;
    const struct slice *args = slice_element(input, 2);
    if (slice_is(slice_element(input, 0), SLICE_ARRAY)) {
        return error_input(err, "this is an auto-scheduler record, which has steps and no knobs");
    }
    if (!args || !repeats_subject(input, &entry->subject_text)) {
        subject_clear(subject);
        subject->device = format_name_of(slice_element(input, 0));
        subject->kernel = format_name_of(slice_element(input, 1));
        subject->shape =
            slice_is(args, SLICE_ARRAY) ? read_shape(args, slice_element(input, 3)) : NULL;
    }
    return (subject->device && subject->kernel && subject->shape) ||
           error_input(err, "the record's input must start with a target, a task and a list of "
                            "arguments");
}

static bool read_entities(const struct slice *entities, struct entry *entry, struct error *err)
{
    if (!slice_is(entities, SLICE_ARRAY)) {
        return error_input(err, "the record's config has no list of entities");
    }
    SLICE_EACH(entity, entities)
    {
        const struct slice *name = slice_element(entity, 0);
        const struct slice *kind = slice_element(entity, 1);
        const struct slice *value = slice_element(entity, 2);
        bool compound = slice_says(kind, "sp") || slice_says(kind, "re") || slice_says(kind, "an");
        if (!slice_is(name, SLICE_STRING) ||
            !(compound ? slice_is(value, SLICE_ARRAY) : value && slice_says(kind, "ot"))) {
            return error_input(err, "an entity must be [name, kind, value], with the kind sp, re "
                                    "or an and a list, or the kind ot");
        }
        entry_add_setting(entry, name, value);
    }
    return true;
}

static bool read_result(const struct slice *result, struct entry *entry, struct error *err)
{
    double number = slice_number(slice_element(result, 1), 0);
    if (!(number >= 0) || number != floor(number)) {
        return error_input(err, "the record's result must be [times, error number, cost, date]");
    }
    size_t last = COUNT_OF(failures) - 1;
    const struct failure *failure = &failures[number < (double)last ? (size_t)number : last];
    double date = slice_number(slice_element(result, 3), 0);
    entry->measured_at = isfinite(date) ? date : 0;
    if (failure->status == OUTCOME_OK) {
        entry->samples = (struct timing){slice_element(result, 0), UNIT_SECONDS};
    } else {
        entry_fail(entry, failure->status, failure->message);
        entry->breaks_constraints = number == 1;
    }
    return true;
}

static bool decode(const struct header *header, struct entry *entry, struct error *err)
{
    (void)header;
    const struct slice *line = entry->json;
    const struct slice *old_input = slice_member(line, "i");
    const struct slice *input = old_input ? old_input : slice_member(line, "input");
    const struct slice *entities = old_input ? slice_member(slice_element(input, 5), "e")
                                             : slice_member(slice_member(line, "config"), "entity");
    return read_input(input, entry, err) && read_entities(entities, entry, err) &&
           read_result(slice_member(line, old_input ? "r" : "result"), entry, err);
}

const struct format format_autotvm = {
    .name = "autotvm",
    .title = "AutoTVM",
    .markers = (const char *const[]){"input", "config", "result", "i", "r", NULL},
    .decode = decode,
};
