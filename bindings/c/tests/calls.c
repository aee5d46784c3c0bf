// Calls every function as a C program would. scripts/test-c runs this under valgrind.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "llpost.h"

#define EQUAL(a, b) assert(strcmp(a, b) == 0)

static const char PROGRAM[] =
    "declare void @helper()\n"
    "define spir_kernel void @a() { call void @helper()  ret void }\n"
    "define spir_kernel void @b() { ret void }\n"
    "define void @dead() { ret void }\n";

static void ok(LlpostError *error) {
    if (error) fprintf(stderr, "%s\n", error->text);
    assert(!error);
}

static void fails(LlpostError *error, const char *kind, const char *words) {
    assert(error && strstr(error->message, words));
    EQUAL(error->kind, kind);
    llpost_free(error);
}

static LlpostSource *source_of(const char *text) {
    LlpostSource *source;
    ok(llpost_source_new("in.ll", (const uint8_t *)text, strlen(text), &source));
    return source;
}

static LlpostModule *module_of(const char *text) {
    LlpostSource *source = source_of(text);
    LlpostModule *module;
    ok(llpost_source_run(source, "", NULL, &module, NULL));
    llpost_free(source);
    return module;
}

static bool holds(const LlpostModule *module, const char *words) {
    LlpostBytes *text;
    ok(llpost_module_print(module, NULL, &text));
    assert(strlen((char *)text->data) == text->size);
    bool found = strstr((char *)text->data, words);
    llpost_free(text);
    return found;
}

static void errors_have_places(void) {
    LlpostSource *source = source_of("define void @f() {\n  oops\n}");
    LlpostModule *module;
    LlpostReport *report;
    LlpostError *error = llpost_source_run(source, "", NULL, &module, &report);
    assert(!module && !report && error->line == 2 && error->column == 3);
    assert(strstr(error->text, "in.ll:2:3: ") == error->text);
    EQUAL(error->file, "in.ll");
    fails(error, "syntax", "oops");
    fails(llpost_source_run(source, "dec", NULL, &module, NULL), "argument", "no pass `dec`");
    llpost_free(source);
    fails(llpost_source_new("in.bc", (const uint8_t *)"BC\xC0\xDE", 4, &source), "bitcode", "bitcode");
}

static void null_pointers_are_errors(void) {
    LlpostSource *source;
    LlpostModule *module;
    const LlpostModule *modules[] = {NULL};
    fails(llpost_source_new(NULL, NULL, 0, &source), "argument", "`name` is null");
    fails(llpost_source_new("\xFF", NULL, 0, &source), "argument", "`name` is not UTF-8");
    fails(llpost_source_new("in.ll", NULL, 1, &source), "argument", "`text` is null");
    fails(llpost_source_run(NULL, "", NULL, &module, NULL), "argument", "`source` is null");
    fails(llpost_link(modules, 1, NULL, 0, NULL, &module, NULL), "argument", "`modules[i]` is null");
    fails(llpost_options_new(NULL), "argument", "`result` is null");
    fails(llpost_options_set_library(NULL, true), "argument", "`target` is null");
    llpost_free(NULL);
}

static void options_steer_passes(void) {
    LlpostOptions *options;
    ok(llpost_options_new(&options));
    ok(llpost_options_add_entry(options, "b"));
    ok(llpost_options_add_keep(options, "de*"));
    ok(llpost_options_add_keep(options, "nothing*"));
    ok(llpost_options_set_list_changes(options, true));
    ok(llpost_options_set_library(options, false));
    ok(llpost_options_set_sycl_external(options, true));
    ok(llpost_options_set_threads(options, 1));
    ok(llpost_options_set_version_policy(options, "max"));
    ok(llpost_options_set_spec_constant_mode(options, "emulation"));
    fails(llpost_options_set_version_policy(options, "min"), "argument", "first, max");

    LlpostModule *original = module_of(PROGRAM), *module;
    LlpostReport *report;
    ok(llpost_module_clone(original, &module));
    ok(llpost_module_run(module, "dce", options, &report));
    assert(holds(module, "@dead") && !holds(module, "@a") && holds(original, "@a"));
    assert(report->warning_count == 1 && strstr(report->warnings[0]->message, "nothing*"));
    assert(!strcmp(report->warnings[0]->kind, "unused option"));
    assert(report->pass_count == 1 && report->passes[0]->change_count == 2);
    EQUAL(report->passes[0]->name, "dce");
    EQUAL(report->passes[0]->counts[0]->action, "removed");
    EQUAL(report->passes[0]->changes[1]->name, "a");
    llpost_free(report);

    ok(llpost_options_add_spec_constant(options, "absent", "1"));
    ok(llpost_module_run(module, "lower-spec-constants", options, &report));
    assert(report->warning_count == 1 && strstr(report->warnings[0]->message, "absent"));
    llpost_free(report);
    llpost_free(module);
    llpost_free(original);
    llpost_free(options);
}

static void queries_answer(void) {
    LlpostModule *module = module_of(PROGRAM);
    LlpostSymbols *symbols;
    ok(llpost_module_symbols(module, NULL, &symbols));
    assert(symbols->count == 4 && symbols->items[0]->is_undefined && !symbols->items[3]->is_live);
    assert(symbols->items[1]->is_kernel && symbols->items[1]->own_instructions == 2 && !symbols->items[3]->root_reason);
    EQUAL(symbols->items[1]->root_reason, "kernel");
    llpost_free(symbols);

    LlpostPath *path;
    ok(llpost_module_why(module, "helper", NULL, &path));
    assert(path->step_count == 1 && path->steps[0]->line == 2);
    EQUAL(path->root, "a");
    llpost_free(path);
    ok(llpost_module_why(module, "dead", NULL, &path));
    assert(!path);
    fails(llpost_module_why(module, "absent", NULL, &path), "argument", "no symbol `absent`");

    const char *allowed[] = {"help*"};
    ok(llpost_module_require_defined(module, allowed, 1, NULL));
    fails(llpost_module_require_defined(module, NULL, 0, NULL), "link", "helper");
    llpost_free(module);
}

static void images_outlive_their_module(void) {
    LlpostModule *module = module_of(PROGRAM);
    LlpostOptions *options;
    LlpostImages *apart, *together;
    ok(llpost_options_new(&options));
    ok(llpost_options_set_split_by(options, "none"));
    ok(llpost_options_set_split_esimd(options, true));
    ok(llpost_module_split(module, NULL, &apart));
    ok(llpost_module_split(module, options, &together));
    llpost_free(options);
    llpost_free(module);
    assert(apart->count == 2 && holds(apart->items[1]->module, "@b") && !holds(apart->items[1]->module, "@a"));
    EQUAL(apart->items[1]->entry_points[0], "b");
    assert(together->count == 1 && together->items[0]->entry_point_count == 2);
    llpost_free(apart);
    llpost_free(together);
}

static void sycl_images_have_properties(void) {
    LlpostSource *source = source_of(PROGRAM);
    LlpostImages *images;
    const char *flags[] = {"-split=kernel", "-spec-const=native"};
    ok(llpost_sycl_post_link(source, flags, 2, NULL, NULL, &images));
    assert(images->count == 2 && strstr(images->items[0]->properties, "[SYCL/"));
    assert(holds(images->items[0]->module, "define"));
    llpost_free(images);
    llpost_free(source);
}

static void *link_program(void *library) {
    LlpostModule *program = module_of(PROGRAM), *linked;
    const LlpostModule *programs[] = {program};
    const LlpostSource *libraries[] = {library};
    ok(llpost_link(programs, 1, libraries, 1, NULL, &linked, NULL));
    assert(holds(linked, "void @helper() {") && !holds(linked, "@spare"));
    llpost_free(linked);
    llpost_free(program);
    return NULL;
}

static void threads_share_a_library(void) {
    LlpostSource *library = source_of("define void @helper() { ret void }  define void @spare() { ret void }");
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert(pthread_create(&threads[i], NULL, link_program, library) == 0);
    for (int i = 0; i < 4; i++) assert(pthread_join(threads[i], NULL) == 0);
    llpost_free(library);
}

int main(void) {
    unsigned major, minor, patch;
    assert(sscanf(llpost_version(), "%u.%u.%u", &major, &minor, &patch) == 3);
    errors_have_places();
    null_pointers_are_errors();
    options_steer_passes();
    queries_answer();
    images_outlive_their_module();
    sycl_images_have_properties();
    threads_share_a_library();
}
