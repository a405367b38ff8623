#include <criterion/criterion.h>

#include "scene/opengex/ddl.h"

static Ddl ddl;
static Error error;

static void release(void)
{
    ddl_free(&ddl);
}

TestSuite(ddl, .fini = release);

static bool parses(const char *text)
{
    release();
    return ddl_parse(&ddl, text, strlen(text), &error);
}

static const DdlItem *file_of(const char *text)
{
    cr_assert(parses(text), "%s: %s", text, error.message);
    return ddl.items.items;
}

Test(ddl, numbers_are_read_in_every_spelling)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"unsigned_int16 {65_535}", 65535},
        {"uint8{0xfF}", 255},
        {"u16 {0o17}", 15},
        {"u32 {+0B1_01}", 5},
        {"int32 {'AB'}", 0x4142},
        {"i8 {'\\n'}", 10},
        {"i8 {-128}", -128},
        {"i8 {0xff}", -1},
        {"u64 {18446744073709551615}", 0x1p64},
        {"float {1.}", 1},
        {"f {-.5}", -0.5},
        {"f32 {1}", 1},
        {"double {1_0.2_5E+1}", 102.5},
        {"d {25e-2}", 0.25},
        {"f {0e99999999}", 0},
        {"float32 {0x3FC00000}", 1.5},
        {"f {-0o7740000000}", -1},
        {"f64 {0x4000000000000000}", 2},
        {"half {0xC100}", -2.5},
        {"h {0b1}", 0x1p-24},
        {"d {0.500000000000000000000000001}", 0.5},
        {"bool {true, false}", 1},
        {"b {0}", 0},
        {"f[2]* $named {on {3, 4}, {5, 6}}", 3},
        {"/* a */ f // b\r{/**/7/***/} // c", 7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(ddl_numbers(&ddl, ddl_data(file_of(cases[i].text)))->number, cases[i].value,
                     "%s", cases[i].text);
}

Test(ddl, strings_are_unescaped_and_joined)
{
    const DdlItem *file = file_of("s {\"//a\\\"\\x41\" /* c */ \"\\u00e9\\U01F600\\\\\", \"\"}");
    cr_assert_str_eq(ddl_string(&ddl, ddl_data(file)), "//a\"Aé😀\\");
    cr_assert_eq(ddl_data(file)->count, 2);
}

Test(ddl, properties_take_every_kind_of_value)
{
    const DdlItem *item =
        1 +
        file_of("A (on, off = false, n = -1.5e1, x = 0x10, s = \"t\", r = $a%b, e = null, t = "
                "unsigned_int8, z = 9zQ=) {t {f, u8} z {//8=, QQ} f {} f[2] {} r {null} B () {}}");
    cr_expect_eq(ddl_number_property(&ddl, item, "on", 0), 1);
    cr_expect_eq(ddl_number_property(&ddl, item, "off", 1), 0);
    cr_expect_eq(ddl_number_property(&ddl, item, "n", 0), -15);
    cr_expect_eq(ddl_number_property(&ddl, item, "x", 0), 16);
    cr_expect_str_eq(ddl_text_property(&ddl, item, "s", ""), "t");
    cr_expect_not_null(ddl_child(&ddl, item, "B"));
}

Test(ddl, references_are_global_local_chained_and_forward)
{
    const DdlItem *holder = 1 + file_of("H {Near {r {%x}} Far {r {$g%y%x}} Out {r {%top}} A %x {}} "
                                        "G $g {Y %y {B %x {}}} C %top {} D %x {}");
    static const char *const cases[][2] = {{"Near", "A"}, {"Far", "B"}, {"Out", "C"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const DdlItem *target;
        cr_assert(ddl_follow(&ddl, ddl_child(&ddl, holder, cases[i][0]), &target));
        cr_expect(ddl_is(&ddl, target, cases[i][1]), "%s", cases[i][0]);
    }
}

Test(ddl, an_error_gives_its_line_and_column)
{
    static const char *const cases[][2] = {
        {"A {\r\n  f {1 2}}", "line 2, column 8: expected ',' or '}', not '2'"},
        {"s {\"é\"x\"}", "line 1, column 7: expected ','"},
        {"A {", "column 4: expected a structure or '}', but the file ends"},
        {"}", "column 1: expected a structure, not '}'"},
        {"A {} /* b", "column 6: this comment is never closed"},
        {"s {\"a\n\"}", "column 4: this string is not closed"},
        {"s {\"\\q\"}", "column 5: unknown escape"},
        {"s {\"\\u12\"}", "needs 4 hex digits"},
        {"s {\"\\ud800\"}", "is not a character"},
        {"u8 {256}", "column 5: this number doesn't fit"},
        {"u8 {-1}", "doesn't fit"},
        {"i8 {128}", "doesn't fit"},
        {"u64 {18446744073709551616}", "doesn't fit"},
        {"h {0x10000}", "doesn't fit"},
        {"i32 {1.5}", "not '.'"},
        {"f {1e}", "expected a number"},
        {"f {1,}", "expected a number"},
        {"f[2] {{1}}", "column 7: expected 2 values"},
        {"f[0] {}", "size 0"},
        {"f[1] {a {1}}", "expected '{'"},
        {"b {2}", "true or false"},
        {"r {a}", "a reference"},
        {"t {a}", "a data type"},
        {"A (=) {}", "a property"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(parses(cases[i][0]), "%s", cases[i][0]);
        cr_expect(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

Test(ddl, depth_is_bounded)
{
    char text[2 * DDL_MAX_DEPTH + 3] = "";
    for (size_t i = 0; i + 1 < sizeof text; i++)
        text[i] = "A{"[i % 2];
    cr_assert_not(parses(text));
    cr_assert_eq(error.code, ERROR_LIMIT);
}
