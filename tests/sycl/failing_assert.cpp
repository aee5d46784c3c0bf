// An assert that fails on the device must abort the program with its message. A child process
// runs the kernels and its parent checks how it ended. DPC++ 2022 needs -DSYCL_FALLBACK_ASSERT=1.
#include "sycl_header.hpp"
#include <cassert>
#include <csignal>
#include <cstdio>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

static void run_kernels() {
  sycl::queue q;
  int *v = sycl::malloc_shared<int>(1, q);
  q.single_task<class Quiet>([=] { *v = -1; }).wait_and_throw();
  q.single_task<class Checked>([=] { assert(*v >= 0 && "negative input"); }).wait_and_throw();
  sycl::free(v, q);
}

int main() {
  int channel[2];
  if (pipe(channel) != 0)
    return 1;
  pid_t child = fork();
  if (child == 0) {
    dup2(channel[1], STDOUT_FILENO);
    dup2(channel[1], STDERR_FILENO);
    run_kernels();
    return 0;
  }
  close(channel[1]);

  std::string output;
  for (char c; read(channel[0], &c, 1) == 1;)
    output += c;
  int status = 0;
  waitpid(child, &status, 0);

  bool aborted = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
  bool ok = aborted && output.find("negative input") != std::string::npos;
  std::fputs(output.c_str(), stdout);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
