#include "base/sandbox/landlock.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/alloc.h"

// These are newer than the headers that we build with. See landlock(7).
enum {
    FS_OF_FIRST_ABI = (1 << 13) - 1,
    FS_REFER = 1 << 13,
    FS_TRUNCATE = 1 << 14,
    FS_IOCTL_DEV = 1 << 15,
    FS_RESOLVE_UNIX = 1 << 16,
    SCOPE_ABSTRACT_UNIX_SOCKET = 1 << 0,
    SCOPE_SIGNAL = 1 << 1,
};

struct ruleset_attributes {
    uint64_t handled_access_fs;
    uint64_t handled_access_net;
    uint64_t scoped;
};

int landlock_abi(void)
{
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return abi > 0 ? (int)abi : 0;
}

static uint64_t known_rights(int abi)
{
    return FS_OF_FIRST_ABI | (abi >= 2 ? FS_REFER : 0) | (abi >= 3 ? FS_TRUNCATE : 0) |
           (abi >= 5 ? FS_IOCTL_DEV : 0) | (abi >= 9 ? FS_RESOLVE_UNIX : 0);
}

bool ruleset_open(struct ruleset *ruleset, int abi)
{
    const struct ruleset_attributes attributes = {
        .handled_access_fs = known_rights(abi),
        .scoped = abi >= LANDLOCK_ABI_WITH_SIGNALS ? SCOPE_ABSTRACT_UNIX_SOCKET | SCOPE_SIGNAL : 0,
    };
    long fd = syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    *ruleset = (struct ruleset){(int)fd, abi};
    return fd >= 0;
}

bool ruleset_allow(const struct ruleset *ruleset, int fd, bool writable)
{
    const uint64_t reading =
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
    const uint64_t making_devices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;
    const uint64_t of_a_file = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                               LANDLOCK_ACCESS_FS_WRITE_FILE | FS_TRUNCATE | FS_IOCTL_DEV |
                               FS_RESOLVE_UNIX;
    struct stat status;
    if (fstat(fd, &status) != 0) {
        return false;
    }
    uint64_t rights = writable ? known_rights(ruleset->abi) & ~making_devices : reading;
    const struct landlock_path_beneath_attr rule = {
        .allowed_access = S_ISDIR(status.st_mode) ? rights : rights & of_a_file, .parent_fd = fd};
    return syscall(SYS_landlock_add_rule, ruleset->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

// Root keeps the use of other users' files, where the ruleset allows them.
static bool drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, held) != 0) {
        return false;
    }
    uint32_t kept = held[0].effective & CAP_TO_MASK(CAP_DAC_OVERRIDE);
    const struct __user_cap_data_struct left[_LINUX_CAPABILITY_U32S_3] = {
        {.effective = kept, .permitted = kept}};
    return syscall(SYS_capset, &header, left) == 0;
}

bool ruleset_enforce(const struct ruleset *ruleset)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
           syscall(SYS_landlock_restrict_self, ruleset->fd, 0) == 0;
}

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define SKIP_IF(value, if_equal, if_not) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, if_not)

// Refuses prlimit() on any process but 0, the caller. A 64-bit program can also make the calls of
// its 32-bit relatives, which have other numbers.
bool forbid_limiting_others(void)
{
    enum {
        X32_BIT = 0x40000000,
        PRLIMIT_I386 = 340,
        PRLIMIT_ARM = 369,
    };
    struct sock_filter steps[] = {
        LOAD(arch),
        SKIP_IF(AUDIT_ARCH_I386, 4, 0),
        SKIP_IF(AUDIT_ARCH_ARM, 5, 0),
        LOAD(nr),
        SKIP_IF(SYS_prlimit64, 5, 0),
        SKIP_IF(SYS_prlimit64 | X32_BIT, 4, 7),
        LOAD(nr),
        SKIP_IF(PRLIMIT_I386, 2, 5),
        LOAD(nr),
        SKIP_IF(PRLIMIT_ARM, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
                 offsetof(struct seccomp_data, args) + (BYTE_ORDER == BIG_ENDIAN ? 4 : 0)),
        SKIP_IF(0, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    // Without the flag, some kernels would turn off speculation, and slow what is being timed.
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &(struct sock_fprog){COUNT_OF(steps), steps}) == 0;
}
