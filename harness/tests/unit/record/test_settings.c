#include "record/run_line.h"
#include "tests/unit/testing.h"

static RunInfo read_line(const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(json_t) line = json_loads(quoted, 0, NULL);
    assert_non_null(line);
    return run_line_read(line);
}

static void assert_words(char **words, const char *expected) {
    g_autofree char *joined = g_strjoinv(" ", words);
    assert_string_equal(joined, expected);
}

static void every_option_outlasts_the_record(void **state) {
    EACH_OPTION (option) {
        RunInfo info = {.settings = DEFAULT_SETTINGS};
        assert_null(settings_words(&info.settings, option));
        assert_true(settings_set(&info.settings, option, "7", NULL));
        assert_true(settings_set(&info.settings, option, "7", NULL));
        g_autoptr(json_t) line = run_line_write(&info);
        RunInfo read = run_line_read(line);
        char **words = settings_words(&read.settings, option);
        assert_non_null(words);
        assert_ptr_equal(option_named(words[0]), option);
        assert_int_equal(g_strv_length(words), option->type == OPTION_SWITCH  ? 1
                                               : option->type == OPTION_TEXTS ? 4
                                                                              : 2);
        EACH_OPTION (other)
            assert_ptr_equal(settings_words(&read.settings, other), other == option ? words : NULL);
    }
}

static void a_line_reads_back_as_it_was_written(void **state) {
    const char *text =
        "{'id':'i','started':'s','platform':'linux','root':'/r','cwd':'c','commit':'k',"
        "'modified':true,'settings':{},'versions':{'a':'1','b':'2'},'upgrade':{'from':'a','to':'b'}"
        ","
        "'environments':{'a':{'python':'3','numpy':'2','chosen_by':['--paddle','1'],'with':['w']}},"
        "'selection':{'files':['f','g'],'cases':{'f':['x','y']}},'changed':{'f':'it was red'},"
        "'left_out':[{'file':'h','reason':'r'}],'searched':['.'],'reran_failed':true,'gaps':[],"
        "'parts':['p'],'shard':{'index':1,'count':2,'split':'d','settings':{'modes':'m'}}}";
    RunInfo info = read_line(text);
    g_autoptr(json_t) written = run_line_write(&info);
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(json_t) given = json_loads(quoted, 0, NULL);
    json_object_del(json_object_get(written, "environments"), "b");
    const char *key;
    json_t *value;
    json_object_foreach (given, key, value)
        assert_true(json_equal(value, json_object_get(written, key)));
}

static void what_is_typed_outweighs_what_is_recalled(void **state) {
    RunInfo last = read_line("{'settings':{'timeout':9.0,'marks':'slow','keyword':['k'],"
                             "'paddle':['1'],'with':['w'],'out':'elsewhere','retries':3}}");
    Settings settings = DEFAULT_SETTINGS;
    settings_set(&settings, option_named("--timeout"), "120", NULL);
    settings_set(&settings, option_named("--python"), "py", NULL);
    run_info_recall(&last, &settings);
    assert_words(settings_words_with(&settings, ~0), "-m slow --python py");
}

static void an_old_line_gets_its_settings_from_its_words(void **state) {
    RunInfo info = read_line(
        "{'versions':{'a':'1'},'fail_on_flaky':true,'selection':{'keywords':['k'],'to_static':[]},"
        "'shard':{'index':1,'count':2},'rerun':{'paddles':{'a':['--paddle','1','--with','w']},"
        "'all_columns':['--mode','pt,pir','--paddle','1','--with','w'],"
        "'options':['-m','--out','--timeout','2.5','--compare-values']}}");
    assert_words(settings_words_with(&info.settings, ~0),
                 "-k k -m --out --paddle 1 --with w --mode pt,pir --timeout 2.5 --compare-values "
                 "--fail-on-flaky");
    assert_words(run_info_column_words(&info, info.paddles), "--paddle 1 --with w");
    assert_words(info.shard.agreed, "modes [\"pt,pir\"]");
}

static void a_line_of_the_wrong_shapes_is_harmless(void **state) {
    RunInfo info = read_line("{'settings':{'timeout':-1,'jobs':'many','mode':3,'cwd':true},"
                             "'versions':{'a':null},'environments':[],'shard':7,'changed':1}");
    assert_words(settings_words_with(&info.settings, ~0), "--mode 3");
    g_autoptr(json_t) line = run_line_write(&info);
    assert_non_null(line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_outlasts_the_record),
        cmocka_unit_test(a_line_reads_back_as_it_was_written),
        cmocka_unit_test(what_is_typed_outweighs_what_is_recalled),
        cmocka_unit_test(an_old_line_gets_its_settings_from_its_words),
        cmocka_unit_test(a_line_of_the_wrong_shapes_is_harmless),
    };
    return cmocka_run_group_tests_name("settings", tests, NULL, NULL);
}
