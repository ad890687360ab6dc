#include "record/settings.h"

#define SWITCH(field) OPTION_SWITCH, offsetof(Settings, field)
#define COUNT(field) OPTION_COUNT, offsetof(Settings, field)
#define SECONDS(field) OPTION_SECONDS, offsetof(Settings, field)
#define TEXT(field) OPTION_TEXT, offsetof(Settings, field)
#define TEXTS(field) OPTION_TEXTS, offsetof(Settings, field)

enum {
    /* The usual flags of an option that decides which cells there are, */
    SELECTS = IN_SHARDS | IN_REUSE | ON_HOSTS,
    /* and of one that changes what happens in a cell. */
    SHAPES = SELECTS | IN_RERUN | RECALLED,
    UPGRADES = FOR_UPGRADE | RECALLED | ON_HOSTS,
};

const Option OPTIONS[] = {
    {"Which Paddles:", "from", 0, TEXT(from), UPGRADES | IS_PATH,
     "The old Paddle: a version, or an interpreter that has it (default: the project's)", "OLD"},
    {NULL, "to", 0, TEXT(to), UPGRADES | IS_PATH,
     "The new Paddle, in the same way (default: the newest known)", "NEW"},
    {NULL, "no-requirements", 0, SWITCH(no_requirements), UPGRADES,
     "Do not install the requirements that the project declares"},

    {"Edits:", "diff", 0, SWITCH(diff), FOR_UPGRADE,
     "Print a patch with the edits that were seen to work on both Paddles"},
    {NULL, "fix", 0, SWITCH(fix), FOR_UPGRADE, "Make those edits in the project"},

    {"Which cases:", "keyword", 'k', TEXTS(keywords), SELECTS,
     "Only cases whose FILE::CASE holds this text, or fits this glob or expression; repeatable",
     "PATTERN"},
    {NULL, "marks", 'm', TEXT(marks), SHAPES, "Only cases whose pytest marks fit, as in 'not slow'",
     "EXPRESSION"},
    {NULL, "run", 0, TEXTS(runs), FOR_RUNNING | IN_SHARDS | ON_HOSTS,
     "A step: a shell command, in which python is the column's. Repeat it for the next step",
     "'COMMAND'"},
    {NULL, "failed", 0, SWITCH(failed), FOR_WHOLE_RUN | IN_SHARDS,
     "Only the cells that were red in the last run"},
    {NULL, "still-failing", 0, SWITCH(still_failing), FOR_WHOLE_RUN | IN_SHARDS,
     "Only the cells whose latest verdict, in any run, is red or missing"},
    {NULL, "changed", 0, SWITCH(changed), FOR_WHOLE_RUN,
     "Only the files that a change can affect; the other cells are reused"},

    /* Shards and reuse go by the interpreters that these come to. */
    {"Which columns:", "paddle", 0, TEXTS(paddles), RECALLED | ON_HOSTS,
     "Paddle versions or ranges A..B, each installed once into a cache", "VERSION,..."},
    {NULL, "python", 0, TEXTS(pythons), RECALLED | ON_HOSTS | IS_PATH,
     "An interpreter that has Paddle; repeatable", "[LABEL=]EXE"},
    {NULL, "with", 0, TEXTS(withs), RECALLED | ON_HOSTS | IS_PATH,
     "Add this to the environments of --paddle; repeatable", "REQUIREMENT|FILE|DIR"},
    {NULL, "auto-setup", 0, SWITCH(auto_setup), FOR_WHOLE_RUN | ON_HOSTS,
     "Install the project's requirements and choose its folders as upgrade does"},
    {NULL, "mode", 0, TEXTS(modes), SELECTS | RECALLED,
     "legacy, pt, pir, default or a mode from the rules (default: legacy,pir)", "MODE,..."},
    {NULL, "to-static", 0, TEXTS(to_static), SELECTS,
     "Only cells in ast, sot, sot_mgs10 or none of them", "KIND,..."},

    {"How cases run:", "jobs", 'j', COUNT(run.jobs), ON_HOSTS,
     "Processes at once (default: the cores available)", "N", 1, 1024},
    /* A slower machine may be given longer. */
    {NULL, "timeout", 0, SECONDS(timeout), SHAPES & ~IN_SHARDS,
     "Limit for each case (default: 120)", "SECONDS"},
    {NULL, "isolate", 0, TEXT(isolation), SHAPES,
     "What gets a process of its own: file, class or case (default: file)", "UNIT"},
    {NULL, "cwd", 0, TEXT(cwd), SHAPES | IS_PATH,
     "Where cases run: root, file or a folder (default: file)", "PLACE"},
    {NULL, "path", 0, TEXTS(paths), SHAPES | IS_PATH, "Add a folder to the import path; repeatable",
     "FOLDER"},
    {NULL, "pytest-args", 0, TEXTS(pytest_arguments), SHAPES,
     "More options for pytest, as in '-W error'", "'ARGS'"},
    /* Shards and reuse go by what the rules say. */
    {NULL, "rules", 0, TEXTS(rules), IN_RERUN | RECALLED | ON_HOSTS | IS_PATH,
     "Rules; repeatable (default: rules/*.rules)", "FILE|DIR"},
    {NULL, "platform", 0, TEXT(platform), SHAPES & ~IN_SHARDS,
     "Whose rules apply: linux, windows or macos", "NAME"},
    {NULL, "fail-fast", 'x', SWITCH(run.fail_fast), FOR_RUNNING | ON_HOSTS,
     "Stop at the first red cell"},
    {NULL, "run-disabled", 0, SWITCH(run_disabled), SHAPES,
     "Try disabled cells too, and say which would now pass"},
    {NULL, "no-trace", 0, SWITCH(no_trace), IN_RERUN | RECALLED | ON_HOSTS,
     "Do not trace what files depend on, nor share their imports"},
    {NULL, "in-place", 0, SWITCH(in_place), SHAPES,
     "All columns work in the project's own folder, and not each in a tree of its own"},
    {NULL, "debug", 0, SWITCH(run.debug), FOR_WHOLE_RUN,
     "Run one cell in the foreground, where pdb and print work"},
    {NULL, "wrap", 0, TEXT(wrap), FOR_WHOLE_RUN, "--debug under this command, such as 'gdb --args'",
     "COMMAND"},

    {"What is red:", "compare-values", 0, SWITCH(compare_values), SHAPES,
     "A cell is red if its case computes other values than in the first column"},
    {NULL, "no-compare-values", 0, SWITCH(no_compare_values), UPGRADES,
     "Do not seed the cases or compare what they compute"},
    {NULL, "baseline", 0, TEXT(baseline), FOR_WHOLE_RUN | ON_HOSTS | IS_PATH,
     "Be red only for failures that this earlier run lacks", "FILE"},

    {"Flaky cases:", "retries", 0, COUNT(run.retries), FOR_RUNNING | IN_SHARDS | ON_HOSTS,
     "Try a failed cell up to N more times", "N", 0, 10000},
    {NULL, "most-retried", 0, COUNT(run.max_retried), FOR_RUNNING | ON_HOSTS,
     "Retry no more than N cells in a run (default: 50)", "N", 0, G_MAXINT},
    {NULL, "repeat", 0, COUNT(run.repeat), FOR_RUNNING | SELECTS,
     "Run everything N times; a cell's worst verdict stands", "N", 1, 10000},
    {NULL, "fail-on-flaky", 0, SWITCH(fail_on_flaky), FOR_RUNNING | ON_HOSTS,
     "A cell that passes only on a retry is red"},

    {"Output:", "out", 0, TEXT(out), IN_RERUN, "Where results and reports go (default: reports/)",
     "DIR"},
    {NULL, "quiet", 'q', SWITCH(quiet), FOR_RUNNING, "No status lines for green cells"},
    {NULL, "verbose", 'v', SWITCH(verbose), FOR_RUNNING,
     "Every status line, whole tracebacks and the whole matrix"},
    {NULL, "coverage", 0, SWITCH(coverage), FOR_WHOLE_RUN | IN_SHARDS | ON_HOSTS,
     "Measure which lines each mode reaches"},
    {NULL, "cover", 0, TEXTS(cover), FOR_WHOLE_RUN | IN_SHARDS | ON_HOSTS | IS_PATH,
     "--coverage of these sources, such as src or paddle/jit; repeatable", "PATH"},

    {"Several machines:", "shard", 0, TEXT(shard), FOR_SHARDS,
     "Only the I-th of N shares of the files", "I/N"},
    {NULL, "timings", 0, TEXT(timings), FOR_SHARDS,
     "Balance shards by this timings.jsonl or results.jsonl", "FILE"},
    {NULL, "allow-empty", 0, SWITCH(allow_empty), FOR_SHARDS | ON_HOSTS,
     "A shard that gets no file, while others get some, is green"},
    {NULL, "hosts", 0, TEXT(hosts), FOR_WHOLE_RUN, "Spread the run over these ssh hosts", "FILE"},
    {0},
};

G_STATIC_ASSERT(G_N_ELEMENTS(OPTIONS) <= 8 * sizeof DEFAULT_SETTINGS.typed);
