/* Annotations and the step summary of GitHub Actions. */
#pragma once

#include "report/summary.h"

bool github_is_running(void);

/* Prints an ::error for each red case, and appends to $GITHUB_STEP_SUMMARY if that is set. */
bool github_write(const Summary *summary, GError **error);

/* While one lives, GitHub takes nothing on standard output for a command. NULL elsewhere. */
typedef char GithubFence;
GithubFence *github_fence(void);
void github_unfence(GithubFence *fence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GithubFence, github_unfence)
