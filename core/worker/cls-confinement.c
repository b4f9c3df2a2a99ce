/* Landlock settles where files may be written. A seccomp filter closes what Landlock does not cover. */
#include "cls-confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Debian 12's headers know Landlock's first two versions only. */
#define ACCESS_TRUNCATE (1ULL << 14)
#define VERSION_WITH_REFER 2
#define VERSION_WITH_TRUNCATE 3

#define ORDINARY_WRITES                                                                                      \
  (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE            \
   | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG)
#define SPECIAL_FILES                                                                                        \
  (LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SOCK               \
   | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM)

/* Calls that an older libseccomp cannot name have one number on every architecture. */
#define CALL_FCHMODAT2 452
#define CALL_SETXATTRAT 463
#define CALL_REMOVEXATTRAT 466
#define CALL_FILE_SETATTR 469

/* clang-format off */
static const int refused_calls[] = {
  /* The network, and local services such as the session's bus. */
  SCMP_SYS (socket), SCMP_SYS (socketpair), SCMP_SYS (connect), SCMP_SYS (bind), SCMP_SYS (io_uring_setup),
  /* Other processes. */
  SCMP_SYS (ptrace), SCMP_SYS (process_vm_writev), SCMP_SYS (pidfd_getfd), SCMP_SYS (pidfd_send_signal),
  SCMP_SYS (tkill), SCMP_SYS (rt_sigqueueinfo), SCMP_SYS (rt_tgsigqueueinfo), SCMP_SYS (shmat),
  SCMP_SYS (shmctl), SCMP_SYS (msgsnd), SCMP_SYS (add_key), SCMP_SYS (keyctl),
  /* Changes to a file that need no right to write it. */
  SCMP_SYS (truncate), SCMP_SYS (chmod), SCMP_SYS (fchmod), SCMP_SYS (fchmodat), CALL_FCHMODAT2,
  SCMP_SYS (chown), SCMP_SYS (fchown), SCMP_SYS (lchown), SCMP_SYS (fchownat), SCMP_SYS (setxattr),
  SCMP_SYS (fsetxattr), SCMP_SYS (lsetxattr), CALL_SETXATTRAT, SCMP_SYS (removexattr), SCMP_SYS (fremovexattr),
  SCMP_SYS (lremovexattr), CALL_REMOVEXATTRAT, CALL_FILE_SETATTR, SCMP_SYS (utime), SCMP_SYS (utimes),
  SCMP_SYS (futimesat), SCMP_SYS (utimensat), SCMP_SYS (openat2),
  /* What root could do to the system, as in a CI job. */
  SCMP_SYS (mount), SCMP_SYS (umount2), SCMP_SYS (unshare), SCMP_SYS (setns), SCMP_SYS (bpf),
  SCMP_SYS (init_module), SCMP_SYS (finit_module), SCMP_SYS (kexec_load), SCMP_SYS (kexec_file_load),
  SCMP_SYS (reboot), SCMP_SYS (open_by_handle_at),
};
/* clang-format on */

/* TIOCSTI and TIOCLINUX could type commands into the terminal behind standard error. */
static const unsigned long refused_ioctls[] = { TIOCSTI, TIOCLINUX, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR };

static long
get_landlock_version (void)
{
  return syscall (SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

/* A kernel that supports filters answers a null filter with EFAULT. */
static gboolean
has_seccomp (void)
{
  return prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) < 0 && errno == EFAULT;
}

static gboolean
allow_path (int rules, const char *path, guint64 access)
{
  const struct landlock_path_beneath_attr rule = { access, open (path, O_PATH | O_CLOEXEC) };
  gboolean is_added;

  if (rule.parent_fd < 0)
    return FALSE;
  is_added = syscall (SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
  close (rule.parent_fd);
  return is_added;
}

static gboolean
confine_writing (const char *folder)
{
  const long version = get_landlock_version ();
  const guint64 allowed = ORDINARY_WRITES | (version >= VERSION_WITH_REFER ? LANDLOCK_ACCESS_FS_REFER : 0)
                          | (version >= VERSION_WITH_TRUNCATE ? ACCESS_TRUNCATE : 0);
  const struct landlock_ruleset_attr handled = { .handled_access_fs = allowed | SPECIAL_FILES };
  const int rules = (int) syscall (SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  gboolean is_confined;

  if (rules < 0)
    return FALSE;
  is_confined = allow_path (rules, folder, allowed)
                && allow_path (rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE)
                && syscall (SYS_landlock_restrict_self, rules, 0) == 0;
  close (rules);
  return is_confined;
}

/* Returns a negative errno, as libseccomp does. */
static int
add_rules (scmp_filter_ctx filter)
{
  const guint32 refuse = SCMP_ACT_ERRNO (EPERM);
  const struct scmp_arg_cmp other_process = SCMP_A0 (SCMP_CMP_NE, getpid ());
  const guint64 truncation_mask = O_TRUNC | O_ACCMODE;
  int status = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (refused_calls); i++)
    status = MIN (status, seccomp_rule_add (filter, refuse, refused_calls[i], 0));
  for (gsize i = 0; i < G_N_ELEMENTS (refused_ioctls); i++)
    status = MIN (status, seccomp_rule_add (filter, refuse, SCMP_SYS (ioctl), 1,
                                            SCMP_A1 (SCMP_CMP_MASKED_EQ, G_MAXUINT32, refused_ioctls[i])));

  /* abort() signals the process itself. */
  status = MIN (status, seccomp_rule_add (filter, refuse, SCMP_SYS (kill), 1, other_process));
  status = MIN (status, seccomp_rule_add (filter, refuse, SCMP_SYS (tgkill), 1, other_process));

  /* Landlock's first versions let a file be emptied by opening it for reading. */
  status = MIN (status, seccomp_rule_add (filter, refuse, SCMP_SYS (open), 1,
                                          SCMP_A1 (SCMP_CMP_MASKED_EQ, truncation_mask, O_TRUNC | O_RDONLY)));
  return MIN (status, seccomp_rule_add (filter, refuse, SCMP_SYS (openat), 1,
                                        SCMP_A2 (SCMP_CMP_MASKED_EQ, truncation_mask, O_TRUNC | O_RDONLY)));
}

static gboolean
filter_calls (void)
{
  scmp_filter_ctx filter = seccomp_init (SCMP_ACT_ALLOW);
  int status = filter != NULL ? add_rules (filter) : -ENOMEM;

  if (status == 0)
    status = seccomp_load (filter);
  seccomp_release (filter);
  errno = -status;
  return status == 0;
}

gboolean
cls_confinement_enter (const char *writable_folder)
{
  prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (get_landlock_version () > 0 && !confine_writing (writable_folder))
    return FALSE;
  return !has_seccomp () || filter_calls ();
}

const char *
cls_confinement_describe_gap (void)
{
  const gboolean has_landlock = get_landlock_version () > 0;

  if (has_seccomp ())
    return has_landlock ? "" : "this system has no Landlock, so a kernel could write to your files";
  return has_landlock ? "this system has no seccomp, so a kernel could use the network"
                      : "this system has neither Landlock nor seccomp, so a kernel could write to your files "
                        "and use the network";
}
