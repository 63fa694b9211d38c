#include "results/formats/input.h"

#include <errno.h>
#include <zlib.h>

#include "base/text_file.h"

enum {
    FIRST_CAPACITY = 1 << 20
};

static const char blanks[] = " \t\r\n";

struct input {
    gzFile file;
    char *buffer; // A NUL follows its contents.
    size_t capacity;
    char *mark; // The start of the last value read or byte shown.
    char *at;
    char *end;
    size_t lines_before; // Those that ended before the buffer's start.
    bool moved_on;       // The buffer no longer holds the file's start.
    bool exhausted;
    bool cut;
};

static size_t line_of(const struct input *input, const char *place)
{
    size_t line = input->lines_before + 1;
    for (const char *at = input->buffer; (at = memchr(at, '\n', place - at)); at++) {
        line++;
    }
    return line;
}

size_t input_line(const struct input *input)
{
    return line_of(input, input->mark);
}

// Drops what has been read, and grows the buffer if that leaves it half full.
static bool make_room(struct input *input, struct error *err)
{
    size_t kept = input->end - input->at;
    if (kept >= INPUT_LONGEST_VALUE) {
        return error_input(err, "line %zu: one value is longer than the limit of %d MiB",
                           line_of(input, input->at), INPUT_LONGEST_VALUE >> 20);
    }
    input->lines_before = line_of(input, input->at) - 1;
    input->moved_on = input->moved_on || input->at > input->buffer;
    memmove(input->buffer, input->at, kept);
    if (kept > input->capacity / 2) {
        input->capacity *= 2;
        input->buffer = xrealloc(input->buffer, input->capacity + 1, 1);
    }
    input->mark = input->at = input->buffer;
    input->end = input->buffer + kept;
    return true;
}

static bool read_more(struct input *input, struct error *err)
{
    if (!make_room(input, err)) {
        return false;
    }
    int room = input->buffer + input->capacity - input->end;
    int got = gzread(input->file, input->end, room);
    int code;
    gzerror(input->file, &code);
    if (code == Z_ERRNO) {
        return error_input(err, "%s", strerror(errno));
    }
    if (got < 0 || (code != Z_OK && code != Z_BUF_ERROR)) {
        return error_input(err, "the gzip data is damaged, at line %zu or later",
                           input_line(input));
    }
    input->end += got;
    *input->end = '\0';
    input->exhausted = got < room;
    input->cut = code == Z_BUF_ERROR;
    return true;
}

struct input *input_open(const char *path, struct error *err)
{
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        error_set(err, ERROR_INPUT, "%s", strerror(errno));
        return NULL;
    }
    gzbuffer(file, FIRST_CAPACITY / 8);
    struct input *input = xcalloc(1, sizeof *input);
    input->file = file;
    input->capacity = FIRST_CAPACITY;
    input->at = input->end = input->buffer = xcalloc(input->capacity + 1, 1);
    if (!read_more(input, err) || !text_file_skip_mark((const char **)&input->at, err)) {
        input_close(input);
        return NULL;
    }
    return input;
}

void input_close(struct input *input)
{
    if (input) {
        gzclose(input->file);
        free(input->buffer);
        free(input);
    }
}

bool input_rewind(struct input *input, struct error *err)
{
    input->mark = input->at = input->buffer;
    if (input->moved_on) {
        if (gzrewind(input->file) != 0) {
            return error_input(err, "its header follows its results, so it must be read twice; "
                                    "save it as a file first");
        }
        input->end = input->buffer;
        input->lines_before = 0;
        input->moved_on = false;
        if (!read_more(input, err)) {
            return false;
        }
    }
    return text_file_skip_mark((const char **)&input->at, err);
}

enum step input_peek(struct input *input, char *byte, struct error *err)
{
    while ((input->at += strspn(input->at, blanks)) == input->end && !input->exhausted) {
        if (!read_more(input, err)) {
            return STEP_FAILED;
        }
    }
    input->mark = input->at;
    *byte = *input->at;
    return input->at == input->end ? STEP_END : STEP_FOUND;
}

void input_skip(struct input *input)
{
    input->at++;
}

static enum step fail_at(const struct input *input, const char *fault, struct error *err)
{
    size_t line = line_of(input, fault);
    error_set(err, ERROR_INPUT, "line %zu: not valid JSON", line);
    if (input_line(input) != line) {
        error_append(err, ", in the value that starts on line %zu", input_line(input));
    }
    return STEP_FAILED;
}

enum step input_value(struct input *input, struct slices *slices, struct error *err)
{
    do {
        const char *stop;
        input->mark = input->at += strspn(input->at, blanks);
        bool ok = slices_scan(slices, input->at, &stop);
        bool is_last = stop + strspn(stop, blanks) == input->end;
        if (!ok && !is_last) {
            return fail_at(input, stop, err);
        }
        if (!is_last || input->exhausted) {
            input->at += stop - input->at;
            return ok ? STEP_FOUND : STEP_CUT;
        }
    } while (read_more(input, err));
    return STEP_FAILED;
}

// Brings the next line that is not blank into the buffer, with the byte after its trailing blanks.
static enum step find_line(struct input *input, char **line_end, struct error *err)
{
    char first;
    enum step step = input_peek(input, &first, err);
    while (step == STEP_FOUND) {
        *line_end = input->at + strcspn(input->at, "\r\n");
        if (*line_end + strspn(*line_end, blanks) < input->end || input->exhausted) {
            break;
        }
        step = read_more(input, err) ? step : STEP_FAILED;
    }
    return step;
}

enum step input_line_value(struct input *input, struct slices *slices, struct error *err)
{
    char *line_end = NULL;
    enum step step;
    while ((step = find_line(input, &line_end, err)) == STEP_FOUND && *input->at == '#') {
        input->at = line_end;
    }
    if (step != STEP_FOUND) {
        return step;
    }
    char ending = *line_end;
    *line_end = '\0';
    const char *stop;
    bool ok = slices_scan(slices, input->at, &stop);
    bool used_all = stop + strspn(stop, blanks) == line_end;
    *line_end = ending;
    input->at = line_end;
    if (ok && used_all) {
        return STEP_FOUND;
    }
    bool is_last = line_end + strspn(line_end, blanks) == input->end;
    return used_all && is_last ? STEP_CUT : fail_at(input, stop, err);
}

bool input_was_cut(const struct input *input)
{
    return input->cut;
}
