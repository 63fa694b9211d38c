#include "client/spec_reader.h"

#include "base/file.h"
#include "client/derive.h"
#include "results/formats/spec_file.h"

bool spec_path_is_source(const char *path)
{
    return strcmp(path_extension(path), ".c") == 0;
}

static bool derive_chosen(struct spec *spec, const struct strings *texts, struct error *err)
{
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    bool ok = !spec->is_derived || (spec_choose_shapes(spec, texts ? texts : &(struct strings){0},
                                                       &shapes, &count, err) &&
                                    spec_derive(spec, shapes, count, err));
    spec_shapes_free(shapes, count);
    return ok;
}

struct spec *spec_read(const char *path, const struct spec_options *options, struct error *err)
{
    options = options ? options : &(struct spec_options){0};
    struct spec *spec = spec_load(path, err);
    if (spec && !derive_chosen(spec, options->shapes, err)) {
        spec_free(spec);
        return NULL;
    }
    return spec;
}
