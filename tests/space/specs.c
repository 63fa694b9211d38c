#include "tests/space/specs.h"

#include "base/file.h"

static void write_spec(const char *members)
{
    write_json("k.json", until_test_ends(xformat("{%s}", members)));
    if (!file_exists("k.c")) {
        write_file("k.c", "void k(float *y) {}\n");
    }
}

static bool load(const char *path, struct loaded *out, struct error *err)
{
    *out = (struct loaded){.spec = spec_load(path, err)};
    if (out->spec && spec_manifest(out->spec, &out->manifest, err)) {
        out->problem = problem_new(out->spec, &out->manifest, &out->spec->shapes[0].shape, err);
    }
    return out->problem != NULL;
}

struct loaded loaded_file(const char *path)
{
    struct error err;
    struct loaded loaded;
    assert_ok(load(path, &loaded, &err), err);
    return loaded;
}

struct loaded loaded_from(const char *members)
{
    write_spec(members);
    return loaded_file("k.json");
}

void loaded_clear(struct loaded *loaded)
{
    problem_free(loaded->problem);
    spec_manifest_clear(&loaded->manifest);
    spec_free(loaded->spec);
}

const char *mistake_in(const char *members)
{
    struct error err;
    struct loaded loaded;
    write_spec(members);
    ck_assert_msg(!load("k.json", &loaded, &err), "accepted: %s", members);
    loaded_clear(&loaded);
    ck_assert_int_eq(err.kind, ERROR_INPUT);
    ck_assert_msg(text_starts_with(err.message, "k.json: "), "no file name in: %s", err.message);
    return until_test_ends(xstrdup(err.message));
}
