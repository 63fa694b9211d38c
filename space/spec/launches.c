#include "space/spec/launches.h"

#include "space/spec/args.h"
#include "space/spec/values.h"

enum {
    MOST_LAUNCHES = 64
};

static const char *const launch_keys[] = {"entry", "args", "global", "local", NULL};
static const char *const reference_keys[] = {"source", "entry",    "args", "global",
                                             "local",  "launches", NULL};

// From the launch, or else from the nearest object around it. At the top, "args" means another
// thing, and "entry" has a default.
static struct json inherited(const struct json *launch, const char *key, bool from_top)
{
    for (const struct json *object = launch; object; object = object->parent) {
        struct json value = json_member(object, key);
        if (value.item && (object->parent || from_top)) {
            return value;
        }
    }
    return (struct json){0};
}

static struct launch_keys keys_of(const struct json *launch)
{
    return (struct launch_keys){inherited(launch, "entry", false), inherited(launch, "args", false),
                                inherited(launch, "global", true),
                                inherited(launch, "local", true)};
}

bool launches_each(const struct json *root, bool of_reference,
                   bool (*visit)(void *context, const struct launch_keys *keys), void *context)
{
    struct json reference = json_member(root, "reference");
    const struct json *owner =
        of_reference && cJSON_GetArraySize(reference.item) > 1 ? &reference : root;
    struct json list = json_member(owner, "launches");
    JSON_EACH(launch, &list) {
        const struct launch_keys keys = keys_of(&launch);
        if (!visit(context, &keys)) {
            return false;
        }
    }
    const struct launch_keys keys = keys_of(owner);
    return list.item || visit(context, &keys);
}

char *launch_plain_name(const char *entry)
{
    const char *end = entry + strcspn(entry, " <");
    const char *colon = memrchr(entry, ':', end - entry);
    const char *start = colon ? colon + 1 : entry;
    return xstrndup(start, end - start);
}

struct reading {
    const struct spec *spec;
    struct spec_launches *out;
    struct error *err;
};

static bool check_sizes(const struct json *sizes, struct error *err)
{
    int count = cJSON_GetArraySize(sizes->item);
    if (sizes->item && (!cJSON_IsArray(sizes->item) || count < 1 || count > LAUNCH_AXES)) {
        return json_error(sizes, err, "expected a list of one to three sizes, as in [\"N\", 4]");
    }
    JSON_EACH(size, sizes) {
        if (!value_expect_formula(&size, err)) {
            return false;
        }
    }
    return true;
}

static bool read_entry(const struct reading *reading, const struct json *value,
                       struct spec_launch *launch)
{
    const struct spec *spec = reading->spec;
    const char *entry = reading->out == &spec->launches ? spec->instance : spec->entry;
    if (!json_get_text(value, &entry, reading->err)) {
        return false;
    }
    launch->entry = xstrdup(entry);
    char *name =
        spec_backend(spec)->has_qualified_entry ? launch_plain_name(entry) : xstrdup(entry);
    bool ok = !value->item || (text_is_identifier(name) && !text_has_control(entry)) ||
              json_error(value, reading->err, "'%.80s' cannot be a kernel's name", entry);
    free(name);
    return ok;
}

static bool read_args(const struct reading *reading, const struct json *names,
                      struct spec_launch *launch)
{
    const struct spec *spec = reading->spec;
    if (!json_expect_array(names, reading->err)) {
        return false;
    }
    JSON_EACH(value, names) {
        const char *name = NULL;
        if (!json_get_text(&value, &name, reading->err)) {
            return false;
        }
        const struct spec_arg *arg = args_find(spec, name);
        if (!arg) {
            return json_error(&value, reading->err, "no arg is named '%.80s'", name);
        }
        *ARRAY_PUSH(launch->args, launch->arg_count) = arg - spec->args;
    }
    for (size_t i = 0; !names->item && i < spec->arg_count; i++) {
        *ARRAY_PUSH(launch->args, launch->arg_count) = i;
    }
    return true;
}

static bool read_launch(void *context, const struct launch_keys *keys)
{
    const struct reading *reading = context;
    struct spec_launch *launch = ARRAY_PUSH(reading->out->items, reading->out->count);
    return read_entry(reading, &keys->entry, launch) && read_args(reading, &keys->args, launch) &&
           check_sizes(&keys->global, reading->err) && check_sizes(&keys->local, reading->err);
}

static bool check_list(const struct json *owner, struct error *err)
{
    struct json list = json_member(owner, "launches");
    int count = cJSON_GetArraySize(list.item);
    if (list.item && (!cJSON_IsArray(list.item) || count < 1 || count > MOST_LAUNCHES)) {
        return json_error(&list, err, "expected a list of 1 to %d launches", MOST_LAUNCHES);
    }
    JSON_EACH(launch, &list) {
        if (!json_expect_object(&launch, launch_keys, err)) {
            return false;
        }
    }
    return true;
}

static bool read_reference(struct spec *spec, const struct json *root, struct error *err)
{
    struct json reference = json_member(root, "reference");
    bool is_on_device =
        spec->reference && strcmp(spec_language_of(spec->reference), spec->language) == 0;
    if (cJSON_IsObject(reference.item) &&
        !(json_expect_object(&reference, reference_keys, err) && check_list(&reference, err) &&
          (is_on_device || json_error(&reference, err, "expected a \"source\" that ends in %s",
                                      spec_backend(spec)->extension)))) {
        return false;
    }
    return !is_on_device || launches_each(root, true, read_launch,
                                          &(struct reading){spec, &spec->reference_launches, err});
}

static bool refuse_gpu_keys(const struct json *root, struct error *err)
{
    static const char gpus_only[] = "this is for the languages opencl and cuda";
    struct json args = json_member(root, "args");
    struct json reference = json_member(root, "reference");
    JSON_EACH(arg, &args) {
        if (!value_refuse_keys(&arg, (const char *[]){"memory", NULL}, gpus_only, err)) {
            return false;
        }
    }
    return (!cJSON_IsObject(reference.item) ||
            json_error(&reference, err, "expected a file's name")) &&
           value_refuse_keys(root, (const char *[]){"global", "local", "launches", NULL}, gpus_only,
                             err);
}

bool launches_read(struct spec *spec, const struct json *root, struct error *err)
{
    if (!spec_backend(spec)->is_gpu) {
        return refuse_gpu_keys(root, err);
    }
    return (!spec_returned(spec) ||
            error_input(err, "args: an OpenCL or CUDA kernel returns nothing")) &&
           value_refuse_keys(root, (const char *[]){"threads", NULL},
                             "this is for OpenMP: \"global\" and \"local\" size a launch", err) &&
           check_list(root, err) &&
           launches_each(root, false, read_launch, &(struct reading){spec, &spec->launches, err}) &&
           read_reference(spec, root, err);
}

void launches_clear(struct spec_launches *launches)
{
    for (size_t i = 0; i < launches->count; i++) {
        free(launches->items[i].entry);
        free(launches->items[i].args);
    }
    free(launches->items);
}

static bool has_sizes(void *context, const struct launch_keys *keys)
{
    (void)context;
    return keys->global.item && keys->local.item;
}

bool launches_require(const struct spec *spec, struct error *err)
{
    struct json root = json_root(spec->document);
    return !spec_backend(spec)->is_gpu ||
           (launches_each(&root, false, has_sizes, NULL) &&
            launches_each(&root, true, has_sizes, NULL)) ||
           error_input(err, "an OpenCL or CUDA kernel needs \"global\", its threads in all, and "
                            "\"local\", those of one work-group or block: each a list, as in "
                            "[\"N\", \"M\"]");
}
