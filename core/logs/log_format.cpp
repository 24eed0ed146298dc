#include "core/logs/log_format.h"

#include "core/base/input_error.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

extern const LogFormat metricsTable;

namespace {

/// The first that recognises a log reads it.
constexpr std::array logFormats{&metricsTable};

} // namespace

RunResult readLog(std::string_view bytes, Step until) {
    const auto format =
        std::ranges::find_if(logFormats, [&](const LogFormat* one) { return one->recognises(bytes); });
    if (format == logFormats.end()) {
        throw InputError("", "the file is empty");
    }
    RunResult result;
    (*format)->read(bytes, until, result);
    const bool diverged = !std::isfinite(result.series(metric::loss).last().value_or(0));
    result.status = diverged ? RunStatus::Diverged : RunStatus::Finished;
    return result;
}

} // namespace lrlab
