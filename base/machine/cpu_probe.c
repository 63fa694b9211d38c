// Asks the processor itself, never /proc/cpuinfo, which describes the host under an emulator.
#include "base/machine/cpu.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#elif defined(__aarch64__)
#include <sched.h>
#include <sys/auxv.h>
#else
#include <sys/utsname.h>
#endif

#if defined(__x86_64__)
#define ARCHITECTURE "x86_64"
#elif defined(__aarch64__)
#define ARCHITECTURE "aarch64"
#elif defined(__arm__)
#define ARCHITECTURE "arm"
#elif defined(__i386__)
#define ARCHITECTURE "i686"
#elif defined(__riscv) && __riscv_xlen == 64
#define ARCHITECTURE "riscv64"
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define ARCHITECTURE "powerpc64le"
#elif defined(__s390x__)
#define ARCHITECTURE "s390x"
#elif defined(__loongarch64)
#define ARCHITECTURE "loongarch64"
#else
#define ARCHITECTURE "unknown"
#endif

#if defined(__GLIBC__)
#define C_LIBRARY "gnu"
#else
#define C_LIBRARY "musl"
#endif

#if defined(__ARM_PCS_VFP)
#define CALLING_CONVENTION "eabihf"
#elif defined(__arm__)
#define CALLING_CONVENTION "eabi"
#else
#define CALLING_CONVENTION ""
#endif

const char *cpu_abi(void)
{
    return ARCHITECTURE "-linux-" C_LIBRARY CALLING_CONVENTION;
}

void cpu_request_amx(void)
{
#if defined(__x86_64__)
    const long REQUEST_PERMISSION = 0x1023; // ARCH_REQ_XCOMP_PERM, from Linux 5.16.
    const long TILE_DATA = 18;
    syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA);
#endif
}

#if defined(__x86_64__)

// Leaves zeros if the processor lacks the leaf.
static void read_leaf(uint32_t leaf, uint32_t subleaf, uint32_t words[4])
{
    memset(words, 0, 4 * sizeof *words);
    __get_cpuid_count(leaf, subleaf, &words[0], &words[1], &words[2], &words[3]);
}

// XCR0: the registers that the OS saves when it switches threads.
static uint32_t read_os_state(void)
{
    uint32_t words[4];
    uint32_t state = 0;
    read_leaf(1, 0, words);
    if (words[CPU_ECX] & bit_OSXSAVE) {
        __asm__ volatile("xgetbv" : "=a"(state) : "c"(0) : "edx");
    }
    return state;
}

// The brand string, without its padding and trade marks.
static char *read_model(void)
{
    uint32_t brand[13] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        read_leaf(0x80000002U + i, 0, &brand[4 * i]);
    }
    struct text model = {0};
    for (const char *at = (const char *)brand; *at; at++) {
        if (text_starts_with(at, "(R)") || text_starts_with(at, "(TM)")) {
            at = strchr(at, ')');
        } else if (*at != ' ' || (model.length && at[1] && at[1] != ' ')) {
            text_add_bytes(&model, at, 1);
        }
    }
    text_add(&model, model.length ? "" : "x86-64 processor");
    return text_take(&model);
}

char *cpu_probe(int cpu, struct strings *features)
{
    (void)cpu;
    const struct cpu_family *family = cpu_family_of(cpu_abi());
    uint32_t state = read_os_state();
    uint32_t words[4];
    for (size_t i = 0; i < family->feature_count; i++) {
        const struct cpu_feature *feature = &family->features[i];
        // A virtual machine traps each CPUID, so neighbouring rows share one.
        if (i == 0 || feature->leaf != feature[-1].leaf ||
            feature->subleaf != feature[-1].subleaf) {
            read_leaf(feature->leaf, feature->subleaf, words);
        }
        if (words[feature->word] >> feature->bit & 1 && !(feature->os_state & ~state)) {
            strings_add(features, feature->name);
        }
    }
    return read_model();
}

#elif defined(__aarch64__)

// MIDR_EL1 describes the core that reads it.
static uint64_t read_identity(int cpu)
{
    cpu_set_t allowed;
    cpu_set_t one;
    CPU_ZERO(&allowed);
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_getaffinity(0, sizeof allowed, &allowed);
    uint64_t identity = 0;
    sched_setaffinity(0, sizeof one, &one);
    __asm__ volatile("mrs %0, midr_el1" : "=r"(identity));
    sched_setaffinity(0, sizeof allowed, &allowed);
    return identity;
}

static char *read_model(int cpu)
{
    static const struct {
        unsigned implementer;
        unsigned part;
        const char *name;
    } models[] = {
        {0x41, 0xd03, "Cortex-A53"},  {0x41, 0xd05, "Cortex-A55"},  {0x41, 0xd07, "Cortex-A57"},
        {0x41, 0xd08, "Cortex-A72"},  {0x41, 0xd09, "Cortex-A73"},  {0x41, 0xd0b, "Cortex-A76"},
        {0x41, 0xd0c, "Neoverse-N1"}, {0x41, 0xd40, "Neoverse-V1"}, {0x41, 0xd41, "Cortex-A78"},
        {0x41, 0xd49, "Neoverse-N2"}, {0x41, 0xd4f, "Neoverse-V2"}, {0x46, 0x001, "A64FX"},
    };
    uint64_t identity = getauxval(AT_HWCAP) & HWCAP_CPUID ? read_identity(cpu) : 0;
    unsigned implementer = identity >> 24 & 0xff;
    unsigned part = identity >> 4 & 0xfff;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (models[i].implementer == implementer && models[i].part == part) {
            return xstrdup(models[i].name);
        }
    }
    return xformat("Arm %02x:%03x", implementer, part);
}

char *cpu_probe(int cpu, struct strings *features)
{
    const struct cpu_family *family = cpu_family_of(cpu_abi());
    for (size_t i = 0; i < family->feature_count; i++) {
        const struct cpu_feature *feature = &family->features[i];
        if (getauxval(feature->leaf) >> feature->bit & 1) {
            strings_add(features, feature->name);
        }
    }
    return read_model(cpu);
}

#else

char *cpu_probe(int cpu, struct strings *features)
{
    (void)cpu;
    (void)features;
    struct utsname system;
    return xstrdup(uname(&system) == 0 ? system.machine : ARCHITECTURE);
}

#endif
