#include "trees/keeper_link.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/tree.h"
#include "trees/messages.h"
#include "trees/path_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOME_NAME ".trees"
#define TAG_NAME "CACHEDIR.TAG"
/* Backups know the first line, and the second proves whose folder it is. */
#define TAG "Signature: 8a477f597d28d172789f06886806bc55\n# irmatrix's working trees\n"

/* Above those that a new process is given, which it already has when it uses the socket. */
enum { LOWEST_SOCKET = 10 };

static struct {
    pid_t process;
    int socket;
    char *folder;
    char *new_out; /* the output folder, if it was made for this */
    GError *error;
} keeper;

static int lock_folder(const char *path, int how) {
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0 || flock(lock, how) == 0)
        return lock;
    close(lock);
    return -1;
}

static bool is_own(const char *home) {
    g_autofree char *tag = g_build_filename(home, TAG_NAME, NULL);
    g_autofree char *text = file_read(tag, sizeof TAG, NULL, NULL);
    return g_strcmp0(text, TAG) == 0;
}

void keeper_remove_leftovers(const char *out) {
    g_autofree char *home = g_build_filename(out, HOME_NAME, NULL);
    int home_lock = is_own(home) ? lock_folder(home, LOCK_EX) : -1;
    if (home_lock < 0)
        return;
    g_autoptr(GPtrArray) names = folder_names(home, NULL);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(home, name, NULL);
        int lock = g_str_has_prefix(name, "run-") ? lock_folder(path, LOCK_EX | LOCK_NB) : -1;
        if (lock >= 0) {
            tree_remove(path);
            close(lock);
        }
    }
    close(home_lock);
}

static bool claim(const char *home, GError **error) {
    if (is_own(home))
        return true;
    g_autofree char *tag = g_build_filename(home, TAG_NAME, NULL);
    g_autoptr(GPtrArray) names = folder_names(home, error);
    EACH (char, name, names)
        if (!g_str_has_prefix(name, TAG_NAME)) /* a kill may have left a draft of it */
            return fail(error,
                        "%s is not from an irmatrix run, and is in the way of its working trees; "
                        "move it, or choose another folder with --out",
                        home);
    return names && file_write(tag, TAG, -1, error);
}

/* Returns a lock on it, which shows that it is in use; or -1. */
static int make_folder(const char *out, GError **error) {
    keeper.new_out = g_file_test(out, G_FILE_TEST_EXISTS) ? NULL : g_strdup(out);
    g_autofree char *named = g_build_filename(out, HOME_NAME, NULL);
    if (!folder_make(out, error) || !folder_make(named, error))
        return -1;
    g_autofree char *home = realpath(named, NULL);
    int home_lock = lock_folder(home, LOCK_EX);
    g_autofree char *folder = g_build_filename(home, "run-XXXXXX", NULL);
    int lock = -1;
    if (claim(home, error)) {
        lock = g_mkdtemp_full(folder, 0711) ? lock_folder(folder, LOCK_EX) : -1;
        if (lock < 0)
            fail_errno(error, "cannot make the working trees in %s", home);
        else
            keeper.folder = g_steal_pointer(&folder);
    }
    close(home_lock);
    return lock;
}

static bool spawn(int lock, GError **error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno(error, "cannot open a socket");
    g_autofree char *program = place_support("irmatrix-keeper");
    g_autofree char *root = realpath(place_root(), NULL);
    bool started = g_spawn_async_with_pipes_and_fds(
        "/", (const char *[]){program, root, keeper.folder, NULL}, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, -1, -1, -1,
        (int[]){sockets[1], lock}, (int[]){3, 4}, 2, &keeper.process, NULL, NULL, NULL, error);
    if (started)
        keeper.socket = fcntl(sockets[0], F_DUPFD_CLOEXEC, LOWEST_SOCKET);
    close(sockets[0]);
    close(sockets[1]);
    return started;
}

/* Returns 0 or an errno. The runner waits meanwhile, so its socket is free. */
static int enter(guint writer, bool only_writes) {
    prctl(PR_SET_PTRACER, keeper.process);
    struct {
        size_t size;
        char text[48];
    } message = {0};
    message.size =
        1 + snprintf(message.text, sizeof message.text, "attach%c%u%c%d", 0, writer, 0, getpid());
    if (send(keeper.socket, &message, sizeof(size_t) + message.size, MSG_NOSIGNAL) < 0 ||
        TEMP_FAILURE_RETRY(recv(keeper.socket, &message, sizeof message - 1, 0)) <= 0)
        return EPIPE;
    int error = (int)strtol(message.text, NULL, 10);
    /* The kernel would write a core file into the project's own folder. */
    struct rlimit core;
    getrlimit(RLIMIT_CORE, &core);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, core.rlim_max});
    return error || path_calls_stop_here(only_writes) ? error : errno;
}

void keeper_enter(guint writer, bool only_writes) {
    if (enter(writer, only_writes) != 0)
        _exit(126);
}

static bool try_it(GError **error) {
    g_ptr_array_unref(keeper_ask("begin 0 0"));
    if (!keeper_check(error))
        return false;
    pid_t child = fork();
    if (child == 0) {
        int failure = enter(0, false);
        _exit(failure || access(WRITER_DOOR "0", F_OK) == 0 ? failure : ENOSYS);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return fail_errno(error, "cannot start a process");
    return status == 0 ||
           fail(error,
                "cannot give each column its own working tree, because irmatrix may not trace its "
                "processes here (%s). That takes ptrace and seccomp, and no other tracer, such as "
                "strace -f. `irmatrix run --in-place` works without them",
                WIFEXITED(status) ? g_strerror(WEXITSTATUS(status)) : "the attempt was killed");
}

bool keeper_start(const char *out, GError **error) {
    signal(SIGCHLD, SIG_DFL);
    int lock = make_folder(out, error);
    bool started = lock >= 0 && spawn(lock, error);
    if (lock >= 0)
        close(lock);
    if (started && try_it(error))
        return true;
    keeper_stop();
    return false;
}

/* What holds it goes too, if nothing has come of the command. */
static void remove_folder(void) {
    tree_remove(keeper.folder);
    g_autofree char *home = g_path_get_dirname(keeper.folder);
    g_autoptr(GPtrArray) names = folder_names(home, NULL);
    g_autoptr(GPtrArray) in_out = keeper.new_out ? folder_names(keeper.new_out, NULL) : NULL;
    if ((names && names->len == 1) || (in_out && in_out->len == 1))
        tree_remove(home);
    if (keeper.new_out)
        rmdir(keeper.new_out);
}

void keeper_stop(void) {
    if (keeper.process) {
        shutdown(keeper.socket, SHUT_RDWR);
        close(keeper.socket);
        TEMP_FAILURE_RETRY(waitpid(keeper.process, NULL, 0));
    }
    if (keeper.folder)
        remove_folder();
    g_free(keeper.folder);
    g_free(keeper.new_out);
    g_clear_error(&keeper.error);
    memset(&keeper, 0, sizeof keeper);
}

bool keeper_is_running(void) {
    return keeper.process != 0;
}

static void note_death(void) {
    if (!keeper.error)
        fail(&keeper.error, "irmatrix-keeper, which keeps the working trees, has died");
}

bool keeper_check(GError **error) {
    if (keeper.process && poll(&(struct pollfd){.fd = keeper.socket}, 1, 0) > 0)
        note_death();
    if (keeper.error)
        g_propagate_error(error, g_error_copy(keeper.error));
    return !keeper.error;
}

static GPtrArray *exchange(const GPtrArray *request) {
    GPtrArray *answer =
        message_send(keeper.socket, request) ? message_receive(keeper.socket) : NULL;
    if (!answer) {
        note_death();
        return array_of_strings();
    }
    errno = (int)strtol(answer->pdata[0], NULL, 10);
    if (errno && !keeper.error)
        fail_errno(&keeper.error, "cannot keep the working trees in %s", keeper.folder);
    g_ptr_array_remove_index(answer, 0);
    return answer;
}

GPtrArray *keeper_ask(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(GPtrArray) request = g_ptr_array_new();
    array_add_all(request, (const char *const *)words);
    return exchange(request);
}

void keeper_share(const char *folder) {
    if (!keeper.process)
        return;
    g_autofree char *real = realpath(folder, NULL);
    g_autoptr(GPtrArray) request = g_ptr_array_new();
    array_add_all(request, (const char *[]){"share", real ? real : folder, NULL});
    g_ptr_array_unref(exchange(request));
}

void keeper_put(guint layer, const char *path, const char *content) {
    g_autofree char *number = g_strdup_printf("%u", layer);
    g_autoptr(GPtrArray) request = g_ptr_array_new();
    array_add_all(request, (const char *[]){"put", number, path, content, NULL});
    g_ptr_array_unref(exchange(request));
}

char *keeper_content(guint version) {
    return g_strdup_printf("%s/" VERSIONS_NAME "/%u", keeper.folder, version);
}
