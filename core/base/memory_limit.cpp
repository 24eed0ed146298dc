#include "core/base/memory_limit.h"

#include "core/base/numbers.h"

#include <unistd.h>

#include <fstream>

namespace lrlab {

double memoryLimit(const std::filesystem::path& root) {
    double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controller, own; std::getline(groups, number, ':') &&
                                              std::getline(groups, controller, ':') &&
                                              std::getline(groups, own);) {
        // Version 2 of control groups names no controller.
        if (!controller.empty() && controller != "memory") {
            continue;
        }
        // A job's limit is on a group above its tasks', and a container sees its own group as the top one.
        std::filesystem::path group = root / "sys/fs/cgroup" / controller;
        for (const std::filesystem::path& part : std::filesystem::path(own)) {
            group /= part.relative_path();
            std::string text;
            std::getline(std::ifstream(group / (controller.empty() ? "memory.max" : "memory.limit_in_bytes")),
                         text);
            limit = std::min(limit, parseNumber(text).value_or(limit));
        }
    }
    return limit;
}

} // namespace lrlab
