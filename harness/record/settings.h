/* What the user asked of a run: the values of `run`'s options. */
#pragma once

#include "base/error.h"
#include "base/interned.h"
#include "base/json.h"

/* How the runner goes through its tasks. */
typedef struct {
    int jobs; /* 0 in Settings stands for the cores available */
    int retries;
    int max_retried; /* cells in one run; past that, failures are no flakes and are not retried */
    int repeat;
    bool fail_fast;
    bool debug;           /* cases run in the foreground, without a time limit */
    char **wrapper;       /* with debug: the words to put before the command, or NULL */
    bool list_only;       /* a cell that would run is recorded as notrun */
    bool traces_programs; /* cmocka's too, which costs them more than it does Python */
} RunOptions;

/* Texts and vectors are interned, and NULL if they are not given. Paths are as they were typed. */
typedef struct {
    bool is_upgrade;
    char **operands, **keywords;
    char **runs;
    char **steps; /* no option: pairs of a name and a command, which is "" for a script. They are
                     the command line's steps in order, once a plan or an earlier run has said so */
    const char *marks;
    bool failed, still_failing, changed;
    const char *from, *to;
    bool no_requirements, auto_setup, no_compare_values, diff, fix;
    char **paddles, **pythons, **withs, **modes, **to_static;
    double timeout;
    const char *isolation, *cwd, *platform, *wrap;
    char **paths, **rules;
    char **pytest_arguments; /* each a shell-quoted list */
    bool run_disabled, no_trace, in_place, compare_values, fail_on_flaky;
    const char *baseline, *out;
    bool quiet, verbose, coverage, allow_empty;
    char **cover;
    const char *shard, *timings, *hosts;
    RunOptions run;
    guint64 typed; /* a bit for each option that was given, by its place in the table */
} Settings;

#define DEFAULT_SETTINGS ((Settings){.timeout = 120, .run = {.max_retried = 50, .repeat = 1}})

typedef enum { OPTION_SWITCH, OPTION_COUNT, OPTION_SECONDS, OPTION_TEXT, OPTION_TEXTS } OptionType;

typedef enum {
    /* Which commands take it. An option with none of these goes with every command. */
    FOR_RUNNING = 1 << 0,
    FOR_WHOLE_RUN = 1 << 1,
    FOR_SHARDS = 1 << 2,
    FOR_UPGRADE = 1 << 3,
    FOR_SOME = FOR_RUNNING | FOR_WHOLE_RUN | FOR_SHARDS | FOR_UPGRADE,
    /* What it bears on. */
    IN_RERUN = 1 << 4,  /* the command that reruns a cell has it */
    RECALLED = 1 << 5,  /* `why` and --failed take it from the last run */
    IN_SHARDS = 1 << 6, /* the shards of one run must agree on it */
    IN_REUSE = 1 << 7,  /* --changed reuses only cells that were made with the same value */
    ON_HOSTS = 1 << 8,  /* --hosts passes it on */
    IS_PATH = 1 << 9,   /* its values may be paths from the working directory */
} OptionFlags;

typedef struct {
    const char *heading; /* in the help, of this option and those that follow */
    const char *name;
    char letter;
    OptionType type;
    size_t offset;
    unsigned flags;
    const char *help, *placeholder;
    int least, most; /* of a count */
} Option;

/* Each option is declared here and nowhere else. The table ends with an empty row. */
extern const Option OPTIONS[];

#define EACH_OPTION(option) for (const Option *option = OPTIONS; option->name; option++) // NOLINT

/* By its name, as in "--marks" or "-m"; NULL if there is none. */
const Option *option_named(const char *word);

/* Sets the option as if it had been typed with this value. A repeatable one gains the value. */
bool settings_set(Settings *settings, const Option *option, const char *value, GError **error);

/* The option and its values as words of a command line; NULL if it has its default. */
char **settings_words(const Settings *settings, const Option *option);

/* The same for all the options that have this flag. */
char **settings_words_with(const Settings *settings, OptionFlags flag);

/* Takes the RECALLED options that were not typed from `earlier`. */
void settings_recall(Settings *settings, const Settings *earlier);

/* Rewrites the paths that were typed in the folder `from`, and lie in the root, as paths from the
 * working directory. Those outside the root become absolute. A NULL `from` is the working
 * directory. */
void settings_move(Settings *settings, const char *from);

/* The output folder, as an absolute and interned path. */
const char *settings_out(const Settings *settings);

bool settings_are_traced(const Settings *settings);

json_t *settings_to_json(const Settings *settings);
Settings settings_from_json(const json_t *object);
