#include "env/cores.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

static char *read_setting(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* Version 2 has "QUOTA PERIOD" in one file; version 1 has a file for each. */
static int limit_in(const char *folder) {
    g_autofree char *both = read_setting(folder, "cpu.max");
    g_autofree char *first = read_setting(folder, "cpu.cfs_quota_us");
    g_autofree char *second = read_setting(folder, "cpu.cfs_period_us");
    g_autofree char *text = g_strjoin(" ", both, first, second, NULL);
    char *rest;
    double quota = g_ascii_strtod(text, &rest);
    double period = g_ascii_strtod(rest, NULL);
    return quota > 0 && period > 0 ? (int)ceil(quota / period) : 0;
}

int cores_in_cgroup(const char *mount, const char *membership) {
    int least = 0;
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* ID:CONTROLLERS:PATH */
        if (g_strv_length(fields) != 3)
            continue;
        g_autofree char *folder = g_build_filename(mount, fields[1], fields[2], NULL);
        while (strlen(folder) >= strlen(mount)) {
            int limit = limit_in(folder);
            least = limit && (!least || limit < least) ? limit : least;
            *strrchr(folder, '/') = '\0';
        }
    }
    return least;
}

int cores_available(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : (int)g_get_num_processors();
    g_autofree char *membership = read_setting("/proc/self", "cgroup");
    int limit = cores_in_cgroup("/sys/fs/cgroup", membership);
    return limit ? MIN(limit, cores) : cores;
}
