#include "tests/worker/rig.h"

static void set_reference(struct rig *rig, struct launch launch)
{
    launch_clear(&rig->order.workload.reference);
    rig->order.workload.reference = launch;
    rig_change_workload(rig);
}

static const struct bad_reference {
    enum habit habit;
    const char *message;
} bad_references[] = {
    {ABORTS, "the reference failed: Aborted"},
    {WRITES_INPUT, "wrote to its input 'a'"},
    {WRITES_PAST_END, "out of bounds of 'c'"},
    {GIVES_NAN, "NaN in 'c', at index 7; give the inputs a \"range\""},
    {SKIPS_LAST, "2 of the 1000 elements of 'c' unwritten, or reads them first, from index 998; "
                 "if that is meant, set \"partial\": true"},
};

START_TEST(a_reference_that_cannot_serve_is_a_bad_workload)
{
    struct rig *rig = rig_new_zoo();
    set_reference(rig, zoo_launch(rig, bad_references[_i].habit, 2));
    assert_contains(rig_refusal(rig, zoo_launch(rig, BEHAVES, 0), REPORT_BAD_WORKLOAD),
                    bad_references[_i].message);
    rig_free(rig);
}
END_TEST

START_TEST(candidates_must_leave_the_part_that_the_reference_leaves)
{
    struct rig *rig = rig_new_zoo();
    rig->order.workload.args[ZOO_C].partial = true;
    set_reference(rig, zoo_launch(rig, SKIPS_LAST, 2));
    assert_status(rig_trial(rig, zoo_launch(rig, SKIPS_LAST, 2)), OUTCOME_OK);
    assert_contains(rig_trial(rig, zoo_launch(rig, SKIPS_LAST, 3))->message, "index 997");
    assert_contains(rig_trial(rig, zoo_launch(rig, SKIPS_LAST, 1))->message, "and so must");
    rig_free(rig);
}
END_TEST

// Writes every value that a byte can have, whichever the poison is, and skips element `skip`.
static struct launch byte_launch(const struct rig *rig, struct digest kernel, int skip)
{
    struct launch launch = rig_launch(rig, kernel);
    launch.values[1].integer = skip;
    return launch;
}

START_TEST(no_integer_poison_hides_a_missing_write)
{
    struct rig *rig = rig_new();
    rig_add_arg(rig, "y", ELEMENT_UINT8, ARG_OUT, 256);
    rig_add_arg(rig, "skip", ELEMENT_INT16, ARG_SCALAR, 0);
    struct digest kernel = rig_kernel("for (int i = 0; i < 256; i++) if (i != *(short *)args[1]) "
                                      "((char *)args[0])[i] = i;",
                                      "");
    set_reference(rig, byte_launch(rig, kernel, -1));
    assert_status(rig_trial(rig, byte_launch(rig, kernel, -1)), OUTCOME_OK);
    for (int skip = 0; skip < 256; skip += 15) {
        assert_contains(rig_trial(rig, byte_launch(rig, kernel, skip))->message, "left unwritten");
    }

    set_reference(rig, byte_launch(rig, kernel, 9));
    assert_contains(rig_refusal(rig, byte_launch(rig, kernel, 9), REPORT_BAD_WORKLOAD),
                    "1 of the 256 elements of 'y' unwritten");
    rig->order.workload.args[0].partial = true;
    assert_status(rig_trial(rig, byte_launch(rig, kernel, 9)), OUTCOME_OK);
    assert_status(rig_trial(rig, byte_launch(rig, kernel, -1)), OUTCOME_WRONG);
    rig_free(rig);
}
END_TEST

START_TEST(a_reference_that_adds_to_an_output_is_told_to_make_it_inout)
{
    struct rig *rig = rig_new();
    rig_add_arg(rig, "bins", _i ? ELEMENT_FLOAT : ELEMENT_INT32, ARG_OUT, 2);
    struct digest kernel =
        rig_kernel("((T *)args[0])[0] += 1; ((T *)args[0])[1] += 2;", _i ? "-DT=float" : "-DT=int");
    set_reference(rig, rig_launch(rig, kernel));
    assert_contains(rig_refusal(rig, rig_launch(rig, kernel), REPORT_BAD_WORKLOAD), "\"inout\"");
    rig_free(rig);
}
END_TEST

START_TEST(a_sum_that_reads_past_its_input_is_wrong)
{
    struct rig *rig = rig_new();
    rig_add_arg(rig, "sum", ELEMENT_FLOAT, ARG_OUT, 1);
    rig_add_arg(rig, "x", ELEMENT_FLOAT, ARG_IN, 99);
    const char *body = "float s = 0; for (int i = 0; i < N; i++) s += ((float *)args[1])[i];"
                       "*(float *)args[0] = s;";
    set_reference(rig, rig_launch(rig, rig_kernel(body, "-DN=99")));
    assert_status(rig_trial(rig, rig_launch(rig, rig_kernel(body, "-DN=100"))), OUTCOME_WRONG);
    rig_free(rig);
}
END_TEST

START_TEST(wrong_candidates_dissent_only_when_they_agree)
{
    struct rig *rig = rig_new_zoo();
    set_reference(rig, zoo_launch(rig, ADDS_AMOUNT, 5));
    ck_assert(!rig_trial(rig, zoo_launch(rig, BEHAVES, 0))->dissents);
    ck_assert(!rig_trial(rig, zoo_launch(rig, SPOILS_ONE, 0))->dissents);
    ck_assert(!rig_trial(rig, zoo_launch(rig, SKIPS_LAST, 1000))->dissents);
    ck_assert(!rig_trial(rig, zoo_launch(rig, SKIPS_LAST, 1001))->dissents);
    const struct outcome *outcome = rig_trial(rig, zoo_launch(rig, ADDS_AMOUNT, 0));
    ck_assert(outcome->status == OUTCOME_WRONG && outcome->dissents);
    ck_assert(!rig_trial(rig, zoo_launch(rig, BEHAVES, 0))->dissents); // Not with itself.
    rig_free(rig);
}
END_TEST

START_TEST(a_reference_runs_once_though_shapes_alternate)
{
    enum {
        SHAPES = 12
    };
    struct rig *rig = rig_new_zoo();
    set_reference(rig, zoo_launch(rig, SPINS, 0));
    for (int trial = 0; trial < 3 * SHAPES; trial++) {
        rig->order.workload_id.bytes[0] = trial % SHAPES;
        assert_status(rig_trial(rig, zoo_launch(rig, BEHAVES, 0)), OUTCOME_OK);
    }
    ck_assert_uint_eq(zoo_take_runs(), SHAPES);
    rig_free(rig);
}
END_TEST

START_TEST(a_slow_reference_candidate_runs_once_as_both_reference_and_candidate)
{
    struct rig *rig = rig_new_zoo();
    rig->order.workload.reference_is_candidate = true;
    set_reference(rig, zoo_launch(rig, SPINS, 60000));
    const struct outcome *outcome = rig_trial(rig, zoo_launch(rig, SPINS, 60000));
    assert_status(outcome, OUTCOME_OK);
    ck_assert(outcome->time_ns >= 60e6);
    ck_assert_uint_eq(zoo_take_runs(), 1);
    assert_status(rig_trial(rig, zoo_launch(rig, SPOILS_ONE, 0)), OUTCOME_WRONG);
    rig_free(rig);
}
END_TEST

START_TEST(a_reference_candidate_that_crashes_fails_as_a_candidate)
{
    struct rig *rig = rig_new_zoo();
    rig->order.workload.reference_is_candidate = true;
    set_reference(rig, zoo_launch(rig, ABORTS, 0));
    assert_status(rig_trial(rig, zoo_launch(rig, ABORTS, 0)), OUTCOME_CRASH);
    assert_contains(rig_refusal(rig, zoo_launch(rig, BEHAVES, 0), REPORT_BAD_WORKLOAD),
                    "serves as the reference");
    rig_free(rig);
}
END_TEST

START_TEST(files_a_setup_and_libraries_all_reach_the_kernel)
{
    const double input[] = {-1, 3, 4}; // The first stands for a header.
    const double expected[] = {31, 42};
    struct rig *rig = rig_new();
    struct workload *workload = &rig->order.workload;
    rig_add_arg(rig, "y", ELEMENT_DOUBLE, ARG_OUT, 2)->expected.file =
        rig_file(expected, sizeof expected);
    rig_add_arg(rig, "x", ELEMENT_DOUBLE, ARG_IN, 2)->input =
        (struct arg_data){.file = rig_file(input, sizeof input), .offset = sizeof(double)};
    rig_add_arg(rig, "n", ELEMENT_INT64, ARG_IN, 2);
    workload->setup = rig_launch(rig, rig_kernel("long *n = args[2]; n[0] = 1; n[1] = 2;", ""));
    *ARRAY_PUSH(workload->libraries, workload->library_count) =
        rig_kernel("} int ten(void) { return 10;", "");
    struct digest kernel = rig_kernel("double *y = args[0], *x = args[1]; long *n = args[2];"
                                      "int ten(void);"
                                      "if (((long)y | (long)x | (long)n) % 64) return;"
                                      "for (int i = 0; i < 2; i++) y[i] = ten() * x[i] + n[i];",
                                      "");
    assert_status(rig_trial(rig, rig_launch(rig, kernel)), OUTCOME_OK);

    rig_change_workload(rig);
    workload->args[1].input.offset = 0;
    assert_contains(rig_refusal(rig, rig_launch(rig, kernel), REPORT_BAD_WORKLOAD),
                    "arg 'x': its file holds 24 bytes");
    rig_free(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_reference_that_cannot_serve_is_a_bad_workload, 0,
                        COUNT_OF(bad_references));
    tcase_add_test(tests, candidates_must_leave_the_part_that_the_reference_leaves);
    tcase_add_test(tests, no_integer_poison_hides_a_missing_write);
    tcase_add_loop_test(tests, a_reference_that_adds_to_an_output_is_told_to_make_it_inout, 0, 2);
    tcase_add_test(tests, a_sum_that_reads_past_its_input_is_wrong);
    tcase_add_test(tests, wrong_candidates_dissent_only_when_they_agree);
    tcase_add_test(tests, a_reference_runs_once_though_shapes_alternate);
    tcase_add_test(tests, a_slow_reference_candidate_runs_once_as_both_reference_and_candidate);
    tcase_add_test(tests, a_reference_candidate_that_crashes_fails_as_a_candidate);
    tcase_add_test(tests, files_a_setup_and_libraries_all_reach_the_kernel);
}
