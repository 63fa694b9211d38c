#include "base/machine/cpu.h"
#include "tests/support/rig.h"
#include "tests/support/shell.h"

static const struct device epyc = {
    .backend = "cpu", .model = "AMD EPYC 7763", .abi = "x86_64-linux-gnu", .features = "avx avx2"};

static const char *kind_of(const struct device *device)
{
    return until_test_ends(device_kind(device));
}

START_TEST(any_difference_makes_another_kind)
{
    struct device others[] = {epyc, epyc, epyc, epyc, epyc};
    others[0].backend = "opencl";
    others[1].model = "AMD EPYC 7713";
    others[2].abi = "x86_64-linux-musl";
    others[3].features = "avx avx2 fma";
    others[4].label = "rack-2";
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ck_assert(!device_kind_matches(kind_of(&others[i]), kind_of(&epyc)));
    }
    assert_contains(kind_of(&epyc), "AMD EPYC 7763 (x86_64 avx2 ");
    ck_assert(device_kind_matches(kind_of(&epyc), "epyc 7763"));
    ck_assert(device_kind_matches(kind_of(&epyc), "all"));
    ck_assert(device_kind_matches(kind_of(&others[4]), "RACK-2"));
}
END_TEST

static bool read_device(const char *json, struct device *out, struct error *err)
{
    struct json root = json_root(json_line(json, 0));
    return device_read(out, &root, err);
}

START_TEST(a_device_survives_json)
{
    struct device here;
    struct device copy;
    struct error err;
    device_probe_cpu(&here);
    xstrset(&here.label, _i ? "a \"label\"" : NULL);
    assert_ok(read_device(until_test_ends(device_json(&here)), &copy, &err), err);
    ck_assert_str_eq(kind_of(&copy), kind_of(&here));
    device_clear(&here);
    device_clear(&copy);
}
END_TEST

START_TEST(an_abi_cannot_name_a_path)
{
    struct device device = epyc;
    struct error err;
    device.abi = "../tmp/x";
    ck_assert(!read_device(until_test_ends(device_json(&device)), &device, &err));
    assert_contains(err.message, "not a GNU triplet");
}
END_TEST

START_TEST(features_become_flags)
{
    struct strings flags = {0};
    cpu_feature_flags("x86_64-linux-gnu", "-B/tmp avx2 sse4.1", &flags);
    cpu_feature_flags("aarch64-linux-gnu", "crc neon", &flags);
    cpu_feature_flags("aarch64-linux-gnu", "dotprod neon sve", &flags);
    cpu_feature_flags("riscv64-linux-gnu", "avx2", &flags);
    ck_assert_str_eq(until_test_ends(strings_join(&flags, " ")),
                     "-march=x86-64 -msse4.1 -mavx2 -march=armv8-a+crc "
                     "-march=armv8.2-a+dotprod+sve");
    strings_clear(&flags);
}
END_TEST

#if defined(__x86_64__)
START_TEST(the_probe_agrees_with_the_compiler)
{
    struct device here;
    device_probe_cpu(&here);
    const struct cpu_family *family = cpu_family_of(here.abi);
    const char *listing = shell_expect(0, "gcc -### -march=native -E -xc /dev/null").err;
    for (size_t i = 0; i < family->feature_count; i++) {
        const char *name = family->features[i].name;
        const char *sign = cpu_features_contain(here.features, name) ? "no-" : "";
        assert_lacks(listing, until_test_ends(xformat(" -m%s%s ", sign, name)));
    }
    device_clear(&here);
}
END_TEST

START_TEST(native_means_the_workers_processor)
{
    write_file("k.c", "#if defined __AVX__ || defined __SSE4_2__ || !defined __SSSE3__\n"
                      "#error\n#endif\nvoid k(int *out) { *out = A; }");
    struct build_rig rig = {0};
    device_probe_cpu(&rig.device);
    xstrset(&rig.device.features, "sse3 sse4.2 ssse3");
    rig_open(&rig, "'source': 'k.c', 'knobs': {'A': [1]}, " ONE_INT
                   ", 'flags': ['-mno-sse4.2', '-march=native', '-mtune=native']");
    ck_assert_int_eq(rig_result(&rig, ""), 1);
    assert_lacks(rig.build.commands.data, "native");
    rig_close(&rig);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_difference_makes_another_kind);
    tcase_add_loop_test(tests, a_device_survives_json, 0, 2);
    tcase_add_test(tests, an_abi_cannot_name_a_path);
    tcase_add_test(tests, features_become_flags);
#if defined(__x86_64__)
    tcase_add_test(tests, the_probe_agrees_with_the_compiler);
    tcase_add_test(tests, native_means_the_workers_processor);
#endif
}
