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

    LlpostUsers *users;
    ok(llpost_module_users(module, "helper", &users));
    assert(users->count == 1);
    EQUAL(users->items[0]->symbol, "a");
    llpost_free(users);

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

static void bitcode_goes_out_and_comes_in(void) {
    LlpostModule *module = module_of(PROGRAM), *pruned;
    LlpostBytes *bitcode;
    LlpostSource *source;
    ok(llpost_module_to_bitcode(module, NULL, &bitcode));
    assert(memcmp(bitcode->data, "BC\xC0\xDE", 4) == 0);
    ok(llpost_source_new("in.bc", bitcode->data, bitcode->size, &source));
    llpost_free(bitcode);
    ok(llpost_source_run(source, "default", NULL, &pruned, NULL));
    assert(holds(pruned, "@a()") && !holds(pruned, "@dead"));
    llpost_free(pruned);
    llpost_free(source);
    llpost_free(module);
}

static void a_dialect_changes_the_spelling(void) {
    LlpostModule *module = module_of("define i32 @f(i32* %p) { %x = load i32, i32* %p  ret i32 %x }");
    LlpostReport *report;
    fails(llpost_module_convert(module, "llvm-2", NULL, NULL), "argument", "no dialect");
    ok(llpost_module_convert(module, "llvm-22", NULL, &report));
    assert(report->warning_count == 0 && holds(module, "load i32, ptr %p"));
    ok(llpost_module_verify(module, NULL, NULL));
    llpost_free(report);
    llpost_free(module);
}

static void verifying_gives_every_fault(void) {
    const char text[] = "define i8 @f() { ret void }\ndefine i8 @g() { ret void }";
    LlpostModule *module = module_of(text);
    LlpostError *error = llpost_module_verify(module, NULL, NULL);
    assert(error->line == 1 && error->other_count == 1 && error->others[0]->line == 2);
    fails(error, "invalid", "returns `i8`");
    llpost_free(module);

    LlpostSource *source = source_of(text);
    LlpostOptions *options;
    ok(llpost_options_new(&options));
    ok(llpost_options_set_verify(options, true));
    ok(llpost_options_set_target(options, "gfx90a"));
    ok(llpost_options_set_target(options, NULL));
    fails(llpost_source_run(source, "", options, &module, NULL), "invalid", "returns `i8`");
    llpost_free(options);
    llpost_free(source);
}

static void one_device_library_serves_many_links(void) {
    LlpostSource *library = source_of(
        "@key = private constant [11 x i8] c\"__CUDA_FTZ\\00\"\n"
        "declare i32 @__nvvm_reflect(ptr)\n"
        "define i32 @flushes() { %x = call i32 @__nvvm_reflect(ptr @key)  ret i32 %x }");
    LlpostModule *program = module_of(
        "declare i32 @flushes()\n"
        "define ptx_kernel void @k(ptr %p) { %x = call i32 @flushes()  store i32 %x, ptr %p  ret void }");
    const LlpostModule *programs[] = {program};
    const LlpostSource *libraries[] = {library};
    LlpostModule *plain, *flushing, *defined;
    LlpostOptions *options;
    LlpostGpu *gpu;
    fails(llpost_gpu_new("x86", &gpu), "argument", "no GPU");
    ok(llpost_gpu_new("sm_80", &gpu));
    ok(llpost_gpu_link(gpu, programs, 1, libraries, 1, NULL, &plain, NULL));
    ok(llpost_gpu_set_flush_denormals(gpu, true));
    ok(llpost_gpu_link(gpu, programs, 1, libraries, 1, NULL, &flushing, NULL));
    ok(llpost_options_new(&options));
    ok(llpost_options_add_definition(options, "__CUDA_FTZ", "7"));
    ok(llpost_gpu_link(gpu, programs, 1, libraries, 1, options, &defined, NULL));
    assert(holds(plain, "store i32 0,") && holds(flushing, "store i32 1,") && holds(defined, "store i32 7,"));
    void *objects[] = {plain, flushing, defined, options, gpu, program, library};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) llpost_free(objects[i]);
}

static void switches_choose_files(void) {
    const char *expected[] = {
        "ocml.bc", "ockl.bc", "oclc_daz_opt_off.bc", "oclc_unsafe_math_off.bc", "oclc_finite_only_on.bc",
        "oclc_correctly_rounded_sqrt_off.bc", "oclc_wavefrontsize64_on.bc", "oclc_isa_version_1030.bc",
        "oclc_abi_version_400.bc",
    };
    LlpostGpu *gpu;
    LlpostLibraryFiles *files;
    ok(llpost_gpu_new("gfx1030", &gpu));
    ok(llpost_gpu_set_finite_math(gpu, true));
    ok(llpost_gpu_set_unsafe_math(gpu, false));
    ok(llpost_gpu_set_correctly_rounded_divide_sqrt(gpu, false));
    ok(llpost_gpu_set_wavefront_size(gpu, 64));
    ok(llpost_gpu_set_code_object_version(gpu, 4));
    ok(llpost_gpu_library_files(gpu, NULL, 0, &files));
    assert(files->count == sizeof expected / sizeof *expected && !files->items[0]->constant);
    for (size_t i = 0; i < files->count; i++) EQUAL(files->items[i]->name, expected[i]);
    EQUAL(files->items[2]->constant, "__oclc_daz_opt");
    llpost_free(files);
    llpost_free(gpu);
}

static void edits_change_one_copy(void) {
    LlpostModule *original = module_of(PROGRAM), *module;
    const char *unwanted[] = {"helper", "b"};
    bool had_one;
    ok(llpost_module_clone(original, &module));
    fails(llpost_module_remove(module, unwanted, 2), "argument", "`a` uses it");
    fails(llpost_module_rename(module, "absent", "x"), "argument", "no symbol `absent`");
    ok(llpost_module_replace_uses(module, "helper", "dead"));
    ok(llpost_module_remove(module, unwanted, 2));
    ok(llpost_module_rename(module, "dead", "alive"));
    ok(llpost_module_set_linkage(module, "alive", "internal"));
    ok(llpost_module_add_attribute(module, "alive", "cold"));
    ok(llpost_module_add_attribute(module, "alive", "noinline"));
    ok(llpost_module_remove_attribute(module, "alive", "cold", &had_one));
    ok(llpost_module_remove_attribute(module, "alive", "cold", NULL));
    assert(had_one && holds(module, "define internal void @alive() noinline {") && !holds(module, "@helper"));
    assert(holds(original, "call void @helper"));
    llpost_free(module);
    llpost_free(original);
}

static void an_extract_overrides_and_differs(void) {
    LlpostSource *source = source_of("define void @dead() { unreachable }  define void @spare() { ret void }");
    LlpostModule *program = module_of(PROGRAM), *patch, *patched;
    LlpostDifferences *differences;
    const char *globs[] = {"de*"};
    ok(llpost_source_extract(source, globs, 1, false, NULL, &patch, NULL));
    const LlpostModule *modules[] = {program, patch};
    fails(llpost_link(modules, 2, NULL, 0, NULL, &patched, NULL), "link", "dead");
    ok(llpost_module_override_others(patch));
    ok(llpost_link(modules, 2, NULL, 0, NULL, &patched, NULL));
    ok(llpost_module_differences(program, patched, &differences));
    assert(differences->count == 1 && differences->items[0]->is_in_old && differences->items[0]->line_count > 1);
    EQUAL(differences->items[0]->subject, "@dead");
    void *objects[] = {differences, patched, patch, program, source};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) llpost_free(objects[i]);
}

static bool same(const LlpostValue *value, const LlpostValue *other) {
    bool result;
    ok(llpost_value_equals(value, other, &result));
    return result;
}

static LlpostValueView *view_of(const LlpostValue *value) {
    LlpostValueView *view;
    ok(llpost_value_view(value, &view));
    return view;
}

static void views_show_the_module_as_it_was(void) {
    LlpostModule *module = module_of(
        "target triple = \"spir64\"\n"
        "@text = constant [2 x i8] c\"a\\00\"\n"
        "define spir_func i32 @f(i32 %x) cold !note !0 {\n"
        "entry:\n"
        "  %y = call spir_func i32 @f(i32 -7), !note !1\n"
        "  ret i32 %y\n"
        "}\n"
        "!list = !{!0, !1}\n"
        "!0 = distinct !{!0, ptr @f}\n"
        "!1 = !DIFile(filename: \"a.c\", directory: \"\")\n");
    LlpostModuleView *whole;
    LlpostSymbolView *function, *variable;
    ok(llpost_module_view(module, &whole));
    ok(llpost_module_view_symbol(module, "f", &function));
    ok(llpost_module_view_symbol(module, "text", &variable));
    ok(llpost_module_rename(module, "f", "g"));
    llpost_free(module);

    EQUAL(whole->triple, "spir64");
    EQUAL(whole->named_metadata[0]->name, "list");
    EQUAL(function->value_type, "i32 (i32)");
    EQUAL(function->calling_convention, "spir_func");
    EQUAL(function->attributes[0], "cold");
    EQUAL(function->blocks[0]->name, "entry");
    assert(function->block_count == 1 && function->blocks[0]->instruction_count == 2 && !function->initializer);
    const LlpostInstruction *call = function->blocks[0]->instructions[0], *ret = function->blocks[0]->instructions[1];
    EQUAL(call->opcode, "call");
    EQUAL(call->callee, "f");
    EQUAL(call->attachments[0]->kind, "note");
    assert(call->line == 5 && call->argument_count == 1 && !ret->result && !ret->callee);
    assert(same(call->result, ret->operands[0]) && !same(call->result, function->parameters[0]));
    assert(same(whole->named_metadata[0]->rows[1], call->attachments[0]->node));

    LlpostValueView *number = view_of(call->arguments[0]), *text = view_of(variable->initializer);
    LlpostValueView *file = view_of(call->attachments[0]->node), *cycle = view_of(function->attachments[0]->node);
    assert(same(cycle->parts[0], function->attachments[0]->node));
    llpost_free(whole);
    llpost_free(function);
    llpost_free(variable);
    LlpostValueView *name = view_of(file->parts[0]), *address = view_of(cycle->parts[1]);
    assert(number->is_integer && number->integer == -7 && !number->string && !text->is_integer);
    assert(text->string_size == 2 && memcmp(text->string, "a", 2) == 0);
    EQUAL(number->value_type, "i32");
    EQUAL(file->node_kind, "DIFile");
    EQUAL(name->field_name, "filename");
    EQUAL(address->symbol, "f");
    EQUAL(address->text, "@f");
    void *views[] = {number, text, file, cycle, name, address};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) llpost_free(views[i]);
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

static void a_jit_sets_up_a_kernel(void) {
    LlpostModule *module = module_of(
        "@count = addrspace(1) externally_initialized global i32 0\n"
        "define void @helper() { ret void }\n"
        "define void @k(i8 %flag, ptr addrspace(1) %out) { call void @helper()  ret void }\n");
    const char *row[] = {"@k", "!text", "-1"};
    fails(llpost_module_make_kernel(module, "k", 0, 0, 0, 0, 0), "argument", "names no GPU");
    ok(llpost_module_set_triple(module, "nvptx64-nvidia-cuda"));
    ok(llpost_module_set_data_layout(module, "e-i64:64"));
    ok(llpost_module_set_flag(module, "max", "level", "3"));
    fails(llpost_module_set_flag(module, "max", "level", "three"), "argument", "`three` is no `i32`");
    ok(llpost_module_add_named_metadata(module, "notes", row, 3));
    ok(llpost_module_set_calling_convention(module, "helper", "fastcc"));
    ok(llpost_module_make_kernel(module, "k", 0, 8, 4, 1, 2));
    assert(holds(module, "!{i32 7, !\"level\", i32 3}") && holds(module, "!{ptr @k, !\"text\", i32 -1}"));
    assert(holds(module, "call fastcc void @helper") && holds(module, "\"e-i64:64\""));
    ok(llpost_module_remove_named_metadata(module, "notes"));
    assert(!holds(module, "!notes"));

    LlpostKernels *found;
    ok(llpost_module_kernels(module, NULL, &found));
    assert(found->kernel_count == 1 && found->variable_count == 1 && found->variables[0]->size == 4);
    const LlpostKernel *kernel = found->kernels[0];
    assert(kernel->required_x == 8 && kernel->required_y == 4 && kernel->min_occupancy == 2);
    assert(kernel->parameter_count == 2 && kernel->parameter_bytes == 16 && !kernel->parameters[0]->is_pointer);
    assert(kernel->parameters[1]->offset == 8 && kernel->parameters[1]->address_space == 1);
    llpost_free(found);

    LlpostOptions *options;
    LlpostBytes *text;
    ok(llpost_options_new(&options));
    ok(llpost_options_set_dialect(options, "llvm-14"));
    ok(llpost_module_print(module, options, &text));
    assert(strstr((char *)text->data, "addrspace(1)* %out") && holds(module, "ptr addrspace(1) %out"));
    llpost_free(text);
    llpost_free(options);
    llpost_free(module);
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
    bitcode_goes_out_and_comes_in();
    a_dialect_changes_the_spelling();
    verifying_gives_every_fault();
    one_device_library_serves_many_links();
    switches_choose_files();
    an_extract_overrides_and_differs();
    edits_change_one_copy();
    views_show_the_module_as_it_was();
    a_jit_sets_up_a_kernel();
    threads_share_a_library();
}
