#include "results/formats/reader.h"

static void take_header(struct reader *reader)
{
    const char *stop;
    xstrset(&reader->header_text, reader->document.members.data);
    slices_scan(&reader->header_slices, reader->header_text, &stop);
    reader->header.json = reader->header_slices.items;
}

static bool header_is_whole(const struct reader *reader)
{
    for (const char *const *key = reader->format->header_keys; *key; key++) {
        if (!slice_member(reader->header.json, *key)) {
            return false;
        }
    }
    return true;
}

// Passes over the results to reach the members behind them, then returns to the first result.
static bool complete_header(struct reader *reader, struct error *err)
{
    enum step step;
    do {
        step = document_next(&reader->document, err);
    } while (step == STEP_FOUND);
    take_header(reader);
    return step != STEP_FAILED && input_rewind(reader->document.input, err) &&
           document_find_format(&reader->document, &reader->format, err) == STEP_FOUND;
}

static bool recognise(struct reader *reader, struct error *err)
{
    char first;
    enum step step = input_peek(reader->document.input, &first, err);
    if (step != STEP_FOUND) {
        return step == STEP_END && error_input(err, "the file is empty");
    }
    if (first == '#') {
        reader->format = &format_autotvm;
        return true;
    }
    size_t line = input_line(reader->document.input);
    step = document_find_format(&reader->document, &reader->format, err);
    if (step == STEP_END) {
        return error_input(err,
                           "line %zu: this is not the start of an AutoTVM log, a Kernel Tuner "
                           "cache or a T4 file",
                           line);
    }
    if (step == STEP_CUT) {
        return error_input(err, "line %zu: the file is cut short before its first result",
                           input_line(reader->document.input));
    }
    return step == STEP_FOUND;
}

static bool start(struct reader *reader, struct error *err)
{
    if (!reader->format->read_header) {
        return input_rewind(reader->document.input, err);
    }
    take_header(reader);
    return (header_is_whole(reader) || complete_header(reader, err)) &&
           reader->format->read_header(&reader->header, err);
}

struct reader *reader_open(const char *path, struct error *err)
{
    struct reader *reader = xcalloc(1, sizeof *reader);
    reader->document.input = input_open(path, err);
    if (!reader->document.input || !recognise(reader, err) || !start(reader, err)) {
        reader_close(reader);
        return NULL;
    }
    return reader;
}

void reader_close(struct reader *reader)
{
    if (reader) {
        input_close(reader->document.input);
        document_clear(&reader->document);
        entry_clear(&reader->entry);
        subject_clear(&reader->header.subject);
        free(reader->header.once_per_result);
        free(reader->header.objective.name);
        free(reader->objective.name);
        free(reader->header_text);
        slices_clear(&reader->header_slices);
        strings_clear(&reader->remarks);
        free(reader);
    }
}

bool reader_locate(const struct reader *reader, struct error *err)
{
    return error_wrap(err, "line %zu", input_line(reader->document.input));
}

// A result that lost its end takes in those after it, and can still be valid JSON.
static bool check_closed(const struct reader *reader, struct error *err)
{
    const struct slices *slices = &reader->document.slices;
    const char *key = reader->header.once_per_result;
    size_t quoted_length = key ? strlen(key) + 2 : 0;
    size_t count = 0;
    for (size_t i = 0; key && i + 1 < slices->count; i++) {
        const struct slice *slice = &slices->items[i];
        count += slice->length == quoted_length && slice->text[slice->length] == ':' &&
                 slice_equals(slice, key);
    }
    return count <= 1 || error_input(err, "the result is not closed, and runs into the next");
}

static void remark_on_end(struct reader *reader, enum step step)
{
    const struct document *document = &reader->document;
    if (step == STEP_CUT) {
        reader->skipped = 1;
        strings_format(&reader->remarks, "line %zu: skipped the last result, which is cut short",
                       input_line(document->input));
    } else if (input_was_cut(document->input) ||
               (document->left_open && !reader->format->may_stay_open)) {
        strings_add(&reader->remarks, "the file is cut short; its whole results were read");
    }
    if (reader->unit_assumed) {
        strings_add(&reader->remarks, "the file names no unit, so times are taken as milliseconds");
    }
}

enum step reader_next(struct reader *reader, struct error *err)
{
    struct document *document = &reader->document;
    enum step step = reader->format->read_header
                         ? document_next(document, err)
                         : input_line_value(document->input, &document->slices, err);
    bool ok = (step != STEP_FOUND && step != STEP_CUT) || check_closed(reader, err);
    if (ok && step == STEP_FOUND) {
        reader->entry.key = document->key;
        ok = format_decode(reader->format, &reader->header, document->slices.items, &reader->entry,
                           err) &&
             reader_rank_entry(reader, err);
        reader->unit_assumed = reader->unit_assumed || reader->entry.unit_assumed;
    }
    if (!ok) {
        reader_locate(reader, err);
        return STEP_FAILED;
    }
    if (step == STEP_CUT || step == STEP_END) {
        remark_on_end(reader, step);
        return reader_check_late_objective(reader, err) ? STEP_END : STEP_FAILED;
    }
    return step;
}
