#include "schema/records/device.h"

#include <ctype.h>
#include <strings.h>

#include "base/hash.h"
#include "base/machine/cpu.h"
#include "base/machine/topology.h"

enum {
    MAX_NAME = 200,
    MAX_FEATURES = 8000,
};

const char *const device_limit_names[DEVICE_LIMIT_COUNT] = {
    "DEVICE_MAX_THREADS",  "DEVICE_MAX_X",         "DEVICE_MAX_Y", "DEVICE_MAX_Z",
    "DEVICE_LOCAL_MEMORY", "DEVICE_COMPUTE_UNITS", "DEVICE_CACHE",
};

static void probe_core(const struct core_kinds *kinds, int cpu, struct device *out)
{
    struct strings features = {0};
    char *model = cpu_probe(cpu, &features);
    strings_sort(&features);
    *out =
        (struct device){.backend = xstrdup("cpu"),
                        .model = model,
                        .abi = xstrdup(cpu_abi()),
                        .features = strings_join(&features, " "),
                        .l1_bytes = topology_cache_bytes(cpu, 1),
                        .l2_bytes = topology_cache_bytes(cpu, 2),
                        .core_kind = xstrdup(core_kinds_name(kinds, core_kinds_find(kinds, cpu)))};
    strings_clear(&features);
}

void device_probe_cpu(struct device *out)
{
    struct core_kinds kinds;
    core_kinds_read(&kinds);
    probe_core(&kinds, core_kinds_timing_cpu(&kinds), out);
}

static void add_kind_of_core(const struct core_kinds *kinds, int cpu, struct strings *out)
{
    struct device device;
    probe_core(kinds, cpu, &device);
    strings_add_owned(out, device_kind(&device));
    device_clear(&device);
}

void device_list_cpu_kinds(struct strings *out)
{
    struct core_kinds kinds;
    core_kinds_read(&kinds);
    int own = core_kinds_timing_cpu(&kinds);
    add_kind_of_core(&kinds, own, out);
    for (size_t kind = 0; kind < kinds.count; kind++) {
        if (kind != core_kinds_find(&kinds, own)) {
            add_kind_of_core(&kinds, topology_last_cpu(&kinds.cpus[kind]), out);
        }
    }
}

bool device_is_this_machine(const struct device *device)
{
    struct device here;
    device_probe_cpu(&here);
    bool same = strcmp(device->abi, here.abi) == 0 && strcmp(device->model, here.model) == 0 &&
                strcmp(device->features, here.features) == 0;
    device_clear(&here);
    return same;
}

// The label stands inside the brackets, so that no kind is a part of another.
bool device_check_board(const char *name, struct error *err)
{
    bool plain =
        *name && strlen(name) <= MAX_NAME / 2 && !strpbrk(name, "{}") && !text_has_control(name);
    return plain || error_input(err, "board: '%.100s' is not a short name without braces", name);
}

void device_become_board(struct device *device, const char *name)
{
    xstrset(&device->backend, DEVICE_BOARD);
    xstrset(&device->model, name);
    xstrset(&device->features, "");
    xstrset(&device->core_kind, NULL);
}

char *device_kind(const struct device *device)
{
    if (strcmp(device->backend, DEVICE_BOARD) == 0) {
        return xformat(device->label ? "%s (%s)" : "%s", device->model, device->label);
    }
    struct hasher *hasher = hasher_new();
    hasher_add_text(hasher, device->backend);
    hasher_add_text(hasher, device->abi);
    hasher_add_text(hasher, device->features);
    struct digest digest = hasher_finish(hasher);
    bool is_gpu = device->limit_count > 0;
    const char *family = is_gpu ? device->backend : device->abi;
    const char *vectors = is_gpu ? NULL : cpu_vector_feature(device->features);

    struct text kind = {0};
    text_format(&kind, "%s (%.*s", device->model, (int)strcspn(family, "-"), family);
    if (vectors) {
        text_format(&kind, " %s", vectors);
    }
    if (device->core_kind) {
        text_format(&kind, " %s", device->core_kind);
    }
    text_format(&kind, " %.8s", digest_hex(&digest).text);
    if (device->label) {
        text_format(&kind, " %s", device->label);
    }
    text_add(&kind, ")");
    return text_take(&kind);
}

struct cpu_vectors device_kind_vectors(const char *kind)
{
    static const char *const families[] = {"(x86_64 ", "(aarch64 ", "(riscv64 "};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *family = strstr(kind, families[i]);
        if (family) {
            return cpu_vectors_of(family + 1, family);
        }
    }
    return (struct cpu_vectors){0};
}

bool device_kind_matches(const char *kind, const char *wanted)
{
    return strcasecmp(wanted, "all") == 0 || strcasestr(kind, wanted);
}

bool device_kind_is_wanted(const char *kind, const struct strings *wanted)
{
    bool matches = wanted->count == 0;
    for (size_t i = 0; !matches && i < wanted->count; i++) {
        matches = device_kind_matches(kind, wanted->items[i]);
    }
    return matches;
}

char *device_json(const struct device *device)
{
    const char *const members[][2] = {
        {"backend", device->backend},     {"model", device->model}, {"abi", device->abi},
        {"features", device->features},   {"label", device->label}, {"driver", device->driver},
        {"core_kind", device->core_kind},
    };
    struct text json = {0};
    json_open(&json, NULL, '{');
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (members[i][1]) {
            json_put_text(&json, members[i][0], members[i][1]);
        }
    }
    for (size_t i = 0; i < device->limit_count; i++) {
        json_put_integer(&json, device_limit_names[i], device->limits[i]);
    }
    if (device->l1_bytes > 0) {
        json_put_integer(&json, "l1_bytes", device->l1_bytes);
        json_put_integer(&json, "l2_bytes", device->l2_bytes);
    }
    json_close(&json, '}');
    return text_take(&json);
}

static bool read_line(const struct json *object, const char *key, size_t limit, char **out,
                      struct error *err)
{
    struct json value = json_member(object, key);
    const char *text = "";
    if (!json_require(&value, err) || !json_get_text(&value, &text, err)) {
        return false;
    }
    if (strlen(text) > limit) {
        return json_error(&value, err, "is longer than %zu bytes", limit);
    }
    if (text_has_control(text)) {
        return json_error(&value, err, "holds a control character");
    }
    *out = xstrdup(text);
    return true;
}

// The triplet becomes part of a cross compiler's name.
static bool check_abi(const struct json *object, const char *abi, struct error *err)
{
    struct json value = json_member(object, "abi");
    if (!isalpha((unsigned char)*abi) ||
        abi[strspn(abi, "abcdefghijklmnopqrstuvwxyz0123456789_-")]) {
        return json_error(&value, err, "'%s' is not a GNU triplet", abi);
    }
    return true;
}

static bool read_driver_and_limits(struct device *out, const struct json *object, struct error *err)
{
    for (size_t i = 0; i < DEVICE_LIMIT_COUNT; i++) {
        struct json limit = json_member(object, device_limit_names[i]);
        if (!json_get_integer(&limit, &out->limits[i], err)) {
            return false;
        }
        out->limit_count = limit.item ? i + 1 : out->limit_count;
    }
    return !json_member(object, "driver").item ||
           read_line(object, "driver", MAX_NAME, &out->driver, err);
}

bool device_read(struct device *out, const struct json *object, struct error *err)
{
    *out = (struct device){0};
    const cJSON *label = json_member(object, "label").item;
    struct json l1 = json_member(object, "l1_bytes");
    struct json l2 = json_member(object, "l2_bytes");
    bool ok =
        json_require(object, err) && json_expect_object(object, NULL, err) &&
        read_line(object, "backend", MAX_NAME, &out->backend, err) &&
        read_line(object, "model", MAX_NAME, &out->model, err) &&
        read_line(object, "abi", MAX_NAME, &out->abi, err) && check_abi(object, out->abi, err) &&
        read_line(object, "features", MAX_FEATURES, &out->features, err) &&
        read_driver_and_limits(out, object, err) && json_get_integer(&l1, &out->l1_bytes, err) &&
        json_get_integer(&l2, &out->l2_bytes, err) &&
        (!json_member(object, "core_kind").item ||
         read_line(object, "core_kind", MAX_NAME, &out->core_kind, err)) &&
        (!label || cJSON_IsNull(label) || read_line(object, "label", MAX_NAME, &out->label, err));
    if (!ok) {
        device_clear(out);
    }
    return ok;
}

bool device_from_json(struct device *out, const char *json, struct error *err)
{
    *out = (struct device){0};
    cJSON *object = json ? json_parse(json, strlen(json), err) : NULL;
    struct json root = json_root(object);
    bool ok = device_read(out, &root, err);
    cJSON_Delete(object);
    return ok;
}

struct device device_copy(const struct device *device)
{
    struct device copy = *device;
    copy.backend = xstrdup(device->backend);
    copy.model = xstrdup(device->model);
    copy.abi = xstrdup(device->abi);
    copy.features = xstrdup(device->features);
    copy.label = xstrdup(device->label);
    copy.driver = xstrdup(device->driver);
    copy.core_kind = xstrdup(device->core_kind);
    return copy;
}

void device_clear(struct device *device)
{
    free(device->backend);
    free(device->model);
    free(device->abi);
    free(device->features);
    free(device->label);
    free(device->driver);
    free(device->core_kind);
    *device = (struct device){0};
}
