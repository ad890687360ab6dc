#include "base/processes.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char name[32];
    char state;
    pid_t parent;
} Process;

static bool look_up(pid_t id, Process *process) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    /* "ID (NAME) STATE PARENT ...", where NAME may hold anything. */
    const char *name = strchr(text, '(');
    const char *name_end = strrchr(text, ')');
    if (!name || !name_end || strlen(name_end) < 5)
        return false;
    snprintf(process->name, sizeof process->name, "%.*s", (int)(name_end - name - 1), name + 1);
    process->state = name_end[2];
    process->parent = (pid_t)strtol(name_end + 4, NULL, 10);
    return true;
}

size_t processes_children(pid_t *children, size_t most) {
    siginfo_t any;
    if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0)
        return 0;
    DIR *all = opendir("/proc");
    size_t count = 0;
    for (struct dirent *entry; all && count < most && (entry = readdir(all));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        Process process;
        if (id > 0 && look_up(id, &process) && process.parent == getpid())
            children[count++] = id;
    }
    if (all)
        closedir(all);
    return count;
}

static bool is_among(pid_t id, const pid_t *ids, size_t count) {
    while (count && ids[count - 1] != id)
        count--;
    return count > 0;
}

void processes_sweep(const pid_t *spared, size_t spared_count, char *names, size_t size) {
    for (size_t killed = 1; killed > 0;) {
        pid_t children[4096];
        size_t count = processes_children(children, sizeof children / sizeof *children);
        killed = 0;
        for (size_t i = 0; i < count; i++) {
            Process process;
            if (is_among(children[i], spared, spared_count) || !look_up(children[i], &process) ||
                kill(children[i], SIGKILL) != 0)
                continue;
            size_t used = names ? strlen(names) : 0;
            if (names && process.state != 'Z')
                snprintf(names + used, size - used, "%s%s", used ? ", " : "", process.name);
            children[killed++] = children[i];
        }
        for (size_t i = 0; i < killed; i++)
            waitpid(children[i], NULL, 0);
    }
}
