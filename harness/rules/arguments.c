#include "rules/arguments.h"

#include "base/array.h"
#include "rules/words.h"
#include "verdict/verdict.h"

enum { MANY = G_MAXINT, MAX_SECONDS = 1000000 };

const char *const ISOLATION_NAMES[] = {"file", "class", "case", NULL};

/* The value of NAME=VALUE, or NULL for another name. */
static const char *option_value(const char *argument, const char *name) {
    size_t length = strlen(name);
    bool named = g_ascii_strncasecmp(argument, name, length) == 0 && argument[length] == '=';
    return named ? argument + length + 1 : NULL;
}

static bool read_count(const char *argument, int *count, GError **error) {
    gint64 number;
    if (!g_ascii_string_to_signed(strchr(argument, '=') + 1, 10, 1, 100000, &number, NULL))
        return fail(error, "'%s' needs a whole number from 1 to 100000", argument);
    *count = (int)number;
    return true;
}

static bool unexpected(const Rule *rule, const char *argument, GError **error) {
    g_autoptr(Condition) condition = condition_parse(argument, NULL);
    if (condition)
        return fail(error, "'%s' is a condition; write 'if' before it", argument);
    return fail(error, "unexpected '%s'; write: %s  # reason", argument,
                arguments_usage(rule->action));
}

static bool read_parallel(Rule *rule, char *argument, GError **error) {
    if (option_value(argument, "max"))
        return read_count(argument, &rule->max, error);
    if (option_value(argument, "each"))
        return read_count(argument, &rule->each, error);
    return unexpected(rule, argument, error);
}

static bool read_until(Rule *rule, char *argument, GError **error) {
    const char *date = option_value(argument, "until");
    if (!date || rule->until)
        return unexpected(rule, argument, error);
    if (!g_regex_match_simple("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", date, 0, 0) ||
        !g_date_valid_dmy(strtol(date + 8, NULL, 10), strtol(date + 5, NULL, 10),
                          strtol(date, NULL, 10)))
        return fail(error, "'%s' is not a date; write until=YYYY-MM-DD", date);
    rule->until = g_strdup(date);
    return true;
}

bool arguments_read_verdicts(const char *text, VerdictSet *verdicts, GError **error) {
    static const char *const choices[] = {"crash", "timeout", "xpass", "fail", "error", NULL};
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        Verdict verdict;
        if (word_choose(g_strstrip(*name), choices, "verdict to expect", error) < 0 ||
            !verdict_parse(*name, &verdict))
            return false;
        *verdicts |= VERDICT_BIT(verdict);
    }
    return true;
}

bool arguments_is_glob(Action action, const char *argument) {
    return action == ACTION_AFTER || (action == ACTION_XFAIL && option_value(argument, "match"));
}

static bool read_xfail(Rule *rule, char *argument, GError **error) {
    const char *phase = option_value(argument, "phase");
    const char *match = option_value(argument, "match");
    if (match && rule->match)
        return fail(error, "a rule has one match=; write a rule for each cause");
    if (match) {
        rule->match = match;
        return *match || fail(error, "match= is empty; write it as in match=\"TypeError: exp()*\"");
    }
    if (phase) {
        rule->phase = phase_named(phase);
        return word_choose(phase, PHASE_NAMES, "phase", error) >= 0;
    }
    if (strchr(argument, '='))
        return read_until(rule, argument, error);
    if (arguments_read_verdicts(argument, &rule->expected_verdicts, error))
        return true;
    if (rule->match)
        g_prefix_error(error, "if this is part of the match, put that in double quotes: ");
    return false;
}

static bool read_timeout(Rule *rule, char *argument, GError **error) {
    char *end;
    rule->seconds = g_ascii_strtod(argument, &end);
    return (!*end && rule->seconds > 0 && rule->seconds <= MAX_SECONDS) ||
           fail(error, "'%s' is not a time; write seconds above 0 and up to %d, as in 180",
                argument, MAX_SECONDS);
}

static bool read_isolate(Rule *rule, char *argument, GError **error) {
    int choice = word_choose(argument, ISOLATION_NAMES, "unit", error);
    rule->isolation = MAX(choice, 0);
    return choice >= 0;
}

static bool read_lower_case(Rule *rule, char *argument, GError **error) {
    for (char *at = argument; *at; at++)
        *at = g_ascii_tolower(*at);
    return true;
}

static bool read_loader(Rule *rule, char *argument, GError **error) {
    static const char *const loaders[] = {"unittest", "pytest", "auto", NULL};
    return word_choose(argument, loaders, "loader", error) >= 0 &&
           read_lower_case(rule, argument, error);
}

static bool read_start(Rule *rule, char *argument, GError **error) {
    static const char *const starts[] = {"fresh", "fork", "auto", NULL};
    return word_choose(argument, starts, "way to start", error) >= 0 &&
           read_lower_case(rule, argument, error);
}

static bool read_cwd(Rule *rule, char *argument, GError **error) {
    bool is_keyword =
        !g_ascii_strcasecmp(argument, "root") || !g_ascii_strcasecmp(argument, "file");
    return !is_keyword || read_lower_case(rule, argument, error);
}

static bool read_values(Rule *rule, char *argument, GError **error) {
    rule->is_off = g_ascii_strcasecmp(argument, "off") == 0 && rule->arguments->len == 1;
    if (rule->is_off)
        return true;
    double *bound = option_value(argument, "rtol")   ? &rule->rtol
                    : option_value(argument, "atol") ? &rule->atol
                                                     : NULL;
    if (!bound || *bound >= 0)
        return unexpected(rule, argument, error);
    const char *number = strchr(argument, '=') + 1;
    char *end;
    *bound = g_ascii_strtod(number, &end);
    return (*number && !*end && *bound >= 0 && *bound < G_MAXDOUBLE) ||
           fail(error, "'%s' needs a number that is not negative, as in rtol=1e-3", argument);
}

static bool read_variable(Rule *rule, char *argument, GError **error) {
    size_t length = strspn(argument, IDENTIFIER_CHARACTERS);
    return (length && argument[length] == '=' && !g_ascii_isdigit(*argument)) ||
           fail(error, "'%s' does not set a variable; write NAME=VALUE, quoting any spaces",
                argument);
}

static bool read_resource(Rule *rule, char *argument, GError **error) {
    if (option_value(argument, "count"))
        return read_count(argument, &rule->count, error);
    if (rule->variable)
        return unexpected(rule, argument, error);
    rule->variable = g_strndup(argument, strcspn(argument, "="));
    return read_variable(rule, argument, error);
}

static const struct {
    const char *usage;
    int fewest, most;
    bool allows_case;
    bool (*read)(Rule *rule, char *argument, GError **error);
} shapes[ACTION_COUNT] = {
    [ACTION_PARALLEL] = {"parallel PATTERN [max=N] [each=N]", 0, 2, true, read_parallel},
    [ACTION_SERIAL] = {"serial PATTERN", 0, 0, true},
    [ACTION_DISABLE] = {"disable PATTERN [until=DATE]", 0, 1, true, read_until},
    [ACTION_XFAIL] =
        {"xfail PATTERN [crash] [timeout] [xpass] [match=\"CAUSE\"] [phase=PHASE] [until=DATE]", 0,
         MANY, true, read_xfail},
    [ACTION_TIMEOUT] = {"timeout PATTERN SECONDS", 1, 1, true, read_timeout},
    [ACTION_ISOLATE] = {"isolate PATTERN file|class|case", 1, 1, true, read_isolate},
    [ACTION_MODES] = {"modes PATTERN MODE...", 1, MANY, false, read_lower_case},
    [ACTION_ENV] = {"env PATTERN NAME=VALUE...", 1, MANY, false, read_variable},
    [ACTION_PATH] = {"path PATTERN FOLDER...", 1, MANY, false},
    [ACTION_STATIC] = {"static PATTERN", 0, 0, false},
    [ACTION_LOADER] = {"loader PATTERN unittest|pytest|auto", 1, 1, false, read_loader},
    [ACTION_PRELOAD] = {"preload PATTERN MODULE...", 1, MANY, false},
    [ACTION_RESOURCE] = {"resource PATTERN NAME=VALUE,VALUE... [count=N]", 1, 2, false,
                         read_resource},
    [ACTION_SUFFIXED] = {"suffixed PATTERN", 0, 0, false},
    [ACTION_CWD] = {"cwd PATTERN root|file|FOLDER", 1, 1, false, read_cwd},
    [ACTION_START] = {"start PATTERN fresh|fork|auto", 1, 1, false, read_start},
    [ACTION_SCRIPT] = {"script PATTERN [ARGUMENT...]", 0, MANY, false},
    [ACTION_NOTEBOOK] = {"notebook PATTERN", 0, 0, false},
    [ACTION_COMMAND] = {"command NAME PROGRAM [ARGUMENT...]", 1, MANY, false},
    [ACTION_AFTER] = {"after PATTERN EARLIER...", 1, MANY, false},
    [ACTION_VALUES] = {"values PATTERN off|[rtol=X] [atol=X]", 1, 2, true, read_values},
    [ACTION_TESTPATH] = {"testpath FOLDER", 0, 0, false},
    [ACTION_EXTERNAL] = {"external PATTERN", 0, 0, false},
    [ACTION_MODE] = {"mode NAME [VARIABLE=VALUE...]", 0, MANY, false, read_variable},
};

/* Replaces the arguments with the non-empty pieces of a text that commas divide. */
static void split_values(Rule *rule, const char *text) {
    g_auto(GStrv) values = g_strsplit(text, ",", -1);
    g_ptr_array_set_size(rule->arguments, 0);
    for (char **value = values; *value; value++)
        if (**value)
            g_ptr_array_add(rule->arguments, g_strdup(*value));
}

static bool finish_resource(Rule *rule, GError **error) {
    const char *values = "";
    EACH (char, argument, rule->arguments)
        if (!option_value(argument, "count"))
            values = strchr(argument, '=') + 1;
    split_values(rule, values);
    rule->count = MAX(rule->count, 1);
    return rule->arguments->len >= (guint)rule->count ||
           fail(error, "a process would take more values than there are; write: %s",
                arguments_usage(rule->action));
}

bool arguments_read(Rule *rule, GError **error) {
    if (rule->action == ACTION_MODES) {
        g_autofree char *all = array_join(rule->arguments, ",");
        split_values(rule, all);
    }
    if ((int)rule->arguments->len < shapes[rule->action].fewest)
        return fail(error, "an argument is missing; write: %s", arguments_usage(rule->action));
    if ((int)rule->arguments->len > shapes[rule->action].most)
        return unexpected(rule, rule->arguments->pdata[shapes[rule->action].most], error);
    rule->expected_verdicts = PLAIN_FAILURES;
    EACH (char, argument, rule->arguments)
        if (shapes[rule->action].read && !shapes[rule->action].read(rule, argument, error))
            return false;
    return rule->action != ACTION_RESOURCE || finish_resource(rule, error);
}

const char *arguments_usage(Action action) {
    return shapes[action].usage;
}

bool arguments_allow_case(Action action) {
    return shapes[action].allows_case;
}
