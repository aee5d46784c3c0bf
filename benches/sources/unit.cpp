// A unit of a C++ program. Its copies differ only in the name ENTRY, so they share all their types and inline functions.
#include <cmath>
#include <complex>
#include <map>
#include <numeric>
#include <string>
#include <vector>

extern "C" double ENTRY(int samples) {
  std::vector<std::complex<double>> wave;
  std::map<std::string, std::vector<double>> bands;
  for (int step = 0; step < samples; ++step) {
    wave.push_back(std::polar(1.0, 0.1 * step));
    bands["band " + std::to_string(step % 4)].push_back(wave.back().real());
  }
  const auto &first = bands.begin()->second;
  return std::accumulate(first.begin(), first.end(), 0.0);
}
