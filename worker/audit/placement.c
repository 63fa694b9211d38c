// Calls the contender on buffers as programs have them: barely aligned, next to memory that is not
// mapped, and with scratch that holds anything.
#include "worker/audit/state.h"

enum {
    USUAL_ALIGNMENT = 64,
};

// One way to pass an arg. Its level 0 is the hardest on a kernel, and its last the usual one.
struct placing {
    enum audit_check check;
    enum placement_kind kind;
    const char *side;
};

// A maximum or a test for being positive takes a NaN or a negative number as it takes a zero.
static const struct placing poisoned = {AUDIT_SCRATCH, PLACE_USUAL, NULL};
static const struct placing with_large_values = {AUDIT_SCRATCH, PLACE_USUAL, NULL};
static const struct placing misaligned = {AUDIT_ALIGNMENT, PLACE_MISALIGNED, NULL};
static const struct placing at_start = {AUDIT_GUARDS, PLACE_AT_START, "before the start"};
static const struct placing at_end = {AUDIT_GUARDS, PLACE_AT_END, "past the end"};

static size_t promised_alignment(const struct workload_arg *arg)
{
    size_t size = element_infos[arg->type].size;
    return arg->align > size ? arg->align : size;
}

// 0 if the placing is not for this arg.
static size_t usual_level(const struct placing *placing, const struct workload_arg *arg)
{
    if (placing->check == AUDIT_SCRATCH) {
        return arg->role == ARG_SCRATCH && !arg->has_range && !arg->left_to_check &&
               arg->memory != MEMORY_LOCAL;
    }
    size_t levels = 0;
    while (promised_alignment(arg) << levels < USUAL_ALIGNMENT) {
        levels++;
    }
    return arg->role == ARG_SCALAR ? 0 : placing->check == AUDIT_GUARDS ? 1 : levels;
}

static unsigned char poison_for(const struct placing *placing, const struct workload_arg *arg)
{
    return placing == &with_large_values      ? LARGE_POISON
           : element_infos[arg->type].is_real ? REAL_POISON
                                              : INTEGER_POISON;
}

static void place(struct audit *audit, const struct audit_subject *subject,
                  const struct placing *placing, size_t index, size_t level)
{
    struct dataset_arg *arg = &subject->dataset->args[index];
    bool is_usual = level >= usual_level(placing, arg->spec);
    struct placement placement = {index, arg->spec->align, is_usual ? PLACE_USUAL : placing->kind};
    if (placement.kind == PLACE_MISALIGNED) {
        placement.alignment = promised_alignment(arg->spec) << level;
    } else if (placement.kind == PLACE_AT_END) {
        placement.alignment = audit->alignments[index];
    }
    arg->poison = !is_usual && placing->check == AUDIT_SCRATCH ? poison_for(placing, arg->spec) : 0;
    bool moves =
        placement.kind != arg->placement.kind || placement.alignment != arg->placement.alignment;
    arg->placement = placement;
    if (moves && !buffer_move(&arg->live, placement, audit->err)) {
        audit_end(audit, REPORT_FAULT);
    }
}

// `levels` has one for each arg.
static bool passes_with(struct audit *audit, const struct audit_subject *subject,
                        const struct launch *launch, const struct placing *placing,
                        const size_t *levels)
{
    bool is_unusual = false;
    for (size_t i = 0; i < subject->dataset->workload.arg_count; i++) {
        place(audit, subject, placing, i, levels[i]);
        is_unusual |= levels[i] < usual_level(placing, subject->dataset->args[i].spec);
    }
    return !is_unusual || audit_passes(audit, subject, launch, NULL);
}

static void restore(struct audit *audit, const struct audit_subject *subject)
{
    for (size_t i = 0; i < subject->dataset->workload.arg_count; i++) {
        place(audit, subject, &poisoned, i, SIZE_MAX);
    }
}

// For each arg by itself, the lowest level at which `launch` passes. To be freed.
static size_t *find_needs(struct audit *audit, const struct audit_subject *subject,
                          const struct launch *launch, const struct placing *placing)
{
    size_t count = subject->dataset->workload.arg_count;
    size_t *needs = xcalloc(count, sizeof *needs);
    size_t *levels = memset(xcalloc(count, sizeof *levels), 0xff, count * sizeof *levels);
    for (size_t i = 0; i < count; i++) {
        for (levels[i] = 0;
             !audit->is_over && !passes_with(audit, subject, launch, placing, levels);) {
            levels[i]++;
        }
        needs[i] = levels[i];
        levels[i] = SIZE_MAX;
    }
    free(levels);
    return needs;
}

// "'y' and 'x'": those that need more than `least` gives them or, if none does, all that are
// placed.
static char *name_args(const struct audit_subject *subject, const struct placing *placing,
                       const size_t *needs, const size_t *least, size_t *alignment)
{
    const struct workload *workload = &subject->dataset->workload;
    struct strings names = {0};
    for (int all = 0; all < 2 && names.count == 0; all++) {
        for (size_t i = 0; i < workload->arg_count; i++) {
            size_t level = all ? usual_level(placing, &workload->args[i]) : needs[i];
            size_t bytes = promised_alignment(&workload->args[i]) << level;
            if (level > least[i]) {
                strings_add_owned(&names, xformat("'%s'", workload->args[i].name));
                *alignment = bytes > *alignment ? bytes : *alignment;
            }
        }
    }
    char *text = strings_join(&names, " and ");
    strings_clear(&names);
    return text;
}

static void reject(struct audit *audit, const struct placing *placing, const char *names,
                   size_t alignment, const char *shape, const struct error *why)
{
    char *way;
    char *remedy;
    if (placing->check == AUDIT_SCRATCH) {
        way = xformat("when scratch %s starts with any contents", names);
        remedy = xformat("if callers clear it, give %s \"fill\": 0", names);
    } else if (placing->check == AUDIT_ALIGNMENT) {
        way = xformat("with %s aligned to less than %zu bytes", names, alignment);
        remedy = xformat("if callers guarantee that, give %s \"align\": %zu", names, alignment);
    } else {
        way = xformat("when no memory lies %s of %s%s%s", placing->side, names,
                      shape ? ", on " : "", shape ? shape : "");
        remedy = xformat("if callers leave room there, give %s a larger \"size\"", names);
    }
    audit_reject(audit, way, remedy, why);
    free(remedy);
    free(way);
}

static void assume(struct audit *audit, const struct placing *placing,
                   const struct workload_arg *arg, size_t index, size_t level)
{
    if (placing->check == AUDIT_SCRATCH) {
        audit_assume(audit, "scratch '%s' must start as zeros", arg->name);
    } else if (placing->check == AUDIT_ALIGNMENT) {
        audit->alignments[index] = promised_alignment(arg) << level;
        audit_assume(audit, "'%s' must be aligned to %zu bytes", arg->name,
                     audit->alignments[index]);
    } else {
        audit_assume(audit, "memory just %s of '%s' must be readable", placing->side, arg->name);
    }
}

// The contender has failed with every arg at level 0. It must pass with each at the default's.
static void settle(struct audit *audit, const struct audit_subject *subject,
                   const struct placing *placing, const char *shape)
{
    const struct workload *workload = &subject->dataset->workload;
    restore(audit, subject);
    const struct launch *standard = audit_standard(audit, subject);
    size_t *needs = find_needs(audit, subject, subject->contender, placing);
    size_t *least = standard ? find_needs(audit, subject, standard, placing) : NULL;
    if (least && !passes_with(audit, subject, subject->contender, placing, least)) {
        const struct error why = audit->why;
        size_t alignment = 0;
        char *names = name_args(subject, placing, needs, least, &alignment);
        if (passes_with(audit, subject, standard, placing, least)) {
            reject(audit, placing, names, alignment, shape, &why);
        }
        free(names);
    }
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (needs[i] > 0) {
            assume(audit, placing, &workload->args[i], i, needs[i]);
        }
    }
    free(least);
    free(needs);
}

static bool passes_at_hardest(struct audit *audit, const struct audit_subject *subject,
                              const struct launch *launch, const struct placing *placing)
{
    size_t *levels = xcalloc(subject->dataset->workload.arg_count, sizeof *levels);
    bool passes =
        !(audit->checks & placing->check) || passes_with(audit, subject, launch, placing, levels);
    free(levels);
    return passes;
}

static void try_placing(struct audit *audit, const struct audit_subject *subject,
                        const struct placing *placing, const char *shape)
{
    if (!passes_at_hardest(audit, subject, subject->contender, placing) && !audit->is_over) {
        settle(audit, subject, placing, shape);
    }
}

// Buffers of whole pages that end at a guard page start at one too.
static bool has_slack(const struct dataset *dataset)
{
    bool found = false;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        found |= arg->spec->role == ARG_SCRATCH || arg->live.size != arg->live.pages_size;
    }
    return found;
}

void audit_placements(struct audit *audit, const struct audit_subject *subject)
{
    for (size_t i = 0; i < subject->dataset->workload.arg_count; i++) {
        audit->alignments[i] = promised_alignment(subject->dataset->args[i].spec);
    }
    try_placing(audit, subject, &poisoned, NULL);
    try_placing(audit, subject, &with_large_values, NULL);
    try_placing(audit, subject, &misaligned, NULL);
    try_placing(audit, subject, &at_end, NULL);
    if (has_slack(subject->dataset)) {
        try_placing(audit, subject, &at_start, NULL);
    }
    restore(audit, subject);
}

// A size that no vector divides leaves room in the last one.
void audit_buffer_ends(struct audit *audit, const struct audit_subject *subject, const char *shape)
{
    try_placing(audit, subject, &poisoned, shape);
    try_placing(audit, subject, &at_end, shape);
    restore(audit, subject);
}

bool audit_stays_within(struct audit *audit, const struct audit_subject *subject,
                        const struct launch *launch)
{
    bool stays = passes_at_hardest(audit, subject, launch, &at_end) &&
                 passes_at_hardest(audit, subject, launch, &at_start);
    restore(audit, subject);
    return stays;
}
