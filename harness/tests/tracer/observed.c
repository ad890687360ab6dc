/* Does what a tracer could disturb, and prints what it sees. The argument names the scene. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Prints a call's result, and errno, which a call that succeeds leaves alone. */
#define SHOW(call)                                                                                 \
    do {                                                                                           \
        errno = EDOM;                                                                              \
        long result = (long)(call);                                                                \
        printf("%s = %ld, %d\n", #call, result, errno);                                            \
    } while (0)

static struct stat status;
static char *const NO_WORDS[] = {NULL};

static void offsets(void) {
    pwrite(creat("sparse", 0600), "body", 4, 1 << 20);
    SHOW(lseek(open("sparse", O_RDWR), 0, SEEK_CUR));
    SHOW(lseek(fileno(fopen("sparse", "r+")), 0, SEEK_CUR));
    int folder = open(".", O_RDONLY);
    fdopendir(folder);
    SHOW(lseek(folder, 0, SEEK_CUR));
}

static void errors(void) {
    SHOW(open("empty", O_RDWR | O_CREAT, 0600));
    SHOW(fopen("empty", "r+") != NULL);
    mkfifo("fifo", 0600);
    SHOW(open("fifo", O_RDWR));
    SHOW(opendir("fifo"));
    SHOW(open("/dev/null", O_RDWR));
    SHOW(stat("absent", &status));
    SHOW(getenv("ABSENT"));
    SHOW(execv("absent", NO_WORDS));
    SHOW(dlerror());
    SHOW(dlopen("absent.so", RTLD_NOW));
    (void)access("empty", R_OK);
    SHOW(dlerror() != NULL);
}

static void bad_pointers(void) {
    size_t page = getpagesize();
    char *bad = (char *)mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(bad, 2 * page, PROT_READ | PROT_WRITE);
    char *endless = memset(bad, 'a', 2 * page);
    bad += 2 * page;
    SHOW(open(bad, O_RDONLY));
    SHOW(open(endless, O_RDONLY));
    SHOW(fopen(bad, "r"));
    SHOW(access(bad, -1));
    SHOW(fstatat(AT_FDCWD, bad, &status, -1));
    SHOW(execve(bad, NO_WORDS, NO_WORDS));
    SHOW(connect(-1, (struct sockaddr *)bad, sizeof(struct sockaddr)));
    SHOW(connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)bad, 0));
}

static void descriptors(void) {
    for (int descriptor = 3; descriptor < 100; descriptor++)
        close(descriptor);
    SHOW(stat("one", &status));
    SHOW(open("mine", O_RDWR | O_CREAT, 0600));
    SHOW(stat("two", &status));
    SHOW(lseek(3, 0, SEEK_END));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){5, 5});
    SHOW(opendir(".") != NULL);
    SHOW(stat("three", &status));
}

static void locks(void) {
    int file = open("locked", O_RDWR | O_CREAT, 0600);
    write(file, "text", 4);
    lockf(file, F_LOCK, -4);
    open("locked", O_RDONLY);
    stat("locked", &status);
    if (vfork() == 0) // NOLINT(clang-analyzer-security.insecureAPI.vfork)
        _exit(0);
    wait(NULL);
    if (fork() == 0)
        _exit(lockf(file, F_TEST, -4) != 0);
    int is_held;
    wait(&is_held);
    SHOW(is_held);
}

static void access_times(void) {
    mkdir("folder", 0700);
    symlink("folder", "link");
    const struct timespec long_ago[] = {{1}, {2}};
    utimensat(AT_FDCWD, "folder", long_ago, 0);
    utimensat(AT_FDCWD, "link", long_ago, AT_SYMLINK_NOFOLLOW);
    opendir("folder");
    lstat("link", &status);
    open("./link", O_RDONLY | O_NOFOLLOW);
    fstatat(AT_FDCWD, "././link", &status, AT_SYMLINK_NOFOLLOW);
    SHOW(status.st_atime == 1);
    stat("folder", &status);
    SHOW(status.st_atime == 1);
}

static void size_limit(void) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max});
    SHOW(stat("absent", &status));
    setrlimit(RLIMIT_FSIZE, &usual);
}

static int skip_all(const char *path, const struct stat *found, int kind, struct FTW *place) {
    return FTW_SKIP_SUBTREE;
}

/* glibc also keeps older versions of these two, which give other results. */
static void versions(void) {
    int script = creat("no program", 0700);
    write(script, "true", 4);
    close(script);
    SHOW(posix_spawn(&(pid_t){0}, "no program", NULL, NULL, NO_WORDS, NO_WORDS));
    SHOW(nftw(".", skip_all, 1, FTW_ACTIONRETVAL));
}

static char *top_of_handler;

static void on_signal(int number) {
    top_of_handler = __builtin_frame_address(0);
    open(".", O_RDONLY);
    (void)access("absent", F_OK);
}

static void small_stack(void) {
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    char *deepest = stack;
    while (!*deepest)
        deepest++;
    SHOW(top_of_handler - deepest < 1024);
}

static pthread_barrier_t barrier;

static int hold_loader(struct dl_phdr_info *library, size_t size, void *unused) {
    pthread_barrier_wait(&barrier);
    return pause();
}

static void *list_libraries(void *unused) {
    dl_iterate_phdr(hold_loader, NULL);
    return NULL;
}

/* A thread holds the loader's lock as the process exits, as one that throws an exception may. */
static void loader_lock(void) {
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, list_libraries, NULL);
    pthread_barrier_wait(&barrier);
    SHOW(alarm(20));
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"offsets", offsets},
                  {"errors", errors},
                  {"bad_pointers", bad_pointers},
                  {"descriptors", descriptors},
                  {"locks", locks},
                  {"access_times", access_times},
                  {"size_limit", size_limit},
                  {"small_stack", small_stack},
                  {"loader_lock", loader_lock},
                  {"versions", versions}};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(scenes[i].name, words[1]) == 0)
            scenes[i].play();
    return 0;
}
