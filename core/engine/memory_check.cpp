#include "core/engine/memory_check.h"

#include "core/base/input_error.h"
#include "core/optimizers/rule.h"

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

void requireMemory(const Task& task, const TaskInfo& info, double limit) {
    constexpr double valueBytes = sizeof(float);
    double needed = 0;
    const auto add = [&](double values, const char* field, const std::string& what) {
        needed += values * valueBytes;
        if (needed > limit) {
            throw InputError(field, cat(what, " needs about ", byteSize(needed), " of memory, and there is ",
                                        byteSize(limit)));
        }
    };
    const double rowSize = TensorInfo{"", info.data.input}.size();
    add(static_cast<double>(info.data.trainingRows + info.data.validationRows) * rowSize, "data",
        "this data set");
    double parameters = 0;
    for (const TensorInfo& parameter : info.model.parameters) {
        parameters += parameter.size();
    }
    // The weights, their gradient and the optimizer's state.
    add(parameters * (2 + mostSlots), "model", cat("a model of ", brief(parameters), " parameters"));
    if (task.data) {
        const auto rows = static_cast<double>(batchRows(*task.data, info.data));
        add(rows * (rowSize + info.model.activations), "data.batch_size",
            cat("with this model, a batch of ", rows));
    }
}

} // namespace lrlab
