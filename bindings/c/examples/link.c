// Links a program against a library, prunes it and prints it: link PROGRAM.ll LIBRARY.ll

#include <stdio.h>
#include <stdlib.h>

#include "llpost.h"

static void check(LlpostError *error) {
    if (error) {
        fprintf(stderr, "error: %s\n", error->text);
        llpost_free(error);
        exit(1);
    }
}

static LlpostSource *load(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *text = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc(size + 1) : NULL;
    if (!text || fread(text, 1, size, file) != (size_t)size) {
        perror(path);
        exit(1);
    }
    fclose(file);

    LlpostSource *source;
    check(llpost_source_new(path, text, size, &source));
    free(text);
    return source;
}

static void announce(LlpostReport *report) {
    for (size_t i = 0; i < report->warning_count; i++) {
        fprintf(stderr, "warning: %s\n", report->warnings[i]->message);
    }
    for (size_t i = 0; i < report->pass_count; i++) fprintf(stderr, "%s\n", report->passes[i]->summary);
    llpost_free(report);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s PROGRAM.ll LIBRARY.ll\n", argv[0]);
        return 2;
    }
    LlpostSource *source = load(argv[1]), *library = load(argv[2]);
    LlpostModule *program, *linked;
    LlpostReport *report;
    LlpostBytes *text;

    check(llpost_source_run(source, "", NULL, &program, NULL));
    const LlpostModule *programs[] = {program};
    const LlpostSource *libraries[] = {library};
    check(llpost_link(programs, 1, libraries, 1, NULL, &linked, &report));
    announce(report);
    check(llpost_module_run(linked, "default", NULL, &report));
    announce(report);
    check(llpost_module_print(linked, NULL, &text));
    bool written = fwrite(text->data, 1, text->size, stdout) == text->size && fflush(stdout) == 0;

    llpost_free(text);
    llpost_free(linked);
    llpost_free(program);
    llpost_free(library);
    llpost_free(source);
    return written ? 0 : 1;
}
