#include "tests/support/rig.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "results/formats/spec_file.h"

bool rig_try_open(struct build_rig *rig, const char *members)
{
    struct error *err = &rig->err;
    write_json("spec.json", until_test_ends(xformat("{%s}", members)));
    assert_ok(rig->spec = spec_load("spec.json", err), *err);
    assert_ok(spec_manifest(rig->spec, &rig->manifest, err), *err);
    rig->problem = problem_new(rig->spec, &rig->manifest, &rig->spec->shapes[0].shape, err);
    assert_ok(rig->problem, *err);
    if (!rig->device.abi) {
        device_probe_cpu(&rig->device);
    }
    folder_remove("build folder");
    assert_ok(folder_make("build folder", 0700, err), *err);
    const struct builder_options options = {"build folder", .launcher = &rig->launcher};
    rig->builder = builder_new(rig->problem, &rig->device, &options, &rig->place, err);
    return rig->builder && builder_build_helpers(rig->builder, &rig->place, err);
}

void rig_open(struct build_rig *rig, const char *members)
{
    assert_ok(rig_try_open(rig, members), rig->err);
}

void rig_close(struct build_rig *rig)
{
    build_clear(&rig->build);
    builder_free(rig->builder);
    problem_free(rig->problem);
    spec_manifest_clear(&rig->manifest);
    spec_free(rig->spec);
    strings_clear(&rig->launcher);
    device_clear(&rig->device);
    *rig = (struct build_rig){0};
}

const struct build *rig_build(struct build_rig *rig, const char *knobs, enum build_status status)
{
    const struct space *space = rig->problem->space;
    struct strings words = {0};
    for (char *rest = until_test_ends(xstrdup(knobs)); rest && *rest;) {
        strings_add(&words, strsep(&rest, " "));
    }
    uint32_t *config = until_test_ends(space_config_new(space));
    assert_ok(space_default(space, config, &rig->err), rig->err);
    assert_ok(space_config_assign(space, &words, config, &rig->err), rig->err);
    strings_clear(&words);

    build_clear(&rig->build);
    builder_build(rig->builder, config, &rig->place, &rig->build);
    ck_assert_msg(rig->build.status == status, "status %d, not %d:\n%s%s", rig->build.status,
                  status, rig->build.commands.data, rig->build.output.data);
    return &rig->build;
}

void artifact_call(const struct text *artifact, void **args)
{
    struct error err;
    struct digest digest = digest_of(artifact->data, artifact->length);
    const char *path = until_test_ends(xformat("./%s.so", digest_hex(&digest).text));
    assert_ok(file_write(path, artifact->data, artifact->length, 0700, &err), err);
    void *library = dlopen(path, RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    void (*call)(void **) = dlsym(library, "tune_call");
    ck_assert(call);
    call(args);
}

int rig_result(struct build_rig *rig, const char *knobs)
{
    int result = -1;
    artifact_call(&rig_build(rig, knobs, BUILD_DONE)->artifact, (void *[]){&result});
    return result;
}

void write_script(const char *path, const char *commands)
{
    write_file(path, until_test_ends(xformat("#!/bin/sh\n%s\n", commands)));
    ck_assert(chmod(path, 0755) == 0);
}
