#include "space/spec/launch_macros.h"

#include <inttypes.h>

#include "space/spec/args.h"
#include "space/spec/geometry.h"

static void add_name(const char *macro, struct strings *out)
{
    strings_add_owned(out, xstrndup(macro, strcspn(macro, "=")));
}

void spec_flag_macros(const struct spec *spec, struct strings *out)
{
    for (size_t i = 0; i < spec->flags.count; i++) {
        const char *flag = spec->flags.items[i];
        if (text_starts_with(flag, "-D") && (flag[2] || i + 1 < spec->flags.count)) {
            add_name(flag[2] ? flag + 2 : spec->flags.items[++i], out);
        }
    }
}

static void add_extent(const struct spec *spec, const char *stem, const struct extent *extent,
                       const struct strings *taken, struct strings *out)
{
    for (size_t axis = 0; axis < LAUNCH_AXES; axis++) {
        char *name = xformat("%s%s_size_%c", spec->macro_prefix, stem, "xyz"[axis]);
        if (!strings_contain(taken, name) && !args_find(spec, name)) {
            strings_format(out, "%s=%" PRIu64, name,
                           axis < extent->count ? extent->sizes[axis] : 1);
        }
        free(name);
    }
}

void launch_macros_add(const struct spec *spec, const struct space *space, const uint32_t *config,
                       struct strings *macros)
{
    struct strings taken = {0};
    if (spec_backend(spec)->is_gpu) {
        spec_flag_macros(spec, &taken);
    }
    struct error ignored; // The launch reports it.
    struct geometry *geometry =
        strings_contain(&taken, "kernel_tuner") ? geometry_new(spec, space, false, &ignored) : NULL;
    struct launch launch = {0};
    if (geometry && geometry_evaluate(geometry, config, &launch, &ignored)) {
        for (size_t i = 0; i < macros->count; i++) {
            add_name(macros->items[i], &taken);
        }
        add_extent(spec, "grid", &launch.grids->groups, &taken, macros);
        add_extent(spec, "block", &launch.grids->local, &taken, macros);
    }
    launch_clear(&launch);
    geometry_free(geometry);
    strings_clear(&taken);
}
