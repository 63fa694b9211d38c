#include "results/formats/subject.h"

#include <ctype.h>
#include <strings.h>

#include "base/file.h"

static void drop_suffix(char *name, const char *suffix)
{
    size_t length = strlen(name);
    size_t tail = strlen(suffix);
    if (length > tail && strcasecmp(name + length - tail, suffix) == 0) {
        name[length - tail] = '\0';
    }
}

struct subject subject_from_path(const char *path)
{
    static const char *const suffixes[] = {".gz", ".json", ".t4", "_t4", "-t4"};
    char *name = xstrdup(path_name(path));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        drop_suffix(name, suffixes[i]);
    }
    char *gap = name + (*name != '\0');
    while (*gap && !(strchr("_- ", *gap) && isupper((unsigned char)gap[1]))) {
        gap++;
    }
    char *device = *gap ? xstrdup(gap + 1) : xformat("unknown (%s)", name);
    *gap = '\0';
    return (struct subject){.kernel = name, .device = device, .shape = xstrdup("{}")};
}

void subject_fill(struct subject *subject, const struct subject *more)
{
    subject->kernel = subject->kernel ? subject->kernel : more->kernel;
    subject->device = subject->device ? subject->device : more->device;
    subject->shape = subject->shape ? subject->shape : more->shape;
}

bool subject_equal(const struct subject *a, const struct subject *b)
{
    return strcmp(a->kernel, b->kernel) == 0 && strcmp(a->device, b->device) == 0 &&
           strcmp(a->shape, b->shape) == 0;
}

struct subject subject_copy(const struct subject *subject)
{
    return (struct subject){xstrdup(subject->kernel), xstrdup(subject->device),
                            xstrdup(subject->shape)};
}

void subject_clear(struct subject *subject)
{
    free(subject->kernel);
    free(subject->device);
    free(subject->shape);
    *subject = (struct subject){0};
}
