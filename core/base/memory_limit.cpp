#include "core/base/memory_limit.h"

#include "core/base/numbers.h"

#include <unistd.h>

#include <fstream>

namespace lrlab {

double memoryLimit() {
    const double machine =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
    std::string text;
    std::getline(std::ifstream("/sys/fs/cgroup/memory.max"), text);
    return std::min(machine, parseNumber(text).value_or(machine));
}

} // namespace lrlab
