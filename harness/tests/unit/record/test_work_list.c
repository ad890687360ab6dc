#include "base/array.h"
#include "record/views/work_list.h"
#include "tests/unit/testing.h"

/* The text has single quotes for double ones. */
static json_t *parse(const char *text) {
    g_autofree char *copy = g_strdelimit(g_strdup(text), "'", '"');
    json_t *parsed = json_loads(copy, 0, NULL);
    assert_non_null(parsed);
    return parsed;
}

static Cell *failed_cell(const char *keys) {
    g_autofree char *text = g_strdup_printf(
        "{'file':'t.py','case':'a','paddle':'3','mode':'pir','verdict':'fail','message':'E',%s}",
        keys);
    g_autoptr(json_t) line = parse(text);
    Cell *cell = cell_from_json(line, NULL);
    assert_non_null(cell);
    return cell;
}

static void assert_items(Cell *cell, const char *wanted) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_ptr_array_add(cells, cell);
    g_autoptr(GPtrArray) items = work_list_of_cells(cells);
    g_autoptr(json_t) whole = work_list_to_json(items);
    g_autoptr(json_t) parsed = parse(wanted);
    g_autofree char *actual = json_dumps(json_object_get(whole, "items"), JSON_SORT_KEYS);
    g_autofree char *expected = json_dumps(parsed, JSON_SORT_KEYS);
    assert_string_equal(actual, expected);
}

static void a_single_cause_of_an_old_record_is_one_finding(void **state) {
    g_autoptr(Cell) cell = failed_cell("'site':{'file':'a.py','line':3},'source':'f()',"
                                       "'advice':'A','cause':{'id':'i','summary':'S','cure':'C'}");
    assert_int_equal(cell->findings->len, 1);
    assert_items(cell, "[{'file':'a.py','line':3,'column':null,'end_line':3,'end_column':null,"
                       "'kind':'fails','id':'i','cause':'S','cure':'C','source':'f()',"
                       "'edit':null,"
                       "'advice':'A','error':'E','cases':['t.py::a']}]");
}

static void a_failure_without_findings_is_at_its_case(void **state) {
    g_autoptr(Cell) cell = failed_cell("'line':7");
    assert_null(cell->findings);
    assert_items(
        cell,
        "[{'file':'t.py','line':7,'column':null,'end_line':7,'end_column':null,"
        "'kind':'fails','cause':null,'cure':null,'edit':null,'error':'E','cases':['t.py::a']}]");
}

#define LEFT "'file':'a.py','line':3,'column':1,'end_line':3,'end_column':4,'id':'i','cure':'C'"
#define RIGHT "'file':'a.py','line':3,'column':7,'end_line':4,'end_column':2,'id':'i','cure':'C'"
#define REST "'kind':'fails','edit':null,'cause':'S','error':'E','cases':['t.py::a']"

static void two_faults_on_a_line_survive_the_record_as_two_items(void **state) {
    g_autoptr(Cell) cell =
        failed_cell("'findings':[{" RIGHT ",'summary':'S'},{" LEFT ",'summary':'S'}]");
    g_autoptr(json_t) line = cell_to_json(cell);
    g_autoptr(json_t) cause = parse("{'id':'i','summary':'S','cure':'C'}");
    assert_true(json_equal(json_object_get(line, "cause"), cause));
    g_autoptr(Cell) again = cell_from_json(line, NULL);
    assert_items(again, "[{" LEFT "," REST "},{" RIGHT "," REST "}]");
}

static void a_suspect_is_left_out_only_if_it_is_the_fault_that_broke_a_case(void **state) {
    static const struct {
        const char *id, *file;
        int line, column, end_column;
        bool is_listed;
    } rows[] = {
        {"i", "a.py", 3, 5, 9, false}, {"j", "a.py", 3, 5, 9, false}, {"i", "a.py", 3, 6, 8, false},
        {"i", "a.py", 3, 0, 0, false}, {"j", "a.py", 3, 6, 8, true},  {"j", "a.py", 3, 0, 0, true},
        {"i", "a.py", 3, 1, 5, true},  {"i", "a.py", 3, 9, 12, true}, {"i", "a.py", 4, 5, 9, true},
        {"i", "b.py", 3, 5, 9, true},
    };
    g_autoptr(Cell) cell = failed_cell("'findings':[{'file':'a.py','line':3,'column':5,"
                                       "'end_line':3,'end_column':9,'id':'i','summary':'S'}]");
    g_autoptr(GPtrArray) broken = g_ptr_array_new();
    Break one = {.cell = cell};
    g_ptr_array_add(broken, &one);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GPtrArray) suspects = NULL;
        CodeSpan span = {g_intern_string(rows[i].file), rows[i].line, rows[i].column, rows[i].line,
                         rows[i].end_column};
        finding_list_add(&suspects, (Finding){.id = g_intern_string(rows[i].id), .span = span});
        g_autoptr(GPtrArray) items =
            work_list_of_upgrade(&(Results){.suspects = suspects}, &(Breaks){.breaks = broken});
        if (items->len != 1U + rows[i].is_listed)
            fail_msg("row %zu gives %u items", i, items->len);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_cause_of_an_old_record_is_one_finding),
        cmocka_unit_test(a_failure_without_findings_is_at_its_case),
        cmocka_unit_test(two_faults_on_a_line_survive_the_record_as_two_items),
        cmocka_unit_test(a_suspect_is_left_out_only_if_it_is_the_fault_that_broke_a_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
