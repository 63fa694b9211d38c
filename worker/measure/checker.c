#include "worker/measure/checker.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "worker/measure/conversion.h"
#include "worker/measure/diagnosis.h"

enum {
    MOST_PRINTED = 64 << 10 // Of what a check prints, only so much at the end is read.
};

struct checker {
    int (*check)(void **args);
    const struct binding *binding;
    void **args;
    void **originals; // For each arg, null unless it is made here.
    void **accepted;  // For each arg, null or the output that the check last saw.
    bool has_accepted;
};

// Standard output is the process's, and a check may keep state.
static pthread_mutex_t turns = PTHREAD_MUTEX_INITIALIZER;

static void *find_original(struct checker *checker, size_t index)
{
    const struct dataset_arg *arg = &checker->binding->dataset->args[index];
    const struct workload_arg *launched = &checker->binding->specs[index];
    if (arg->spec->role == ARG_INOUT && !binding_converts(checker->binding, index)) {
        return arg->start.data;
    }
    size_t size = binding_buffer(checker->binding, index)->size;
    checker->originals[index] = xcalloc(size, 1);
    if (arg->spec->role == ARG_INOUT) {
        conversion_send(arg->spec, arg->start.data, launched->type, checker->originals[index]);
    } else {
        scratch_fill(launched, 0, checker->originals[index], size);
    }
    return checker->originals[index];
}

struct checker *checker_new(void *library, const struct binding *binding)
{
    const struct workload *workload = &binding->dataset->workload;
    void *check = workload->has_check ? dlsym(library, "tune_check") : NULL;
    if (!check) {
        return NULL;
    }
    struct checker *checker = xcalloc(1, sizeof *checker);
    *checker = (struct checker){(int (*)(void **))check, binding,
                                .args = xcalloc(2 * workload->arg_count, sizeof(void *)),
                                .originals = xcalloc(workload->arg_count, sizeof(void *)),
                                .accepted = xcalloc(workload->arg_count, sizeof(void *))};
    size_t count = binding_host_args(binding, checker->args);
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (workload->args[i].has_original) {
            checker->args[count++] = find_original(checker, i);
        }
    }
    return checker;
}

void checker_free(struct checker *checker)
{
    if (checker) {
        dataset_free_copies(checker->binding->dataset, checker->originals);
        dataset_free_copies(checker->binding->dataset, checker->accepted);
        free(checker->args);
        free(checker);
    }
}

// True if the outputs are those that were kept before.
static bool keep_outputs(const struct checker *checker)
{
    const struct workload *workload = &checker->binding->dataset->workload;
    bool are_same = true;
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct buffer *output = binding_buffer(checker->binding, i);
        void **kept = &checker->accepted[i];
        if ((arg_is_output(&workload->args[i]) || workload->args[i].left_to_check) &&
            (!*kept || memcmp(*kept, output->data, output->size) != 0)) {
            free(*kept);
            *kept = xmemdup(output->data, output->size);
            are_same = false;
        }
    }
    return are_same;
}

static void read_end(int file, struct text *out)
{
    off_t size = lseek(file, 0, SEEK_END);
    off_t start = size > MOST_PRINTED ? size - MOST_PRINTED : 0;
    char *bytes = xcalloc(MOST_PRINTED + 1, 1);
    text_add(out, pread(file, bytes, MOST_PRINTED, start) > 0 ? bytes : "");
    free(bytes);
}

// Keeps what it prints apart from what the kernel does.
static bool call(const struct checker *checker, int *verdict, struct text *printed,
                 struct error *err)
{
    fflush(stdout);
    int usual = dup(STDOUT_FILENO);
    int file = file_in_memory("", 0);
    bool ok = (usual >= 0 && file >= 0 && dup2(file, STDOUT_FILENO) >= 0) ||
              error_errno(err, "collect what the check prints");
    if (ok) {
        *verdict = checker->check(checker->args);
        fflush(stdout);
        dup2(usual, STDOUT_FILENO);
        read_end(file, printed);
    }
    close(usual);
    close(file);
    return ok;
}

// "NAME: NUMBER" or "NAME = NUMBER", and perhaps a unit after a space.
static void note_metric(struct child_state *state, const char *line)
{
    const char *start = line + strspn(line, " \t");
    char *name = xstrndup(start, strcspn(start, " \t:="));
    const char *sign = start + strlen(name) + strspn(start + strlen(name), " \t");
    char *end = NULL;
    double value = *sign == ':' || *sign == '=' ? strtod(sign + 1, &end) : NAN;
    if (isfinite(value) && end > sign + 1 && (!*end || isspace((unsigned char)*end)) &&
        text_is_identifier(name) && strcmp(name, "time") != 0) {
        turn_note_metric(state, name, value);
    }
    free(name);
}

static bool ask(const struct checker *checker, struct child_state *state, struct error *why)
{
    struct text printed = {0};
    int verdict = 0;
    uint64_t start_ns = clock_now_ns();
    bool accepts = call(checker, &verdict, &printed, why);
    state->check_ns = (double)(clock_now_ns() - start_ns);
    if (accepts && verdict != 0) {
        struct text quoted = {0};
        text_add(&quoted, "");
        diagnosis_quote(&printed, &(struct text){0}, &quoted);
        accepts = error_input(why, "the check returned %d%s", verdict, quoted.data);
        text_clear(&quoted);
    }
    struct strings lines = strings_of_lines(accepts ? printed.data : NULL);
    for (size_t i = 0; i < lines.count; i++) {
        note_metric(state, lines.items[i]);
    }
    strings_clear(&lines);
    text_clear(&printed);
    return accepts;
}

bool checker_accepts(struct checker *checker, struct child_state *state, struct error *why)
{
    if (!checker || (keep_outputs(checker) && checker->has_accepted)) {
        return true;
    }
    pthread_mutex_lock(&turns);
    checker->has_accepted = ask(checker, state, why);
    pthread_mutex_unlock(&turns);
    return checker->has_accepted;
}

bool checker_judge(struct checker *checker, const struct turn *turn, struct error *why)
{
    if (!checker) {
        return true;
    }
    turn_enter(turn, PHASE_JUDGING, workload_helper_limit_ns(&turn->plan->dataset->workload));
    bool accepts = checker_accepts(checker, turn->state, why);
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    return accepts;
}
