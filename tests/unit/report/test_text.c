/* Text stays text. */
#include "report/report.h"
#include "samples.h"

static void assert_safe_text(const char *text, const char *expected)
{
    g_autofree char *safe = report_safe_text(text);
    assert_string_equal(safe, expected);
}

static void ordinary_text_is_unchanged(void **state G_GNUC_UNUSED)
{
    const char *text = "纹理 naïve a<b>&c 🙂\n\tns::f() ## [x]";
    assert_safe_text(text, text);
}

static void controls_are_spelt_out(void **state G_GNUC_UNUSED)
{
    assert_safe_text("\033[2J\r\a\x7f", "\\x1b[2J\\x0d\\x07\\x7f");
    const gunichar controls[] = {0x85, 0x9b, 0x061c, 0x200f, 0x2028, 0x202e, 0x2066, 0xffff};
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        g_autofree char *text = g_ucs4_to_utf8(&controls[i], 1, NULL, NULL, NULL);
        g_autofree char *expected = g_strdup_printf("\\u%04x", controls[i]);
        assert_safe_text(text, expected);
    }
}

static void stray_bytes_are_replaced(void **state G_GNUC_UNUSED)
{
    assert_safe_text("a\x9b[m", "a\uFFFD[m");
}

static void runner_commands_are_broken_up(void **state G_GNUC_UNUSED)
{
    assert_safe_text("::error::a\n  ::group::b", "\\x3a:error::a\n  \\x3a:group::b");
    assert_safe_text("a ##[error]b ##vso[task]", "a ##\\x5berror]b ##vso\\x5btask]");
    assert_safe_text("##teamcity[buildStop]", "##teamcity\\x5bbuildStop]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_text_is_unchanged),
        cmocka_unit_test(controls_are_spelt_out),
        cmocka_unit_test(stray_bytes_are_replaced),
        cmocka_unit_test(runner_commands_are_broken_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
