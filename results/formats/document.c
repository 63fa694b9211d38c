#include "results/formats/document.h"

static enum step fail_expecting(const struct document *document, const char *what,
                                struct error *err)
{
    error_set(err, ERROR_INPUT, "line %zu: not valid JSON: expected %s",
              input_line(document->input), what);
    return STEP_FAILED;
}

// Moves to the next item of a list or object, or past its end.
static enum step next_item(struct document *document, struct nesting *nesting, struct error *err)
{
    char byte;
    enum step step = input_peek(document->input, &byte, err);
    if (step == STEP_FOUND && byte == nesting->closer) {
        input_skip(document->input);
        return STEP_END;
    }
    if (step == STEP_FOUND && nesting->has_items) {
        if (byte != ',') {
            return fail_expecting(document, "a comma", err);
        }
        input_skip(document->input);
        step = input_peek(document->input, &byte, err);
    }
    nesting->has_items = true;
    document->left_open = step == STEP_END;
    return step;
}

// Takes one of `bytes`, and sets `*taken` to it.
static enum step take_one_of(struct document *document, const char *bytes, char *taken,
                             const char *what, struct error *err)
{
    enum step step = input_peek(document->input, taken, err);
    if (step != STEP_FOUND) {
        return step == STEP_END ? STEP_CUT : step;
    }
    if (!*taken || !strchr(bytes, *taken)) {
        return fail_expecting(document, what, err);
    }
    input_skip(document->input);
    return STEP_FOUND;
}

// Reads a key and its colon. Appends the key, in its quotes, to `out`. Without that, it is a
// result's.
static enum step read_key(struct document *document, struct text *out, struct error *err)
{
    enum step step = input_value(document->input, &document->slices, err);
    if (step != STEP_FOUND) {
        return step;
    }
    if (document->slices.items->kind != SLICE_STRING) {
        return fail_expecting(document, "a key in double quotes", err);
    }
    if (out) {
        slice_write(out, document->slices.items);
    } else {
        free(document->key);
        document->key = slice_text(document->slices.items);
    }
    char colon;
    return take_one_of(document, ":", &colon, "a colon", err);
}

static const struct format *format_marked_by(const char *quoted_key)
{
    for (const struct format *const *format = formats; *format; format++) {
        for (const char *const *marker = (*format)->markers; *marker; marker++) {
            size_t length = strlen(*marker);
            if (strncmp(quoted_key + 1, *marker, length) == 0 && quoted_key[length + 1] == '"') {
                return *format;
            }
        }
    }
    return NULL;
}

static enum step keep_member(struct document *document, const char *quoted_key, struct error *err)
{
    enum step step = input_value(document->input, &document->slices, err);
    if (step == STEP_FOUND && document->members.length > INPUT_LONGEST_VALUE) {
        error_set(err, ERROR_INPUT, "line %zu: the header is longer than the limit of %d MiB",
                  input_line(document->input), INPUT_LONGEST_VALUE >> 20);
        return STEP_FAILED;
    }
    if (step == STEP_FOUND) {
        const struct slice *value = document->slices.items;
        struct text *members = &document->members;
        members->length--;
        text_format(members, "%s%s:%.*s}", members->length > 1 ? "," : "", quoted_key,
                    (int)value->length, value->text);
    }
    return step;
}

// Keeps top-level members up to the end or, unless `format` is null, up to a format's marker.
static enum step read_members(struct document *document, const struct format **format,
                              struct error *err)
{
    struct text key = {0};
    enum step step;
    do {
        key.length = 0;
        step = next_item(document, &document->top, err);
        step = step == STEP_FOUND ? read_key(document, &key, err) : step;
        if (step == STEP_FOUND && format && (*format = format_marked_by(key.data))) {
            break;
        }
        step = step == STEP_FOUND ? keep_member(document, key.data, err) : step;
    } while (step == STEP_FOUND);
    text_clear(&key);
    return step;
}

enum step document_find_format(struct document *document, const struct format **format,
                               struct error *err)
{
    char byte;
    enum step step = input_peek(document->input, &byte, err);
    if (step != STEP_FOUND || byte != '{') {
        return step == STEP_FAILED ? step : STEP_END;
    }
    input_skip(document->input);
    document->top = (struct nesting){.closer = '}'};
    document->members.length = 0;
    text_add(&document->members, "{}");
    step = read_members(document, format, err);
    if (step == STEP_FOUND && (*format)->read_header) {
        step = take_one_of(document, "[{", &byte, "the results", err);
        document->results = (struct nesting){.closer = byte == '[' ? ']' : '}'};
    }
    return step == STEP_END && document->left_open ? STEP_CUT : step;
}

static enum step read_rest(struct document *document, struct error *err)
{
    enum step step = read_members(document, NULL, err);
    if (step == STEP_CUT) {
        document->left_open = true;
        return STEP_END;
    }
    char byte;
    step = step == STEP_END ? input_peek(document->input, &byte, err) : step;
    return step == STEP_FOUND ? fail_expecting(document, "the end of the file", err) : step;
}

enum step document_next(struct document *document, struct error *err)
{
    enum step step = next_item(document, &document->results, err);
    if (step == STEP_END && !document->left_open) {
        return read_rest(document, err);
    }
    if (step == STEP_FOUND && document->results.closer == '}') {
        step = read_key(document, NULL, err);
        document->slices.count = 0;
    }
    return step == STEP_FOUND ? input_value(document->input, &document->slices, err) : step;
}

void document_clear(struct document *document)
{
    slices_clear(&document->slices);
    text_clear(&document->members);
    free(document->key);
}
