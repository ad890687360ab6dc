/* Where things are on this machine. The char * results are the caller's to free. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a file of this name, in a folder of rules, is read as rules. */
bool is_rule_file(const char *name);

/* The nearest folder at or above the working directory, and within its checkout, that holds
 * irmatrix's rules/; else the working directory. Paths in rules and results are relative to it. */
const char *place_root(void);

/* A path as the user typed it, made relative to the root. */
char *place_in_root(const char *typed);

/* A path relative to the root, made absolute. */
char *place_absolute(const char *path);

/* g_file_test for a path relative to the root. */
bool place_is(const char *path, GFileTest test);

/* Whether an absolute path is the project's: in the root, and not in an environment there. */
bool place_is_own(const char *path);

/* A file that is installed beside the program. */
char *place_support(const char *name);

/* An entry of the user's cache: $IRMATRIX_CACHE, else $XDG_CACHE_HOME/irmatrix. */
char *place_cache(const char *name);

/* The folder that --out names, else reports/ in the root. */
char *place_out(const char *typed);

/* Takes an environment, and returns it with a library that is installed beside the program put
 * first in LD_PRELOAD. `name` is a literal. */
char **environment_preloading(char **environment, const char *name);

/* Takes an environment, and returns it with the value first in that colon-separated list. */
char **environment_prepend(char **environment, const char *name, const char *value);
