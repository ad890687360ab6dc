#pragma once

/* How many cores this process may really use, given its affinity and its cgroup's CPU limit. */
int cores_available(void);

/* The least CPU limit, rounded up to whole cores, of a cgroup and those above it; 0 if there is
 * none. `mount` is the cgroup file system, and `membership` the text of /proc/self/cgroup. */
int cores_in_cgroup(const char *mount, const char *membership);
