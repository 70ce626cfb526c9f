/* No command takes a file that it was not asked for. */
#include "support/support.h"

/* What is done, the command that must then exit 2, its message, and what must hold afterwards. */
static const char *const refusals[][4] = {
    {"mkdir props floors; cp a.json props/w.json; cp b.json floors/w.json; texkit build props -o o",
     "texkit build floors -o o", "floors/w.json: props/w.json was built",
     "texkit build props -o o --check; mv props old; texkit build floors -o o"},
    {"", "texkit build b.json -o o --depfile a.json", "a.json: is not a depfile", "test ! -e o"},
    {"printf 'all: o/a\\n\\tcc a.c\\n' > Makefile", "texkit build a.json -o o --depfile Makefile",
     "is not a depfile", "for m in a b; do texkit build $m.json -o o --depfile d; done"},
    {"", "texkit ramp warm-cool -o a.json", "a.json: is not a ramp preset",
     "texkit ramp ink -o r.json; texkit ramp gold -o r.json"},
    {"echo '{\"ramp\": ' > c.json", "texkit ramp ink -o c.json", "--force",
     "texkit ramp ink -o c.json --force"},
    {"", "texkit mask t/x.png --format png -o a.json", "a.json: is JSON", ""},
    {"", "texkit convert t/x.png t/y.png --resize 16 -o t/", "t/x.png: is an input",
     "texkit convert t/x.png t/y.png --resize 16 -o t/ --force"},
    {"", "texkit convert t/y.png t/x.png --resize 16 -o t/", "t/y.png: is an input", ""},
    {"", "texkit convert t/x.png --resize 16 -o t", "t/x.png: is an input",
     "texkit convert t/x.png --resize 16 -o t/x.png"},
    {"cp t/y.png t/x_packed.png", "texkit channels -r t/x.png -g t/x_packed.png:g -o t/",
     "is an input", ""},
    {"mkdir o; ln -s ../a.json o/b_ramp.png", "texkit build b.json -o o", "o/b_ramp.png: no build",
     "texkit build b.json -o o --force; test ! -L o/b_ramp.png"},
    {"mkdir o; ln -s ../new o/b_ramp.png", "texkit build b.json -o o", "no build", "test ! -e new"},
    {"mkdir o; ln -s .. o/.texkit", "texkit build a.json -o o --force", "o/.texkit: is a link", ""},
    {"mkdir o; ln -s ../new o/a_ramp.png.meta", "texkit build a.json -o o --engine unity",
     "is a link", "test ! -e new"},
    {"mkdir s; cp t/x.png s/w_albedo.png; ln -s ../a.json s/w.json", "texkit import s", "is kept",
     "texkit import s --force; test ! -L s/w.json"},
    {"echo '{\"albedo\": \"/dev/zero\"}' > c.json", "texkit build c.json -o o",
     "is a pipe or a device", ""},
    {"mkfifo p; echo '{\"mask\": \"p:g\"}' > c.json", "texkit preview c.json -o p.png", "is a pipe",
     "cat a.json > p & texkit preview p -o p.png"},
    {"mkfifo p; echo '{\"mask\": {\"preset\": \"p\"}}' > c.json", "texkit build c.json -o o",
     "is a pipe", ""},
    {"(echo '{\"stops\": ['; yes 0, | head -2000000; echo '0]}') > c.json",
     "texkit ramp c.json -o c.png", "more values than the limit", ""},
    {"truncate -s 50G big.png; echo '{\"albedo\": \"big.png\"}' > c.json",
     "texkit build c.json -o o", "big.png", ""},
};

static void set_up(const char *more) {
    write_text("a.json", "{\"ramp\": \"ink\", \"preview\": false}");
    write_text("b.json", "{\"ramp\": \"gold\", \"preview\": false}");
    ASSERT_EXITS(shell("set -e; texkit ramp ink -o t/x.png; texkit ramp gold -o t/y.png; "
                       "mkdir kept; cp -r a.json b.json t kept; %s",
                       more),
                 0);
}

#define UNHARMED "cmp a.json kept/a.json; cmp b.json kept/b.json"

START_TEST(a_refusal_names_its_cause_and_loses_nothing) {
    set_up(refusals[_i][0]);
    const shell_result result = shell("%s", refusals[_i][1]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, refusals[_i][2]);
    ASSERT_EXITS(shell("set -e; cmp t/x.png kept/t/x.png\n%s\n" UNHARMED, refusals[_i][3]), 0);
}
END_TEST

static const char *const successes[] = {
    "mkdir -p o/.texkit; ln -s ../../b.json o/.texkit/a.json; texkit build a.json -o o; "
    "texkit build a.json -o o --check",
    "mkdir o; ln -s ../a.json o/x_mask.png; texkit mask t/x.png -o o/; test ! -L o/x_mask.png",
    "ln -s t/y.png named.png; texkit convert t/x.png -o named.png; texkit diff t/x.png t/y.png",
    "mkdir m n; cp a.json m/c.json; texkit build m -o o; echo '{\"ramp\": \"../o/c_ramp.png\"}' > "
    "n/d.json; texkit build n -o o; echo '{\"metallic\": 1}' > m/c.json; texkit build m -o o "
    "--prune; "
    "test -e o/c_ramp.png; rm n/d.json; texkit build m -o o --prune; test ! -e o/c_ramp.png",
    "mkdir -p w/deep/er; cp a.json w; texkit build w -o o --watch & trap \"kill $!\" EXIT\n"
    "await() { for i in $(seq 600); do test -e $1 && return; sleep 0.05; done; false; }\n"
    "await o/a_ramp.png; sleep 0.3; cp b.json w/deep/er; await o/b_ramp.png",
};

START_TEST(what_is_asked_for_is_done_and_no_more) {
    set_up(successes[_i]);
    ASSERT_EXITS(shell("set -e; " UNHARMED), 0);
}
END_TEST

TEST_MAIN(EACH(a_refusal_names_its_cause_and_loses_nothing, refusals),
          EACH(what_is_asked_for_is_done_and_no_more, successes))
