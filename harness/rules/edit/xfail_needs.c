#include "rules/edit/xfail_needs.h"

const char *findings_platform(const Results *results) {
    const char *platform = json_get_string(results->header, "platform");
    return platform ? platform : PLATFORM_NAMES[0];
}

ConditionContext findings_facts(const Results *results, Column column) {
    const char *version =
        column.paddle ? json_get_string(json_object_get(results->header, "versions"), column.paddle)
                      : NULL;
    return (ConditionContext){column.mode, column.to_static, findings_platform(results),
                              column.paddle, version ? version : column.paddle};
}

bool findings_passed(const Cell *cell) {
    Verdict verdict = cell->outcome.verdict;
    return verdict == VERDICT_PASS || verdict == VERDICT_FLAKY ||
           (verdict == VERDICT_XPASS && cell->rule);
}

bool findings_marked(const Cell *cell) {
    return cell->rule && g_regex_match_simple("^[^,]*\\.(py|c):[0-9]+$", cell->rule, 0, 0);
}

unsigned findings_need(const Cell *cell) {
    Verdict verdict = cell->outcome.verdict;
    if (verdict == VERDICT_XFAIL)
        return cell->rule && !findings_marked(cell) ? USUAL_EXCUSES : 0;
    if (verdict < VERDICT_XPASS || findings_passed(cell))
        return 0;
    return USUAL_EXCUSES | 1U << verdict;
}
